-- dimension-published: our dimensions beside those printed in the norms paper
-- One row for each figure of Tables 2 to 4 and equations 17 and 21 that the study
-- computed. The paper cuts or rounds sepd and fracd to about one decimal. Table 3
-- and the equations cover its 26 sets, so only the norms study has them;
-- `printed_sets` counts the sets for which ours use the paper's row.
--
-- :study  the study (default norms, or else the latest; a single file's comes last)
WITH sets AS MATERIALIZED (SELECT * FROM dimension_sets WHERE variant = '' AND study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)),
relations AS MATERIALIZED (
  SELECT r.*, p.correlation AS published_correlation, p.slope AS published_slope
  FROM dimension_relations r JOIN dimension_published_relations p USING (estimator, other)
  WHERE sample = 'all' AND study = 'norms' AND study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
), copied AS (
  SELECT study, dataset, copies, c.pca_k, c.pca_bs, p.pca_k AS published_k, p.pca_bs AS published_bs
  FROM sets JOIN dimension_copies c USING (task_id) JOIN dimension_published_copies p USING (dataset, copies)
), figures(part, source, dataset, copies, estimator, other, published, reproduced, printed_sets, study) AS (
  SELECT 1, 'Table 2', dataset, NULL, estimator, NULL, p.value, ours.value, NULL, study
  FROM sets JOIN dimensions ours USING (study, dataset, variant) JOIN dimension_published p USING (dataset, n, estimator)
  UNION ALL
  SELECT 2, 'Table 3', NULL, NULL, estimator, other, published_correlation, correlation, printed_sets, study FROM relations
  UNION ALL
  SELECT 3, iif(other = 'attributes', 'equation 17', 'equation 21'), NULL, NULL, estimator, other, published_slope, slope, printed_sets, study
  FROM relations WHERE published_slope IS NOT NULL
  UNION ALL
  SELECT 4, 'Table 4', dataset, copies, 'pca-k', NULL, published_k, pca_k, NULL, study FROM copied
  UNION ALL
  SELECT 4, 'Table 4', dataset, copies, 'pca-bs', NULL, published_bs, pca_bs, NULL, study FROM copied
)
SELECT source, dataset, copies, estimator, other, published, reproduced,
       round(reproduced - published, 3) + 0 AS difference, printed_sets, study
FROM figures JOIN dimension_estimators USING (estimator)
ORDER BY part, dataset, copies, position, other;
