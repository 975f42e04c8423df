-- The Lorentzian classifier and its rivals, over repeated splits of a data set.
-- A method is ldcmf, control, bayes, knn, svm-linear or svm-rbf. A tuning is
-- published (by the test rows), nested (by the training rows) or all (all columns).

CREATE TABLE split_designs (
  task_id    INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  n          INTEGER NOT NULL,  -- rows that were split
  d          INTEGER NOT NULL,  -- columns, less constant ones
  classes    INTEGER NOT NULL,
  train_rows REAL NOT NULL,     -- means over the splits, since groups differ in size
  test_rows  REAL NOT NULL,
  pairs      INTEGER NOT NULL,  -- pairs of columns that may vote
  splits     INTEGER NOT NULL,
  majority   REAL NOT NULL      -- the largest class's share of the rows
);

CREATE TABLE split_scores (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  method   TEXT NOT NULL,
  tuning   TEXT NOT NULL,
  accuracy REAL NOT NULL,  -- on the test rows; the mean over splits
  sd       REAL NOT NULL,  -- over splits
  PRIMARY KEY (task_id, method, tuning)
) WITHOUT ROWID;

-- Accuracy when the best k pairs vote, at the (a, b) that each split chose.
CREATE TABLE split_curves (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  method   TEXT NOT NULL,
  tuning   TEXT NOT NULL,
  k        INTEGER NOT NULL,
  accuracy REAL NOT NULL,
  sd       REAL NOT NULL,
  PRIMARY KEY (task_id, method, tuning, k)
) WITHOUT ROWID;

-- What tuning chose for ldcmf and the control in each split.
CREATE TABLE split_choices (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  method   TEXT NOT NULL,
  tuning   TEXT NOT NULL,
  split    INTEGER NOT NULL,  -- from 1
  a_tenths INTEGER NOT NULL,  -- the compression; the least (a, b) of its ratio
  b_tenths INTEGER NOT NULL,
  k        INTEGER NOT NULL,  -- pairs that vote
  correct  INTEGER NOT NULL,  -- test rows
  tested   INTEGER NOT NULL,
  PRIMARY KEY (task_id, method, tuning, split)
) WITHOUT ROWID;

-- LDCMF against each rival, by Nadeau and Bengio's corrected resampled t-test.
CREATE TABLE split_tests (
  task_id      INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  tuning       TEXT NOT NULL,     -- LDCMF's
  rival        TEXT NOT NULL,
  rival_tuning TEXT NOT NULL,     -- the same, or all
  gain         REAL NOT NULL,     -- LDCMF's accuracy less the rival's
  ci_low       REAL NOT NULL,     -- the 95% interval of the gain
  ci_high      REAL NOT NULL,
  p_value      REAL NOT NULL,     -- two-sided; not adjusted for the number of rivals
  wins         INTEGER NOT NULL,  -- splits on which LDCMF is ahead
  losses       INTEGER NOT NULL,
  PRIMARY KEY (task_id, tuning, rival, rival_tuning)
) WITHOUT ROWID;

-- The 20 pairs of columns with the highest share times score.
CREATE TABLE split_pairs (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  rank    INTEGER NOT NULL,
  first   TEXT NOT NULL,  -- the column that a multiplies
  second  TEXT,           -- the one that b does; NULL where the table has no other
  share   REAL NOT NULL,  -- of the splits, those that selected the pair
  score   REAL NOT NULL,  -- its mean J in them; 2 means no separation
  PRIMARY KEY (task_id, rank)
) WITHOUT ROWID;
