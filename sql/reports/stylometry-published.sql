-- stylometry-published: each corpus's peak beside the best p that the paper names
-- The peak is the best number of words and p, with half of the words in each draw.
-- `gain` is over p = 1. The paper names a p for the English and Polish novels only;
-- f1_at_published is our score there, on the same number of words.
--
-- :study  the study (default stylometry, or else the latest with a feature bootstrap)
SELECT dataset, features, p, macro_f1, gain, published_p,
       (SELECT macro_f1 FROM feature_bootstrap b
        WHERE (b.study, b.dataset, b.features, b.p) = (peak.study, peak.dataset, peak.features, peak.published_p)
          AND share = 0.5 AND scaling = 'zscore' AND task = 1) AS f1_at_published,
       study
FROM stylometry_peaks peak
WHERE study = coalesce(:study, (SELECT study FROM stylometry_default))
ORDER BY dataset;
