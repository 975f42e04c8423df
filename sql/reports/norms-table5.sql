-- norms-table5: how often each norm is the best or the worst (Table 5)
-- Each cell counts tasks; tied norms all count. "near" means that a z-test cannot
-- tell the norm from the best, or the worst. se_sp is sensitivity plus specificity,
-- which has no z-test and covers only tasks with two classes. `others` lists
-- any distance beyond the paper's eight norms.
--
-- :k      the number of neighbours (default 11)
-- :ties   the tie rule: shared (default), or published, which the paper used
-- :study  the study (default norms, or else the latest that has statistics)
SELECT indicator, scaling, measure, "l0.01", "l0.1", "l0.5", l1, l2, l4, l10, linf, others,
       tasks, k, ties, study
FROM norms_frequency_table
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
  AND ties = coalesce(:ties, default_ties) AND k = coalesce(:k, 11)
ORDER BY position;
