-- What was read from users' files.

CREATE TABLE loaded (
  task_id         INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  n               INTEGER NOT NULL,  -- rows that are used
  d               INTEGER NOT NULL,  -- features, after one-hot encoding
  numeric_columns INTEGER NOT NULL,  -- in the file, the label aside
  text_columns    INTEGER NOT NULL,  -- likewise
  used_columns    INTEGER NOT NULL,  -- those of them that became features
  missing_cells   INTEGER NOT NULL,  -- in the whole file
  filled_cells    INTEGER NOT NULL,  -- those of them in used rows and columns
  unlabelled_rows INTEGER NOT NULL,  -- left out for want of a label
  classes         INTEGER NOT NULL,  -- 0 without a label
  "groups"        INTEGER NOT NULL,  -- 0 without a group column
  notes           TEXT NOT NULL      -- one to a line
);

-- Every column that is not simply a complete column of numbers used as it is.
CREATE TABLE loaded_columns (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  number   INTEGER NOT NULL,  -- from 1
  name     TEXT NOT NULL,
  role     TEXT NOT NULL,     -- feature, label, group, or why it is left out
  features INTEGER NOT NULL,  -- how many it became
  missing  INTEGER NOT NULL,  -- cells
  PRIMARY KEY (task_id, number)
) WITHOUT ROWID;

CREATE TABLE loaded_classes (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  class   TEXT NOT NULL,
  n       INTEGER NOT NULL,  -- rows
  PRIMARY KEY (task_id, class)
) WITHOUT ROWID;

CREATE TABLE copy_counts (
  task_id INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  policy  TEXT NOT NULL,     -- auto, keep or group
  copies  INTEGER NOT NULL,  -- rows that equal an earlier row
  grouped INTEGER NOT NULL   -- 1 if equal rows may not vote for each other
);
