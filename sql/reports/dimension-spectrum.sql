-- dimension-spectrum: the eigenvalues of each correlation matrix, for a scree plot
-- One row for each component that has variance. `share` is its part of the whole.
-- The next three columns are the shares that pca-k, pca-bs and pca-cn ask of it.
--
-- :dataset  one data set (default all)
-- :study  the study (default norms, or else the latest; a single file's comes last)
--
-- [figure]
-- mark = "line"
-- x = { column = "component" }
-- y = { column = "share", label = "share of variance", zero = true }
-- series = "eigenvalues"
-- panel = "{dataset}"
-- note = "Each estimator counts the leading components that lie above its line."
-- also = [
--   { mark = "path", y = { column = "kaiser" }, series = "Kaiser (pca-k)" },
--   { mark = "path", y = { column = "broken_stick" }, series = "broken stick (pca-bs)" },
--   { mark = "path", y = { column = "condition_number" }, series = "a tenth of the first (pca-cn)" },
-- ]
SELECT dataset, component, eigenvalue, share, kaiser, broken_stick, condition_number, study
FROM spectra
WHERE study = coalesce(:study, study)
  AND study = coalesce(:study, (SELECT study FROM dimension_sets WHERE is_default))
  AND variant = '' AND dataset = coalesce(:dataset, dataset)
ORDER BY dataset, component;
