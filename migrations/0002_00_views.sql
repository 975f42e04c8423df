-- The views that were built from sql/views. Any other view is a user's, and is left alone.
CREATE TABLE built_views (
  name     TEXT PRIMARY KEY,
  checksum INTEGER  -- CRC-32 of all the files that they were built from
) WITHOUT ROWID;

-- The views that came with format 1.
INSERT INTO built_views SELECT name, NULL FROM sqlite_schema WHERE type = 'view' AND name IN (
  'attribution_scores', 'attribution_verdicts', 'attributions', 'claim_concentration', 'claim_design',
  'claim_dimension', 'claim_exponent', 'claim_knn', 'claim_ledger', 'claim_lorentzian', 'claim_reduction',
  'claim_stylometry', 'claims', 'classifier_choices', 'classifier_curves', 'classifier_pairs', 'classifier_scores',
  'classifier_sets', 'classifier_tests', 'concentration', 'concentration_accuracy', 'concentration_studies',
  'concentration_table1', 'confusion', 'current_runs', 'current_tasks', 'datasets', 'degree_estimates',
  'dimension_best_p', 'dimension_estimators', 'dimension_published', 'dimension_published_copies',
  'dimension_published_relations', 'dimension_relations', 'dimension_rows', 'dimension_sets', 'dimensions', 'exponents',
  'feature_bootstrap', 'feature_bootstrap_best', 'file_classes', 'file_columns', 'files', 'frequencies', 'friedman',
  'holdout_scores', 'knn_scores', 'lorentzian_choices', 'lorentzian_paper', 'method_ranks', 'mstar_estimates',
  'norms_blocks', 'norms_frequency_table', 'norms_friedman_table', 'norms_grid', 'norms_published_ranks', 'rankings',
  'reduced_friedman', 'reduction_components', 'reduction_curves', 'reduction_degrees', 'reduction_groups',
  'reduction_loadings', 'reduction_merges', 'reduction_moves', 'reduction_points', 'reduction_steps',
  'reduction_values', 'reductions', 'spectra', 'stage_runs', 'stats_studies', 'stylometry_default', 'text_distances',
  'verdicts', 'wilcoxon');
