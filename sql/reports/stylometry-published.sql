-- stylometry-published: each corpus's peak beside the best p that the paper names
-- The peak is the best number of words and p, with half of the words in each draw.
-- `gain` is over p = 1. The paper names a p for the English and Polish novels only;
-- f1_at_published is our score there, on the same number of words.
--
-- :study  the study (default stylometry, or else the latest with a feature bootstrap)
WITH points AS MATERIALIZED (
  SELECT study, dataset, features, distance, p, macro_f1, gain,
         CASE dataset WHEN 'novels-en' THEN 0.3 WHEN 'novels-pl' THEN 0.1 END AS published_p
  FROM feature_bootstrap
  WHERE study = coalesce(:study, (SELECT study FROM stylometry_default)) AND share = 0.5 AND scaling = 'zscore' AND task = 1
), placed AS (
  SELECT *, row_number() OVER (PARTITION BY dataset ORDER BY round(macro_f1, 12) DESC, features DESC, abs(p - 1) NULLS LAST, distance) AS place
  FROM points
)
SELECT dataset, features, p, macro_f1, gain, published_p,
       (SELECT macro_f1 FROM points b WHERE (b.dataset, b.features, b.p) = (peak.dataset, peak.features, peak.published_p)) AS f1_at_published,
       study
FROM placed peak WHERE place = 1
ORDER BY dataset;
