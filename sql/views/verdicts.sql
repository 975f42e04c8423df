-- scaling, distance, k, learn, votes and score are those of the best setting. The default_
-- columns are the baseline's. A gain is positive where the best is better, also under mae.
CREATE VIEW verdicts AS
SELECT c.study, c.dataset, r.scaling, r.distance, r.k, v.gain, v.p_value, v.significant,
       v.task, v.ties, v.measure, v.settings, r.score, r.score_low, r.score_high, v.corrected_score,
       v.default_k, v.default_score, v.default_low, v.default_high, v.chance_score,
       v.gain_low, v.default_p, v.chance_p, r.reduction AS variant,
       r.learn, r.votes, v.default_scaling, v.default_distance, v.default_votes, v.scored_rows,
       v.gain_from_scaling, v.gain_from_learning, v.gain_from_p, v.gain_from_k
FROM current_tasks c
CROSS JOIN knn_verdicts v ON v.task_id = c.task_id
CROSS JOIN knn_ranks r ON r.task_id = v.task_id AND r.task = v.task AND r.rank = 1
WHERE c.stage = 'verdict';

-- Every setting that a verdict judged.
CREATE VIEW rankings AS
SELECT c.study, c.dataset, r.task, r.rank, r.scaling, r.distance, r.k, v.ties, v.measure,
       r.score, r.score_low, r.score_high, iif(v.measure = 'mae', -1, 1) * (r.score - v.default_score) AS gain,
       (r.scaling, r.distance, r.k, r.votes, r.learn, r.reduction) = (v.default_scaling, v.default_distance, v.default_k, v.default_votes, 'none', '') AS is_default,
       r.reduction AS variant, r.learn, r.votes,
       CASE WHEN r.distance = 'linf' THEN 9e999 WHEN r.distance GLOB 'l[0-9]*' THEN CAST(substr(r.distance, 2) AS REAL) END AS p
FROM current_tasks c
CROSS JOIN knn_verdicts v ON v.task_id = c.task_id
CROSS JOIN knn_ranks r ON r.task_id = v.task_id AND r.task = v.task
WHERE c.stage = 'verdict';

CREATE VIEW confusion AS
SELECT c.study, c.dataset, m.task, m.class, m.predicted, m.n, r.reduction AS variant
FROM current_tasks c
CROSS JOIN knn_confusion m ON m.task_id = c.task_id
CROSS JOIN knn_ranks r ON r.task_id = m.task_id AND r.task = m.task AND r.rank = 1;

CREATE VIEW holdout_scores AS
SELECT c.study, c.dataset, h.n, h.accuracy, h.balanced_accuracy, h.macro_f1, h.auc, NULL AS r2, NULL AS mae, NULL AS rmse
FROM current_tasks c CROSS JOIN knn_holdouts h ON h.task_id = c.task_id
UNION ALL
SELECT c.study, c.dataset, h.n, NULL, NULL, NULL, NULL, h.r2, h.mae, h.rmse
FROM current_tasks c CROSS JOIN regression_holdouts h ON h.task_id = c.task_id;

CREATE VIEW norm_scores AS
SELECT c.study, c.dataset, n.task, c.variant, n.scaling, n.distance, n.p, n.score, n.tied_with_best
FROM current_tasks c CROSS JOIN knn_norms n USING (task_id);

CREATE VIEW column_weights AS
SELECT c.study, c.dataset, w.task, c.variant, w.position, w.name, w.learn, w.weight
FROM current_tasks c CROSS JOIN knn_weights w USING (task_id);

CREATE VIEW dropped_searches AS
SELECT c.study, c.dataset, d.scaling, d.learn, d.distance, d.k, d.votes, d.n, d.score
FROM current_tasks c CROSS JOIN knn_dropped d USING (task_id);

CREATE VIEW predicted_points AS
SELECT c.study, c.dataset, p.position, p.actual, p.predicted
FROM current_tasks c CROSS JOIN regression_points p USING (task_id);

-- Each norm's best score over scalings and k, before (variant '') and after each
-- reduction. The score is the verdict's, or else accuracy, under shared ties if the
-- study has them. place is 1 for the best norms; of those, pick is 1 for the nearest to p = 2.
CREATE VIEW reduction_curves AS
WITH highest AS (
  SELECT study, dataset, task, variant, distance, p, ties,
         (SELECT coalesce(max(measure), 'accuracy') FROM verdicts v WHERE v.study = s.study) AS measure,
         max(accuracy) AS accuracy, max(macro_f1) AS macro_f1, max(balanced_accuracy) AS balanced_accuracy, max(auc) AS auc
  FROM knn_scores s WHERE p IS NOT NULL AND learn = 'none' AND study IN (SELECT study FROM current_tasks WHERE stage IN ('narrow', 'folds'))
  GROUP BY study, dataset, task, variant, distance, ties
), best AS (
  SELECT study, dataset, task, variant, distance, p, measure,
         round(CASE measure WHEN 'accuracy' THEN accuracy WHEN 'macro_f1' THEN macro_f1 WHEN 'auc' THEN auc ELSE balanced_accuracy END, 12) AS score
  FROM (SELECT *, max(ties) OVER (PARTITION BY study) AS judged_ties FROM highest) WHERE ties = judged_ties
  UNION ALL
  SELECT study, s.dataset, s.task, s.variant, s.distance, p, measure, iif(measure = 'mae', min(mae), round(max(r2), 12))
  FROM regression_scores s JOIN verdicts USING (study)
  WHERE p IS NOT NULL AND s.learn = 'none' AND study IN (SELECT study FROM current_tasks WHERE stage IN ('narrow', 'folds'))
  GROUP BY study, s.dataset, s.task, s.variant, s.distance
)
SELECT *, rank() OVER (PARTITION BY study, dataset, task, variant ORDER BY iif(measure = 'mae', score, -score)) AS place,
       row_number() OVER (PARTITION BY study, dataset, task, variant ORDER BY iif(measure = 'mae', score, -score), max(p / 2, 2 / p), p) AS pick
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
         row_number() OVER (curve ORDER BY pick_before IS NULL, place, pick_before) AS choice
  FROM norms WHERE variant <> ''
  WINDOW curve AS (PARTITION BY study, dataset, task, variant), picks AS (curve ORDER BY pick)
)
SELECT study, dataset, task, variant, distance AS distance_before, p AS p_before, score_before,
       iif(place = 1, distance, best_distance) AS distance_after, iif(place = 1, p, best_p) AS p_after, score_after,
       place <> 1 AS moved, abs(score_after - score) AS gain, measure
FROM choices WHERE choice = 1 AND pick_before IS NOT NULL;

CREATE VIEW refits AS
SELECT t.study, t.dataset, r.method, r.dims FROM current_tasks t CROSS JOIN refitted r USING (task_id);

CREATE VIEW refit_columns AS
SELECT t.study, t.dataset, c.position, c.feature, c.name FROM current_tasks t CROSS JOIN refitted_columns c USING (task_id);
