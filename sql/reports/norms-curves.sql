-- norms-curves: accuracy against p on each task, with its 95% interval
--
-- :k        the number of neighbours (default 11, or else the study's largest)
-- :ties     the tie rule: shared (default), or published, which the paper used
-- :dataset  one data set (default all)
-- :study    the study (default norms, or else the latest with statistics)
--
-- [figure]
-- mark = "line"
-- x = { column = "p", label = "exponent p", scale = "steps" }
-- y = { column = "accuracy", low = "ci_low", high = "ci_high" }
-- series = "{scaling}"
-- legend = "scaling"
-- panel = "{title}"
-- note = "Leave-one-out accuracy with k = {k} and {ties} ties. Bands are 95% intervals."
WITH scores AS NOT MATERIALIZED (
  SELECT * FROM knn_scores
  WHERE study = coalesce(:study, (SELECT study FROM stats_studies WHERE is_default)) AND variant = '' AND p IS NOT NULL
    AND study IN (SELECT study FROM stats_studies)
    AND ties = coalesce(:ties, ties) AND k = coalesce(:k, k) AND dataset = coalesce(:dataset, dataset)
)
SELECT dataset || iif(max(task) OVER (PARTITION BY dataset) > 1, ', task ' || task, '') AS title,
       scaling, p, accuracy, ci_low, ci_high, k, ties, study
FROM scores
WHERE (ties, k) = (SELECT ties, k FROM scores ORDER BY ties = 'shared' DESC, k = 11 DESC, k DESC LIMIT 1)
ORDER BY dataset, task, scaling <> 'none', scaling DESC, p;
