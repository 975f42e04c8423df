-- the best setting's scores on the new rows that have a label
SELECT n, accuracy, balanced_accuracy, macro_f1, r2, mae FROM holdout_scores WHERE study = :study;
