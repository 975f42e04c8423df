-- compare-settings: every setting that a verdict judged, best first
-- score is by `measure`, and gain is over the default. low and high bound the score
-- at 95%: for every setting under accuracy, and otherwise for the first five and
-- the default. variant is the reduction, if any; reduced settings are ranked together,
-- apart from the unreduced.
--
-- :study  the study, such as 'compare cells.csv' (default the latest with a verdict)
WITH ranked AS MATERIALIZED (
  SELECT * FROM rankings
  WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'verdict' ORDER BY run DESC LIMIT 1))
), scores AS MATERIALIZED (
  SELECT * FROM knn_scores WHERE study = (SELECT study FROM ranked)
)
SELECT r.dataset, r.task, r.variant, r.rank, r.scaling, r.distance, s.p, r.k, r.measure, r.score,
       iif(r.measure = 'accuracy', s.ci_low, r.score_low) AS low,
       iif(r.measure = 'accuracy', s.ci_high, r.score_high) AS high,
       r.gain, r.is_default, r.study
FROM ranked r JOIN scores s USING (study, dataset, variant, task, scaling, distance, k, ties)
ORDER BY r.dataset, r.variant <> '', r.task, r.rank;
