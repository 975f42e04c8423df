-- norms-table9: the best norm, and those that cannot be told from it (Table 9)
-- The columns are those of norms-table6, for 7 neighbours.
--
-- :k      the number of neighbours (default 7)
-- :ties   the tie rule: shared (default), or published, which the paper used
-- :study  the study (default norms, or else the latest that has statistics)
SELECT scaling, indicator, p_value AS friedman_p, best, best_rank AS mean_rank,
       "l0.01", "l0.1", "l0.5", l1, l2, l4, l10, linf, others,
       tasks, k, ties, study
FROM norms_friedman_table
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
  AND ties = coalesce(:ties, default_ties) AND k = coalesce(:k, 7)
ORDER BY position;
