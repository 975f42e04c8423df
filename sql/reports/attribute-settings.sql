-- attribute-settings: every setting that attribute tried, best first
-- The accuracy is of each text's nearest other text, with its 95% interval.
--
-- :study  the run, such as 'attribute novels' (default the latest)
--
-- [figure]
-- mark = "line"
-- x = { column = "features", scale = "steps" }
-- y = { column = "accuracy" }
-- series = "{distance}"
-- note = "Each of {n} texts takes the author of the nearest other one."
SELECT rank, distance, features, accuracy, ci_low, ci_high, macro_f1, n, study
FROM attribution_scores
WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'choose' ORDER BY run DESC LIMIT 1))
ORDER BY rank;
