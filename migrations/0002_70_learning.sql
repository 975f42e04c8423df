-- Learned distances, weighted votes, regression, and a baseline that the user chooses.

-- Its key gains a column. Renaming a new table would fail beside a user's view of a dropped view.
CREATE TABLE format1_knn_results AS SELECT * FROM knn_results;
DROP TABLE knn_results;
CREATE TABLE knn_results (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task     INTEGER NOT NULL,  -- the label column, from 1
  ties     TEXT NOT NULL,     -- shared or published
  k        INTEGER NOT NULL,
  distance TEXT NOT NULL,
  p        REAL,              -- NULL outside the l_p family
  n        INTEGER NOT NULL,  -- the rows that were scored
  tnnsc    REAL NOT NULL,     -- the votes that rows get from their own class
  accuracy REAL NOT NULL,
  sensitivity REAL,           -- these two are NULL unless there are two classes
  specificity REAL,
  balanced_accuracy REAL NOT NULL,
  macro_f1  REAL NOT NULL,
  tied_rows INTEGER NOT NULL, -- rows with more rows at their edge than votes left
  learn    TEXT NOT NULL DEFAULT 'none',
  votes    TEXT NOT NULL DEFAULT 'equal',
  balance  REAL NOT NULL DEFAULT 0,  -- each class's votes are divided by its rows to this power
  auc      REAL,              -- NULL in rows from format 1
  ci_low   REAL,              -- the accuracy's 95% interval; format 1 kept it in knn_intervals
  ci_high  REAL,
  PRIMARY KEY (task_id, task, ties, k, votes)
) WITHOUT ROWID;
INSERT INTO knn_results SELECT *, 'none', 'equal', 0, NULL, NULL, NULL FROM format1_knn_results;
DROP TABLE format1_knn_results;

CREATE TABLE regression_results (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task     INTEGER NOT NULL,
  k        INTEGER NOT NULL,
  votes    TEXT NOT NULL,
  learn    TEXT NOT NULL,
  distance TEXT NOT NULL,
  p        REAL,
  n        INTEGER NOT NULL,
  tied_rows INTEGER NOT NULL,
  r2       REAL NOT NULL,
  mae      REAL NOT NULL,
  rmse     REAL NOT NULL,
  PRIMARY KEY (task_id, task, k, votes)
) WITHOUT ROWID;

CREATE TABLE regression_holdouts (
  task_id INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  n       INTEGER NOT NULL,  -- new rows that have a target
  r2      REAL NOT NULL,
  mae     REAL NOT NULL,
  rmse    REAL NOT NULL
);

-- Up to 1,000 rows, each predicted from the others under the best setting.
CREATE TABLE regression_points (
  task_id   INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  position  INTEGER NOT NULL,  -- among the rows used, from 1
  actual    REAL NOT NULL,
  predicted REAL NOT NULL,
  PRIMARY KEY (task_id, position)
) WITHOUT ROWID;

ALTER TABLE knn_holdouts ADD COLUMN auc REAL;
ALTER TABLE knn_ranks ADD COLUMN learn TEXT NOT NULL DEFAULT 'none';
ALTER TABLE knn_ranks ADD COLUMN votes TEXT NOT NULL DEFAULT 'equal';

-- The default_ columns describe the baseline. Those added here without a default are NULL in rows from format 1.
ALTER TABLE knn_verdicts ADD COLUMN default_scaling TEXT NOT NULL DEFAULT 'zscore';
ALTER TABLE knn_verdicts ADD COLUMN default_distance TEXT NOT NULL DEFAULT 'l2';
ALTER TABLE knn_verdicts ADD COLUMN default_votes TEXT NOT NULL DEFAULT 'equal';
ALTER TABLE knn_verdicts ADD COLUMN scored_rows INTEGER;
ALTER TABLE knn_verdicts ADD COLUMN gain_from_scaling REAL;
ALTER TABLE knn_verdicts ADD COLUMN gain_from_learning REAL;
ALTER TABLE knn_verdicts ADD COLUMN gain_from_p REAL;
ALTER TABLE knn_verdicts ADD COLUMN gain_from_k REAL;

-- The norms that were tried with no learner, under the scaling that has most.
CREATE TABLE knn_norms (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task     INTEGER NOT NULL,
  scaling  TEXT NOT NULL,
  distance TEXT NOT NULL,
  p        REAL NOT NULL,
  score    REAL NOT NULL,  -- corrected for the choice of k
  tied_with_best INTEGER NOT NULL,
  PRIMARY KEY (task_id, task, distance)
) WITHOUT ROWID;

CREATE TABLE knn_weights (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task     INTEGER NOT NULL,
  position INTEGER NOT NULL,  -- among the columns used, from 1
  name     TEXT NOT NULL,
  learn    TEXT NOT NULL,     -- the best learner
  weight   REAL NOT NULL,     -- the column's share of its distance, as a mean over folds
  PRIMARY KEY (task_id, task, position)
) WITHOUT ROWID;

-- The searches that a trial on n rows showed to be hopeless, each with its best setting there.
CREATE TABLE knn_dropped (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  scaling  TEXT NOT NULL,
  learn    TEXT NOT NULL,
  distance TEXT NOT NULL,
  k        INTEGER NOT NULL,
  votes    TEXT NOT NULL,
  n        INTEGER NOT NULL,
  score    REAL NOT NULL,
  PRIMARY KEY (task_id, scaling, learn, distance)
) WITHOUT ROWID;
