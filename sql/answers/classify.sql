-- what was split, and how
SELECT d AS "columns", splits, train_rows, test_rows, majority FROM classifier_sets WHERE study = :study;
