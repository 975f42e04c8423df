-- norms-table10: Wilcoxon p-values between l0.5, l1 and l2 (Table 10)
-- The tests are two-sided, and not corrected for their number. norms-pairs has
-- every other pair of distances.
--
-- :k      the number of neighbours (default 11)
-- :ties   the tie rule: shared (default), or published, which the paper used
-- :study  the study (default norms, or else the latest that has statistics)
SELECT scaling, indicator,
       max(iif((distance, other_distance) = ('l0.5', 'l1'), p_value, NULL)) AS "l0.5 vs l1",
       max(iif((distance, other_distance) = ('l0.5', 'l2'), p_value, NULL)) AS "l0.5 vs l2",
       max(iif((distance, other_distance) = ('l1', 'l2'), p_value, NULL)) AS "l1 vs l2",
       max(tasks) AS tasks, k, ties, study
FROM wilcoxon JOIN stats_studies USING (study) LEFT JOIN norms_blocks USING (scaling, indicator)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
  AND ties = coalesce(:ties, default_ties) AND k = coalesce(:k, 11)
  AND scaling = other_scaling AND distance IN ('l0.5', 'l1', 'l2') AND other_distance IN ('l0.5', 'l1', 'l2')
GROUP BY scaling, indicator
ORDER BY scaling_order, indicator_order;
