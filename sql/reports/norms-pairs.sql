-- norms-pairs: Wilcoxon's test of every pair of distances, and of scalings
-- One row for each pair of settings that share a scaling or a distance. The first
-- scores higher on `wins` tasks and lower on `losses`. The tests are two-sided,
-- and not corrected for their number.
--
-- :k      the number of neighbours (default 11)
-- :ties   the tie rule: shared (default), or published, which the paper used
-- :study  the study (default norms, or else the latest that has statistics)
SELECT indicator, scaling, distance, other_scaling, other_distance, wins, losses, p_value,
       tasks, k, ties, study
FROM wilcoxon JOIN stats_studies USING (study) LEFT JOIN norms_blocks USING (scaling, indicator)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
  AND ties = coalesce(:ties, default_ties) AND k = coalesce(:k, 11)
  AND (scaling, coalesce(p, distance)) < (other_scaling, coalesce(other_p, other_distance))
ORDER BY indicator_order, scaling <> other_scaling, scaling_order, other_scaling,
         coalesce(p, distance), coalesce(other_p, other_distance);
