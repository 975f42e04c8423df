-- compare-reduction-curves: each norm's score before and after each reduction
-- One row for each point. score is the norm's best over scalings and k, and variant
-- is empty for the unreduced table.
--
-- :study  one study, such as 'compare cells.csv' (default all)
SELECT dataset, task, variant, distance, p, score, place = 1 AS is_best, measure, study
FROM reduction_curves
WHERE study = coalesce(:study, study)
ORDER BY study, dataset, task, variant, p;
