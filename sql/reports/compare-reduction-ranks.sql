-- compare-reduction-ranks: the distances' mean ranks across data sets, after each reduction
-- Ranks are by accuracy, and higher is better. Each reduction has a Friedman test of
-- its own; rank_before is the mean rank on the unreduced sets.
--
-- :study  one study (default all)
SELECT a.variant, scaling, k, distance, b.mean_rank AS rank_before, a.mean_rank, a.tied_with_best, a.p_value, a.tasks, ties, study
FROM reduced_friedman a JOIN friedman b USING (study, scaling, ties, k, indicator, distance)
WHERE study = coalesce(:study, study) AND indicator = 'accuracy'
ORDER BY study, ties, a.variant, scaling, k, a.p NULLS LAST, distance;
