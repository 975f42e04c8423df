-- dimension-best-p-points: each data set's best p and its gain, beside each dimension
-- One row for each data set and estimator. Accuracy is averaged over a set's tasks.
-- lowest_p and highest_p differ where norms tie for the best, and p_rank is their mean
-- place among those tried, from 1 for the smallest p. `gain` is over p = 2.
--
-- :scaling  the scaling (default zscore, which the estimators use)
-- :k        the number of neighbours (default 11)
-- :ties     the tie rule: shared (default), or published
-- :study    the study (default norms, or else the latest; a single file's comes last)
--
-- [figure]
-- mark = "point"
-- x = { column = "value", label = "dimension" }
-- y = { column = "p_rank", label = "place of the best p" }
-- panel = "{estimator}"
-- also = [{ y = { column = "gain", label = "its gain over p = 2" } }]
-- note = "A point is a data set. Place 1 is the smallest p. Scaling {scaling}, k = {k}."
SELECT dataset, estimator, value, lowest_p, highest_p, p_rank, gain, scaling, k, ties, study
FROM dimension_best_p JOIN dimensions USING (study, dataset) JOIN dimension_estimators USING (estimator)
WHERE variant = '' AND study = coalesce(:study, study) AND study = coalesce(:study, (SELECT study FROM dimension_sets WHERE is_default))
    AND scaling = coalesce(:scaling, 'zscore') AND k = coalesce(:k, 11) AND ties = coalesce(:ties, 'shared')
ORDER BY position, value, dataset;
