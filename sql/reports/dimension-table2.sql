-- dimension-table2: each data set's intrinsic dimension by every estimator (Table 2)
-- The first six estimators are the norms paper's. An empty cell is undefined on
-- that set, and the view dimensions says why. `printed` is 1 where the norms study
-- did not compute a set and shows the paper's row instead; lfw is always such a row.
--
-- :study  the study (default norms, or else the latest; a single file's comes last)
SELECT dataset, n,
       CAST(max(iif(estimator = 'attributes', value, NULL)) AS INTEGER) AS attributes,
       CAST(max(iif(estimator = 'pca-k', value, NULL)) AS INTEGER) AS "pca-k",
       CAST(max(iif(estimator = 'pca-bs', value, NULL)) AS INTEGER) AS "pca-bs",
       CAST(max(iif(estimator = 'pca-cn', value, NULL)) AS INTEGER) AS "pca-cn",
       max(iif(estimator = 'sepd', value, NULL)) AS sepd,
       max(iif(estimator = 'fracd', value, NULL)) AS fracd,
       max(iif(estimator = 'twonn', value, NULL)) AS twonn,
       max(iif(estimator = 'mle', value, NULL)) AS mle,
       max(iif(estimator = 'corrint', value, NULL)) AS corrint,
       max(iif(estimator = 'dme', value, NULL)) AS dme,
       printed, study
FROM dimension_rows WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
GROUP BY study, dataset ORDER BY attributes, n, dataset;
