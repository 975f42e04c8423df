-- norms-tablea1: how often each norm is the best or the worst (Table A1)
-- The columns are those of norms-table5, for 3 neighbours.
--
-- :k      the number of neighbours (default 3)
-- :ties   the tie rule: shared (default), or published, which the paper used
-- :study  the study (default norms, or else the latest that has statistics)
SELECT indicator, scaling, measure, "l0.01", "l0.1", "l0.5", l1, l2, l4, l10, linf, others,
       tasks, k, ties, study
FROM norms_frequency_table
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
  AND ties = coalesce(:ties, default_ties) AND k = coalesce(:k, 3)
ORDER BY position;
