-- every setting, best first
SELECT rank, study, dataset, task, scaling, ties, k, distance, p, n, tnnsc, accuracy, ci_low, ci_high,
       sensitivity, specificity, balanced_accuracy, macro_f1, tied_rows, features
FROM attribution_scores WHERE study = :study ORDER BY rank;
