-- lorentzian-curves: accuracy by the number of pairs that vote (Figures 2 to 6)
-- One row for each point: the mean and sd over splits. LDCMF and the control use the
-- (a, b) that each split's tuning chose; the others' curves are alike under both.
--
-- :study  the study (default lorentzian, or else the latest that classifies)
--
-- [figure]
-- mark = "line"
-- x = { column = "pairs", label = "pairs of columns that vote" }
-- y = { column = "accuracy" }
-- series = "{method}"
-- panel = "{dataset}, {tuning} tuning"
-- columns = 2
-- note = "Means over the splits. Published tuning sees the test rows, and so flatters."
SELECT dataset, p.figure, v.tuning, v.method, v.k AS pairs, v.accuracy, v.sd, study
FROM classifier_sets c JOIN classifier_curves v USING (study, dataset)
LEFT JOIN lorentzian_paper p USING (dataset, n)
WHERE c.study = coalesce(:study, c.study) AND (c.is_default OR :study IS NOT NULL)
ORDER BY p.figure NULLS LAST, dataset, v.tuning DESC, v.method, v.k;
