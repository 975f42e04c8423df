-- lorentzian-table2: the pairs of columns, and how many of them vote best (Table 2)
-- paper_k comes from the paper's one split. k_q1, k_median and k_q3 are the quartiles
-- of LDCMF's choice over our splits. Equal scores go to the larger k.
--
-- :study  the study (default lorentzian, or else the latest that classifies)
SELECT dataset, c.d AS features, c.d * (c.d - 1) / 2 AS all_pairs, p.all_pairs AS paper_pairs, c.pairs AS selected,
       h.tuning, p.best_k AS paper_k, h.k_q1, h.k_median, h.k_q3, study
FROM classifier_sets c JOIN lorentzian_choices h USING (study, dataset)
LEFT JOIN lorentzian_paper p USING (dataset, n)
WHERE c.study = coalesce(:study, c.study) AND (c.is_default OR :study IS NOT NULL)
ORDER BY p.figure NULLS LAST, dataset, h.tuning DESC;
