-- the best setting's scores on the new rows that have a class
SELECT n, accuracy, balanced_accuracy, macro_f1 FROM holdout_scores WHERE study = :study;
