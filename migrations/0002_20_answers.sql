-- What a command's answer needs, so that it is built from rows alone. Rows of
-- format 1 get the values that follow from their others.

ALTER TABLE loaded ADD COLUMN label_guessed INTEGER NOT NULL DEFAULT 0;

-- coded is 1 for a one-hot encoded column. filled counts the missing cells in the rows
-- that are used, and is NULL where format 1 does not tell.
ALTER TABLE loaded_columns ADD COLUMN coded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE loaded_columns ADD COLUMN filled INTEGER;
UPDATE loaded_columns SET coded = features <> 1 OR missing = 0 WHERE role = 'feature';
UPDATE loaded_columns SET filled = iif(role = 'feature', missing, 0) WHERE task_id IN (
  SELECT task_id FROM loaded JOIN loaded_columns USING (task_id) WHERE role = 'feature' GROUP BY task_id HAVING sum(missing) = filled_cells);

DROP VIEW files;
-- One row for each file of a study. variant is 'new' for rows to predict or query,
-- and copies is NULL where none were looked for.
CREATE VIEW files AS
SELECT t.study, t.dataset, t.variant, l.n, l.d, l.numeric_columns, l.text_columns, l.used_columns,
  l.missing_cells, l.filled_cells, l.unlabelled_rows, l.classes, l."groups",
  c.copies, c.grouped AS copies_grouped, l.notes, l.label_guessed, c.policy AS copies_policy
FROM current_tasks t CROSS JOIN loaded l USING (task_id)
LEFT JOIN run_tasks r ON r.run = t.run AND r.stage = 'copies' AND r.name = t.name
LEFT JOIN copy_counts c ON c.task_id = r.task_id;

DROP VIEW file_columns;
CREATE VIEW file_columns AS
SELECT t.study, t.dataset, t.variant, c.number, c.name, c.role, c.features, c.missing, c.coded, c.filled
FROM current_tasks t CROSS JOIN loaded_columns c USING (task_id);

-- The reduction of compare's best setting, fitted to all rows. A map has no row.
CREATE TABLE refitted (
  task_id INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  method  TEXT NOT NULL,
  dims    INTEGER NOT NULL
);

-- The columns that it keeps, unless it makes new ones.
CREATE TABLE refitted_columns (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  position INTEGER NOT NULL,  -- among those kept, from 1
  feature  INTEGER NOT NULL,  -- among all, from 1
  name     TEXT NOT NULL,
  PRIMARY KEY (task_id, position)
) WITHOUT ROWID;

CREATE VIEW refits AS
SELECT t.study, t.dataset, r.method, r.dims FROM current_tasks t CROSS JOIN refitted r USING (task_id);

CREATE VIEW refit_columns AS
SELECT t.study, t.dataset, c.position, c.feature, c.name FROM current_tasks t CROSS JOIN refitted_columns c USING (task_id);
