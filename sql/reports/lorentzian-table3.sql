-- lorentzian-table3: the best compression matrix diag(a, b) (Table 3)
-- Only the ratio b/a matters. The paper's comes from its one split. ratio_q1,
-- ratio_median and ratio_q3 are the quartiles of LDCMF's choice over our splits.
--
-- :study  the study (default lorentzian, or else the latest that classifies)
SELECT dataset, h.tuning, p.a AS paper_a, p.b AS paper_b, p.b / p.a AS paper_ratio,
       h.ratio_q1, h.ratio_median, h.ratio_q3, study
FROM classifier_sets c JOIN lorentzian_choices h USING (study, dataset)
LEFT JOIN lorentzian_paper p USING (dataset, n)
WHERE c.study = coalesce(:study, c.study) AND (c.is_default OR :study IS NOT NULL)
ORDER BY p.figure NULLS LAST, dataset, h.tuning DESC;
