-- stylometry-curves: macro F1 against p, for each number of words (Figures 1 to 4)
-- One row for each point. macro_f1 and accuracy are means over the draws of words,
-- and sd is the deviation of macro F1 among them.
--
-- :share    the share of the words in a draw (default the study's least, 0.5 in the paper)
-- :dataset  one corpus (default all)
-- :study    the study (default stylometry, or else the latest with a feature bootstrap)
--
-- [figure]
-- mark = "line"
-- x = { column = "p", label = "exponent p" }
-- y = { column = "macro_f1", label = "macro F1" }
-- series = "{features}"
-- legend = "words"
-- panel = "{dataset}"
-- note = "Means over {draws} draws of the words."
SELECT dataset, features, distance, p, macro_f1, sd, accuracy, draws, share, task, scaling, study
FROM feature_bootstrap
WHERE study = coalesce(:study, (SELECT study FROM stylometry_default)) AND dataset = coalesce(:dataset, dataset)
  AND share = coalesce(:share, (SELECT min(share) FROM feature_bootstrap WHERE study = coalesce(:study, (SELECT study FROM stylometry_default))))
ORDER BY dataset, task, scaling, features, p NULLS LAST, distance;
