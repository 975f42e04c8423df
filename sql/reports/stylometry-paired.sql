-- stylometry-paired: each p against p = 1, on the same draws of words
-- `gain` is the mean difference in macro F1, gain_sd its deviation from draw to
-- draw, and low to high the normal 95% interval of the mean. `verdict` says where
-- that interval lies. The draws vary the words and not the texts, so this settles
-- which p suits these texts, and not whether it would suit others.
--
-- :share     the share of the words in a draw (default every share with several draws)
-- :features  one number of words (default all)
-- :dataset   one corpus (default all)
-- :study     the study (default stylometry, or else the latest with a feature bootstrap)
WITH paired AS MATERIALIZED (
  SELECT *, 1.96 * gain_sd / sqrt(draws) AS margin FROM feature_bootstrap
  WHERE study = coalesce(:study, (SELECT study FROM stylometry_default)) AND dataset = coalesce(:dataset, dataset)
    AND features = coalesce(:features, features) AND share = coalesce(:share, share)
    AND gain_sd IS NOT NULL AND distance <> 'l1'
)
SELECT dataset, features, distance, p, gain, gain_sd, gain - margin AS low, gain + margin AS high,
       CASE WHEN gain - margin > 1e-12 THEN 'better' WHEN gain + margin < -1e-12 THEN 'worse' ELSE 'undecided' END AS verdict,
       draws, share, task, scaling, study
FROM paired
ORDER BY dataset, task, scaling, share, features, p NULLS LAST, distance;
