-- norms-tasks: every task's scores, with a 95% interval for accuracy
-- One row for each task, scaling and distance. `place` ranks the distances of a
-- task and scaling by accuracy, from 1. `tasks` is how many the report covers.
--
-- :k        the number of neighbours (default 11, or else the study's largest)
-- :ties     the tie rule: shared (default), or published, which the paper used
-- :study    the study (default norms, or else the latest that has scores)
-- :dataset  one data set (default all)
-- :scaling  none, zscore or minmax (default all)
WITH scores AS NOT MATERIALIZED (
  SELECT * FROM knn_scores WHERE variant = '' AND ties = coalesce(:ties, ties) AND k = coalesce(:k, k)
), setting AS MATERIALIZED (
  SELECT study, ties, k FROM scores
  WHERE study = coalesce(:study, (SELECT study FROM current_runs r WHERE EXISTS (SELECT 1 FROM scores WHERE study = r.study)
                                  ORDER BY study = 'norms' DESC, run DESC LIMIT 1))
  ORDER BY ties = 'shared' DESC, k = 11 DESC, k DESC LIMIT 1
), chosen AS MATERIALIZED (
  SELECT * FROM setting CROSS JOIN scores USING (study, ties, k)
  WHERE dataset = coalesce(:dataset, dataset) AND scaling = coalesce(:scaling, scaling)
)
SELECT dataset, task, n, scaling, distance,
       rank() OVER (PARTITION BY dataset, task, scaling ORDER BY round(accuracy, 12) DESC) AS place,
       accuracy, ci_low, ci_high, tnnsc, sensitivity, specificity,
       (SELECT count(*) FROM (SELECT DISTINCT dataset, task FROM chosen)) AS tasks, k, ties, study
FROM chosen
ORDER BY dataset, task, scaling <> 'none', scaling DESC, p NULLS LAST, distance;
