-- every setting for a numeric target, best first, with the interval of the score that ranks
SELECT s.*, score_low AS ci_low, score_high AS ci_high
FROM regression_scores s JOIN rankings r USING (study, dataset, variant, task, scaling, learn, distance, votes, k)
WHERE study = :study ORDER BY r.rank;
