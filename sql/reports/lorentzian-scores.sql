-- lorentzian-scores: each classifier's accuracy, with its deviation over the splits
--
-- :study  the study (default lorentzian, or else the latest that classifies)
--
-- [figure]
-- mark = "point"
-- x = { column = "method" }
-- y = { column = "accuracy", spread = "sd" }
-- series = "{tuning}"
-- legend = "tuning"
-- panel = "{dataset}"
-- note = "Means over {splits} splits. Whiskers reach one standard deviation. Published tuning sees the test rows, and so flatters; all uses every column."
SELECT dataset, method, tuning, accuracy, sd, s.splits, study
FROM classifier_scores s JOIN classifier_sets c USING (study, dataset)
WHERE study = coalesce(:study, study) AND (c.is_default OR :study IS NOT NULL)
ORDER BY dataset, method <> 'ldcmf', method <> 'control', method, tuning DESC;
