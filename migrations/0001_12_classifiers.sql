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

-- is_default marks the study that reports show unasked: lorentzian, or else the latest.
CREATE VIEW classifier_sets AS
SELECT t.study, t.dataset, s.n, s.d, s.classes, s.train_rows, s.test_rows, s.pairs, s.splits, s.majority,
       t.study = (SELECT study FROM current_tasks CROSS JOIN split_designs USING (task_id) WHERE stage = 'classify'
                  ORDER BY study = 'lorentzian' DESC, run DESC LIMIT 1) AS is_default,
       t.task_id
FROM current_tasks t CROSS JOIN split_designs s USING (task_id) WHERE t.stage = 'classify';

CREATE VIEW classifier_scores AS
SELECT c.study, c.dataset, s.method, s.tuning, s.accuracy, s.sd, c.splits
FROM classifier_sets c JOIN split_scores s USING (task_id);

CREATE VIEW classifier_curves AS
SELECT c.study, c.dataset, s.method, s.tuning, s.k, s.accuracy, s.sd
FROM classifier_sets c JOIN split_curves s USING (task_id);

CREATE VIEW classifier_choices AS
SELECT c.study, c.dataset, s.method, s.tuning, s.split, s.a_tenths / 10.0 AS a, s.b_tenths / 10.0 AS b,
       1.0 * s.b_tenths / s.a_tenths AS ratio, s.k, 1.0 * s.correct / s.tested AS accuracy
FROM classifier_sets c JOIN split_choices s USING (task_id);

CREATE VIEW classifier_tests AS
SELECT c.study, c.dataset, s.tuning, s.rival, s.rival_tuning, s.gain, s.ci_low, s.ci_high, s.p_value, s.wins, s.losses
FROM classifier_sets c JOIN split_tests s USING (task_id);

CREATE VIEW classifier_pairs AS
SELECT c.study, c.dataset, s.rank, s.first, s.second, s.share, s.score
FROM classifier_sets c JOIN split_pairs s USING (task_id);

-- The Lorentzian paper's Tables 1 to 4, and the figure that has each set's curves.
-- For seeds its text swaps the SVM's and kNN's accuracies; these are the table's.
CREATE VIEW lorentzian_paper AS
WITH printed (dataset, name, figure, d, n, train_rows, test_rows, all_pairs, best_k, a, b, bayes, svm, knn, ldcmf) AS (VALUES
  ('gesture', 'GESTURE',   2, 18, 448, 150, 298, 153, 20, 0.9, 1.8, 0.9329, 0.6745, 0.8221, 0.9664),
  ('seeds',   'SEEDS',     3,  7, 140,  46,  94,  21, 12, 2.0, 1.4, 0.9681, 0.9574, 0.9681, 0.9787),
  ('magic',   'TELESCOPE', 4, 10, 400, 134, 266,  45,  8, 1.9, 1.8, 0.5301, 0.5301, 0.6617, 0.6842),
  ('wine',    'WINE',      5, 13, 130,  44,  86,  78, 14, 0.9, 1.9, 0.8953, 0.9186, 0.9419, 0.9884),
  ('wpbc',    'WISCONSIN', 6, 33, 198,  66, 132, 528, 15, 2.0, 1.8, 0.7803, 0.6136, 0.7500, 0.8030))
SELECT * FROM printed;

-- The quartiles over splits of what tuning chose for LDCMF, by nearest rank.
CREATE VIEW lorentzian_choices AS
WITH placed AS (
  SELECT study, dataset, tuning, ratio, k,
         cume_dist() OVER (PARTITION BY study, dataset, tuning ORDER BY ratio) AS ratio_place,
         cume_dist() OVER (PARTITION BY study, dataset, tuning ORDER BY k) AS k_place
  FROM classifier_choices WHERE method = 'ldcmf')
SELECT DISTINCT study, dataset, tuning,
       min(iif(ratio_place >= 0.25, ratio, NULL)) OVER own AS ratio_q1, min(iif(ratio_place >= 0.5, ratio, NULL)) OVER own AS ratio_median,
       min(iif(ratio_place >= 0.75, ratio, NULL)) OVER own AS ratio_q3,
       min(iif(k_place >= 0.25, k, NULL)) OVER own AS k_q1, min(iif(k_place >= 0.5, k, NULL)) OVER own AS k_median,
       min(iif(k_place >= 0.75, k, NULL)) OVER own AS k_q3
FROM placed WINDOW own AS (PARTITION BY study, dataset, tuning);
