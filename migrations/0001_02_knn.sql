-- Leave-one-out scores of nearest-neighbour votes, and their intervals.

CREATE TABLE knn_results (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task     INTEGER NOT NULL,  -- the label column, from 1
  ties     TEXT NOT NULL,     -- shared or published
  k        INTEGER NOT NULL,
  distance TEXT NOT NULL,
  p        REAL,              -- NULL outside the l_p family
  n        INTEGER NOT NULL,
  tnnsc    REAL NOT NULL,     -- the votes that rows get from their own class
  accuracy REAL NOT NULL,
  sensitivity REAL,           -- these two are NULL unless there are two classes
  specificity REAL,
  balanced_accuracy REAL NOT NULL,
  macro_f1  REAL NOT NULL,
  tied_rows INTEGER NOT NULL, -- rows with more rows at their edge than votes left
  PRIMARY KEY (task_id, task, ties, k)
) WITHOUT ROWID;

CREATE TABLE knn_intervals (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task     INTEGER NOT NULL,
  ties     TEXT NOT NULL,
  k        INTEGER NOT NULL,
  distance TEXT NOT NULL,
  ci_low   REAL NOT NULL,  -- the 95% interval of the accuracy
  ci_high  REAL NOT NULL,
  widening REAL NOT NULL,  -- the factor that allows for neighbours' dependence
  PRIMARY KEY (task_id, task, ties, k)
) WITHOUT ROWID;
