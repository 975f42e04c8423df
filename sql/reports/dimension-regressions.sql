-- dimension-regressions: one estimator as a multiple of another (equations 17 and 21)
-- Least-squares lines through the origin, over the rows of dimension-table2.
-- r_squared is uncentred. The sample `trimmed` leaves out gisette and madelon, where
-- the study has them. `printed_sets` counts the rows that are the paper's.
--
-- :study  the study (default norms, or else the latest; a single file's comes last)
WITH lines AS MATERIALIZED (
  SELECT r.*, p.slope AS published FROM dimension_relations r JOIN dimension_published_relations p USING (estimator, other)
  WHERE other IN ('attributes', 'pca-cn') AND p.slope IS NOT NULL AND study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
)
SELECT sample, estimator, other AS predictor, slope, iif(sample = 'all', published, NULL) AS published,
       r_squared, sets, printed_sets, study
FROM lines JOIN dimension_estimators USING (estimator)
WHERE sets < (SELECT max(sets) FROM lines whole WHERE whole.estimator = lines.estimator) OR sample = 'all'
ORDER BY sample, position;
