-- compare-reduction: whether the best p moves after a reduction
-- Each norm counts with its best score over scalings and k. moved is 1 where no norm
-- is best both before and after. gain is what the new norm scores above the old, both
-- after the reduction; it is not tested, and a few rows' worth is usually luck.
--
-- :study  one study, such as 'compare cells.csv' (default all)
SELECT dataset, task, variant, distance_before, score_before, distance_after, score_after, moved, gain, measure, study
FROM reduction_moves
WHERE study = coalesce(:study, study)
ORDER BY study, dataset, task, variant;
