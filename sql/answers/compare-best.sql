-- the best settings
-- Scores are leave-one-out. `low` and `high` bound them at 95%, and `gain` is over the baseline.
SELECT rank, variant AS reduction, distance, scaling, learn, votes, k, score, coalesce(score_low, iif(measure = 'accuracy', ci_low, NULL)) AS low,
       coalesce(score_high, iif(measure = 'accuracy', ci_high, NULL)) AS high, gain, iif(is_default, 'baseline', NULL) AS note
FROM rankings LEFT JOIN knn_scores USING (study, dataset, variant, task, scaling, learn, distance, votes, k, ties)
WHERE study = :study AND (rank <= 10 OR is_default)
UNION ALL
SELECT NULL, '', default_distance, default_scaling, 'none', default_votes, default_k, default_score, default_low, default_high, 0.0, 'baseline'
FROM verdicts WHERE study = :study AND NOT EXISTS (SELECT 1 FROM rankings WHERE study = :study AND is_default)
ORDER BY rank NULLS LAST;
