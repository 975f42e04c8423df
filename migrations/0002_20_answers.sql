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
