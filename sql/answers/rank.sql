-- each method, best first, with the tests that all share
SELECT method, datasets, alpha, lower_is_better, mean_score, mean_rank, friedman_p, critical_difference,
       tied_with_best, wins, losses, wilcoxon_p, holm_p
FROM method_ranks WHERE study = :study ORDER BY position;
