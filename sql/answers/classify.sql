-- what was split, and how
SELECT study, dataset, d AS "columns", splits, train_rows, test_rows, majority FROM classifier_sets WHERE study = :study;
