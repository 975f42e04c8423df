-- dimension-table3: correlations between the estimators, across data sets (Table 3)
-- Pearson's correlation over the rows of dimension-table2 where both are defined;
-- it needs three. The paper finds two groups of estimators, but two rows make them:
-- the sample `trimmed` leaves out gisette and madelon, where the study has them.
-- `sets` counts the rows that have the line's estimator, and `printed_sets` those of
-- them that are the paper's. dimension-published has the paper's correlations.
--
-- :study  the study (default norms, or else the latest; a single file's comes last)
WITH relations AS MATERIALIZED (SELECT * FROM dimension_relations WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL))
SELECT sample, estimator,
       max(iif(other = 'attributes', correlation, NULL)) AS attributes,
       max(iif(other = 'pca-k', correlation, NULL)) AS "pca-k",
       max(iif(other = 'pca-bs', correlation, NULL)) AS "pca-bs",
       max(iif(other = 'pca-cn', correlation, NULL)) AS "pca-cn",
       max(iif(other = 'sepd', correlation, NULL)) AS sepd,
       max(iif(other = 'fracd', correlation, NULL)) AS fracd,
       max(iif(other = 'twonn', correlation, NULL)) AS twonn,
       max(iif(other = 'mle', correlation, NULL)) AS mle,
       max(iif(other = 'corrint', correlation, NULL)) AS corrint,
       max(iif(other = 'dme', correlation, NULL)) AS dme,
       max(sets) AS sets, max(printed_sets) AS printed_sets, study
FROM relations JOIN dimension_estimators USING (estimator)
WHERE sample = 'all' OR (SELECT min(sets) < max(sets) FROM relations WHERE estimator = 'attributes' AND other = 'attributes')
GROUP BY sample, estimator HAVING max(sets) > 2 ORDER BY sample, position;
