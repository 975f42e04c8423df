-- concentration-accuracy: each task's contrast, variation and hubness beside its accuracy
-- One row for each task, scaling and distance. concentration-agreement sums them up.
--
-- :k        the number of neighbours (default 11, or else the study's largest)
-- :ties     the tie rule: shared (default), or published, which the paper used
-- :study    the study (default norms, or else the latest with [knn] and [contrast])
-- :dataset  one data set (default all)
-- :scaling  none, zscore or minmax (default all)
WITH setting AS MATERIALIZED (
  SELECT study, ties, k FROM concentration_accuracy
  WHERE study = coalesce(:study, study) AND ties = coalesce(:ties, ties) AND k = coalesce(:k, k)
  ORDER BY study = 'norms' DESC, run DESC, ties = 'shared' DESC, k = 11 DESC, k DESC LIMIT 1
)
SELECT dataset, task, scaling, distance, p, rc, cv, hubness, accuracy, note, k, ties, study
FROM setting CROSS JOIN concentration_accuracy USING (study, ties, k)
WHERE dataset = coalesce(:dataset, dataset) AND scaling = coalesce(:scaling, scaling)
ORDER BY dataset, task, scaling <> 'none', scaling DESC, p NULLS LAST, distance;
