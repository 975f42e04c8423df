-- norms-table11: Wilcoxon p-values between the scalings (Table 11)
-- The rows are l0.5, l1 and l2, and any distance beyond the paper's eight norms;
-- norms-pairs has the rest. The tests are two-sided, and not corrected for their
-- number.
--
-- :k      the number of neighbours (default 11)
-- :ties   the tie rule: shared (default), or published, which the paper used
-- :study  the study (default norms, or else the latest that has statistics)
SELECT indicator, distance,
       max(iif((scaling, other_scaling) = ('none', 'zscore'), p_value, NULL)) AS "none vs zscore",
       max(iif((scaling, other_scaling) = ('none', 'minmax'), p_value, NULL)) AS "none vs minmax",
       max(iif((scaling, other_scaling) = ('zscore', 'minmax'), p_value, NULL)) AS "zscore vs minmax",
       max(tasks) AS tasks, k, ties, study
FROM wilcoxon JOIN stats_studies USING (study) LEFT JOIN norms_blocks USING (scaling, indicator)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
  AND ties = coalesce(:ties, default_ties) AND k = coalesce(:k, 11)
  AND distance = other_distance AND distance NOT IN ('l0.01', 'l0.1', 'l4', 'l10', 'linf')
GROUP BY indicator, distance
ORDER BY indicator_order, p NULLS LAST, distance;
