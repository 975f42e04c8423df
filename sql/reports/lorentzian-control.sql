-- lorentzian-control: does the Lorentzian distance beat the Euclidean one?
-- The control is LDCMF with a plus sign. gain is LDCMF's accuracy less the control's
-- on the same splits; wins and losses count splits. Splits share rows, so the 95%
-- interval and p_value are those of Nadeau and Bengio's corrected t-test.
--
-- :study  the study (default lorentzian, or else the latest that classifies)
SELECT dataset, t.tuning, t.gain, t.ci_low, t.ci_high, t.p_value, t.wins, t.losses,
       CASE WHEN t.p_value > 0.05 THEN 'no clear gap' WHEN t.gain > 0 THEN 'ldcmf' ELSE 'control' END AS better, study
FROM classifier_sets c JOIN classifier_tests t USING (study, dataset)
LEFT JOIN lorentzian_paper p USING (dataset, n)
WHERE c.study = coalesce(:study, c.study) AND (c.is_default OR :study IS NOT NULL) AND t.rival = 'control'
ORDER BY t.tuning DESC, p.figure NULLS LAST, dataset;
