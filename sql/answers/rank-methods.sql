-- each method against the best
-- A higher mean rank is better. Wins and losses count data sets.
SELECT method, mean_rank, mean_score, tied_with_best, wins, losses, wilcoxon_p, holm_p
FROM method_ranks WHERE study = :study ORDER BY position;
