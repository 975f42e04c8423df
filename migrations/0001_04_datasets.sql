-- Where each catalog data set came from, and whose it is.

CREATE TABLE fetched (
  task_id  INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  n        INTEGER NOT NULL,  -- rows
  d        INTEGER NOT NULL,  -- feature columns
  tasks    INTEGER NOT NULL,  -- label columns
  digest   TEXT NOT NULL,     -- SHA-256 of the parsed table
  verified INTEGER NOT NULL,  -- 1 if the catalog pins that digest
  title    TEXT NOT NULL,
  credit   TEXT NOT NULL,
  licence  TEXT NOT NULL
);

CREATE VIEW datasets AS
SELECT t.study, t.dataset, f.n, f.d, f.tasks, f.title, f.credit, f.licence, f.digest, f.verified
FROM current_tasks t CROSS JOIN fetched f USING (task_id) WHERE t.stage = 'fetch';
