-- stylometry-best: the best p for each corpus and number of words
-- `gain` is its macro F1 less that of p = 1. `tied` counts the distances with the
-- same score, of which the one nearest to p = 1 is shown. The best of many points
-- flatters itself; stylometry-paired shows how steady each gain is.
--
-- :share    the share of the words in a draw (default the study's least, 0.5 in the paper)
-- :dataset  one corpus (default all)
-- :study    the study (default stylometry, or else the latest with a feature bootstrap)
SELECT dataset, features, distance, p, macro_f1, sd, gain, tied, draws, share, task, scaling, study
FROM feature_bootstrap_best
WHERE study = coalesce(:study, study)
  AND study = coalesce(:study, (SELECT study FROM stylometry_default)) AND dataset = coalesce(:dataset, dataset)
  AND share = coalesce(:share, (SELECT min(share) FROM feature_bootstrap WHERE study = coalesce(:study, (SELECT study FROM stylometry_default))))
ORDER BY dataset, task, scaling, features;
