-- compare-settings: every setting that a verdict judged, best first
-- score is by `measure`, and gain is over the baseline. low and high bound the score
-- at 95%. variant is the reduction, if any; reduced settings are ranked together,
-- apart from the unreduced.
--
-- :study  the study, such as 'compare cells.csv' (default the latest with a verdict)
WITH ranked AS MATERIALIZED (
  SELECT * FROM rankings
  WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'verdict' ORDER BY run DESC LIMIT 1))
), scores AS MATERIALIZED (
  SELECT * FROM knn_scores WHERE study = (SELECT study FROM ranked)
)
SELECT r.dataset, r.task, r.variant, r.rank, r.scaling, r.distance, r.p, r.k, r.measure, r.score,
       coalesce(score_low, iif(measure = 'accuracy', ci_low, NULL)) AS low, coalesce(score_high, iif(measure = 'accuracy', ci_high, NULL)) AS high,
       r.gain, r.is_default, r.learn, r.votes, r.study
FROM ranked r LEFT JOIN scores s USING (study, dataset, variant, task, scaling, learn, distance, votes, k, ties)
ORDER BY r.dataset, r.variant <> '', r.task, r.rank;
