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

-- scaling, distance, k and score are those of the best setting.
CREATE VIEW verdicts AS
SELECT c.study, c.dataset, r.scaling, r.distance, r.k, v.gain, v.p_value, v.significant,
       v.task, v.ties, v.measure, v.settings, r.score, r.score_low, r.score_high, v.corrected_score,
       v.default_k, v.default_score, v.default_low, v.default_high, v.chance_score,
       v.gain_low, v.default_p, v.chance_p, r.reduction AS variant
FROM current_tasks c
CROSS JOIN knn_verdicts v ON v.task_id = c.task_id
CROSS JOIN knn_ranks r ON r.task_id = v.task_id AND r.task = v.task AND r.rank = 1
WHERE c.stage = 'verdict';

-- Every setting that a verdict judged.
CREATE VIEW rankings AS
SELECT c.study, c.dataset, r.task, r.rank, r.scaling, r.distance, r.k, v.ties, v.measure,
       r.score, r.score_low, r.score_high, r.score - v.default_score AS gain,
       r.scaling = 'zscore' AND r.distance = 'l2' AND r.k = v.default_k AND r.reduction = '' AS is_default,
       r.reduction AS variant
FROM current_tasks c
CROSS JOIN knn_verdicts v ON v.task_id = c.task_id
CROSS JOIN knn_ranks r ON r.task_id = v.task_id AND r.task = v.task
WHERE c.stage = 'verdict';

CREATE VIEW confusion AS
SELECT c.study, c.dataset, m.task, m.class, m.predicted, m.n, r.reduction AS variant
FROM current_tasks c
CROSS JOIN knn_confusion m ON m.task_id = c.task_id
CROSS JOIN knn_ranks r ON r.task_id = m.task_id AND r.task = m.task AND r.rank = 1;

-- The best setting's scores on the labelled rows of compare --predict.
CREATE TABLE knn_holdouts (
  task_id  INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  n        INTEGER NOT NULL,  -- new rows that have a class
  accuracy REAL NOT NULL,
  balanced_accuracy REAL NOT NULL,
  macro_f1 REAL NOT NULL
);

CREATE VIEW holdout_scores AS
SELECT c.study, c.dataset, h.n, h.accuracy, h.balanced_accuracy, h.macro_f1
FROM current_tasks c CROSS JOIN knn_holdouts h ON h.task_id = c.task_id;

-- Each norm's best score over scalings and k, before (variant '') and after each
-- reduction. The score is the verdict's, or else accuracy, under shared ties if the
-- study has them. place is 1 for the best norms; of those, pick is 1 for the nearest to p = 2.
CREATE VIEW reduction_curves AS
WITH highest AS (
  SELECT study, dataset, task, variant, distance, p, ties,
         (SELECT coalesce(max(measure), 'accuracy') FROM verdicts v WHERE v.study = s.study) AS measure,
         max(accuracy) AS accuracy, max(macro_f1) AS macro_f1, max(balanced_accuracy) AS balanced_accuracy
  FROM knn_scores s WHERE p IS NOT NULL AND study IN (SELECT study FROM current_tasks WHERE stage IN ('narrow', 'folds'))
  GROUP BY study, dataset, task, variant, distance, ties
), best AS (
  SELECT study, dataset, task, variant, distance, p, measure,
         round(CASE measure WHEN 'accuracy' THEN accuracy WHEN 'macro_f1' THEN macro_f1 ELSE balanced_accuracy END, 12) AS score
  FROM (SELECT *, max(ties) OVER (PARTITION BY study) AS judged_ties FROM highest) WHERE ties = judged_ties
)
SELECT *, rank() OVER (PARTITION BY study, dataset, task, variant ORDER BY score DESC) AS place,
       row_number() OVER (PARTITION BY study, dataset, task, variant ORDER BY score DESC, max(p / 2, 2 / p), p) AS pick
FROM best;

-- Whether a reduction moves the best p: it does if no norm is best both before and
-- after it. The two norms shown are the pair of best ones that shows the least move.
-- gain is what the new norm scores above the old, both after the reduction.
CREATE VIEW reduction_moves AS
WITH norms AS (
  -- pick_before is NULL unless the norm was among the best before.
  SELECT *, max(iif(variant = '' AND place = 1, pick, NULL)) OVER norm AS pick_before, max(iif(variant = '', score, NULL)) OVER norm AS score_before
  FROM reduction_curves WINDOW norm AS (PARTITION BY study, dataset, task, distance)
), choices AS (
  SELECT *, first_value(distance) OVER picks AS best_distance, first_value(p) OVER picks AS best_p, first_value(score) OVER picks AS score_after,
         row_number() OVER (curve ORDER BY pick_before IS NULL, score DESC, pick_before) AS choice
  FROM norms WHERE variant <> ''
  WINDOW curve AS (PARTITION BY study, dataset, task, variant), picks AS (curve ORDER BY pick)
)
SELECT study, dataset, task, variant, distance AS distance_before, p AS p_before, score_before,
       iif(place = 1, distance, best_distance) AS distance_after, iif(place = 1, p, best_p) AS p_after, score_after,
       place <> 1 AS moved, score_after - score AS gain, measure
FROM choices WHERE choice = 1 AND pick_before IS NOT NULL;
