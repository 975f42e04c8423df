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
