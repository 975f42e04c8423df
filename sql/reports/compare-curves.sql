-- compare-curves: each distance's score under each scaling, at the best setting's k and votes
-- score is by `measure`. low and high bound it at 95%. A learned distance is a point of its own.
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
  SELECT *, first_value(k) OVER (PARTITION BY dataset, variant, task ORDER BY rank) AS best_k,
         first_value(votes) OVER (PARTITION BY dataset, variant, task ORDER BY rank) AS best_votes FROM rankings
  WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'verdict' ORDER BY run DESC LIMIT 1))
), scores AS MATERIALIZED (
  SELECT * FROM knn_scores WHERE study = (SELECT study FROM ranked)
)
SELECT dataset || iif(variant = '', '', ', ' || variant) || iif(max(task) OVER (PARTITION BY dataset) > 1, ', task ' || task, '') AS title,
       scaling, iif(learn = 'none', distance, learn) AS distance, iif(learn = 'none', r.p, NULL) AS p, r.p IS NULL OR learn <> 'none' AS other, replace(measure, '_', ' ') AS measure, score,
       coalesce(score_low, iif(measure = 'accuracy', ci_low, NULL)) AS low, coalesce(score_high, iif(measure = 'accuracy', ci_high, NULL)) AS high, k, study
FROM ranked r LEFT JOIN scores USING (study, dataset, variant, task, scaling, learn, distance, votes, k, ties)
WHERE k = coalesce(:k, best_k) AND votes = best_votes
ORDER BY dataset, variant, task, other, learn <> 'none', r.p, distance, scaling <> 'none', scaling DESC;
