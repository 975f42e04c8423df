-- lorentzian-claim: does LDCMF beat Bayes, kNN and the SVMs, as the paper says?
-- paper_gain is LDCMF's printed lead over the best of them. `rival` is the best of
-- them here, on the same pairs or on all columns, and gain is LDCMF's lead over it.
-- p_value is that of the corrected t-test, not adjusted for picking the rival.
--
-- :study  the study (default lorentzian, or else the latest that classifies)
WITH ranked AS (
  SELECT *, row_number() OVER (PARTITION BY study, dataset, tuning, rival_tuning ORDER BY gain, rival) AS place
  FROM classifier_tests WHERE rival <> 'control'
)
SELECT dataset, t.tuning, iif(t.rival_tuning = 'all', 'all columns', 'the pairs') AS rivals_on, t.rival,
       iif(t.rival_tuning = 'all', NULL, p.ldcmf - max(p.bayes, p.svm, p.knn)) AS paper_gain,
       t.gain, t.p_value, iif(t.gain > 0, 'yes', 'no') AS ldcmf_leads, study
FROM classifier_sets c JOIN ranked t USING (study, dataset)
LEFT JOIN lorentzian_paper p USING (dataset, n)
WHERE c.study = coalesce(:study, c.study) AND (c.is_default OR :study IS NOT NULL) AND t.place = 1
ORDER BY t.tuning DESC, rivals_on DESC, p.figure NULLS LAST, dataset;
