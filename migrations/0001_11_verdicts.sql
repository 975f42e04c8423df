-- The best of a data set's settings, and whether it really beats the plain default:
-- z-scores, l2 and k = 5, on all columns. One verdict covers either the unreduced
-- settings or those after every reduction tried. In the views, variant is a setting's
-- reduction, such as pca:10, or empty.

CREATE TABLE knn_verdicts (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task     INTEGER NOT NULL,        -- the label column, from 1
  ties     TEXT NOT NULL,           -- the tie rule whose scores were judged
  measure  TEXT NOT NULL,           -- the score that ranks: accuracy, balanced_accuracy or macro_f1
  settings INTEGER NOT NULL,        -- how many were tried
  corrected_score REAL NOT NULL,    -- the best score, less the luck that helped it win
  default_k     INTEGER NOT NULL,   -- 5, unless the table has fewer other rows
  default_score REAL NOT NULL,
  default_low   REAL NOT NULL,      -- its 95% interval
  default_high  REAL NOT NULL,
  chance_score  REAL NOT NULL,      -- the largest class's share for accuracy, or else 1/classes
  gain      REAL NOT NULL,          -- the best score less the default's
  gain_low  REAL NOT NULL,          -- its one-sided 95% bound; this and the p-values allow for selection
  default_p REAL NOT NULL,          -- that the best beats the default
  chance_p  REAL NOT NULL,          -- that it beats chance_score
  p_value   REAL NOT NULL,          -- the larger of those two
  significant INTEGER NOT NULL,     -- 1 if p_value is at most 0.05
  PRIMARY KEY (task_id, task)
) WITHOUT ROWID;

CREATE TABLE knn_ranks (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task     INTEGER NOT NULL,
  rank     INTEGER NOT NULL,  -- from 1; of equal scores, the setting nearest the default is first
  scaling  TEXT NOT NULL,
  distance TEXT NOT NULL,
  k        INTEGER NOT NULL,
  reduction TEXT NOT NULL,    -- empty for none
  score    REAL NOT NULL,     -- by the verdict's measure
  score_low  REAL,            -- its 95% interval, for the first five and the default
  score_high REAL,
  PRIMARY KEY (task_id, task, rank)
) WITHOUT ROWID;

-- The best setting's leave-one-out confusion matrix, without its zeros.
CREATE TABLE knn_confusion (
  task_id   INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task      INTEGER NOT NULL,
  class     TEXT NOT NULL,
  predicted TEXT NOT NULL,
  n         REAL NOT NULL,  -- rows; one whose vote splits among m classes gives each 1/m
  PRIMARY KEY (task_id, task, class, predicted)
) WITHOUT ROWID;

-- The best setting's scores on the labelled rows of compare --predict.
CREATE TABLE knn_holdouts (
  task_id  INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  n        INTEGER NOT NULL,  -- new rows that have a class
  accuracy REAL NOT NULL,
  balanced_accuracy REAL NOT NULL,
  macro_f1 REAL NOT NULL
);
