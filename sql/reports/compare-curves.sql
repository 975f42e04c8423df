-- compare-curves: each distance's score under each scaling, at the best setting's k
-- score is by `measure`. low and high bound it at 95%: for every setting under accuracy,
-- and otherwise for the first five and the default.
--
-- :k      the number of neighbours (default that of the best setting)
-- :study  the study, such as 'compare cells.csv' (default the latest with a verdict)
--
-- [figure]
-- mark = "line"
-- when = "p"
-- x = { column = "distance" }
-- y = { column = "score", label = "{measure}", low = "low", high = "high" }
-- series = "{scaling}"
-- legend = "scaling"
-- panel = "{title}, k = {k}"
-- also = [{ mark = "point", when = "other" }]
-- note = "Leave-one-out scores. Bands and whiskers are 95% intervals."
WITH ranked AS MATERIALIZED (
  SELECT *, first_value(k) OVER (PARTITION BY dataset, variant, task ORDER BY rank) AS best_k FROM rankings
  WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'verdict' ORDER BY run DESC LIMIT 1))
), scores AS MATERIALIZED (
  SELECT * FROM knn_scores WHERE study = (SELECT study FROM ranked)
)
SELECT dataset || iif(variant = '', '', ', ' || variant) || iif(max(task) OVER (PARTITION BY dataset) > 1, ', task ' || task, '') AS title,
       scaling, distance, p, p IS NULL AS other, replace(measure, '_', ' ') AS measure, score,
       iif(measure = 'accuracy', ci_low, score_low) AS low, iif(measure = 'accuracy', ci_high, score_high) AS high, k, study
FROM ranked JOIN scores USING (study, dataset, variant, task, scaling, distance, k, ties)
WHERE k = coalesce(:k, best_k)
ORDER BY dataset, variant, task, p NULLS LAST, distance, scaling <> 'none', scaling DESC;
