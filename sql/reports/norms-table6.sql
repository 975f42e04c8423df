-- norms-table6: the best norm, and those that cannot be told from it (Table 6)
-- friedman_p tests whether all norms perform alike. `best` has the highest mean
-- rank over tasks. X marks the norms that Nemenyi's test at 0.05 cannot tell from
-- it, and - those that are worse; an empty cell was not run. `others` lists any
-- distance beyond the paper's eight norms.
--
-- :k      the number of neighbours (default 11)
-- :ties   the tie rule: shared (default), or published, which the paper used
-- :study  the study (default norms, or else the latest that has statistics)
SELECT scaling, indicator, p_value AS friedman_p, best, best_rank AS mean_rank,
       "l0.01", "l0.1", "l0.5", l1, l2, l4, l10, linf, others,
       tasks, k, ties, study
FROM norms_friedman_table
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
  AND ties = coalesce(:ties, default_ties) AND k = coalesce(:k, 11)
ORDER BY position;
