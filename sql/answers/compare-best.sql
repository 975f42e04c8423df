-- the best settings
-- Scores are leave-one-out. `low` and `high` bound them at 95%, and `gain` is over the plain default.
SELECT rank, variant AS reduction, distance, scaling, k, score,
       iif(measure = 'accuracy', ci_low, score_low) AS low, iif(measure = 'accuracy', ci_high, score_high) AS high,
       gain, iif(is_default, 'plain default', NULL) AS note
FROM rankings JOIN knn_scores USING (study, dataset, variant, task, scaling, distance, k, ties)
WHERE study = :study AND (rank <= 10 OR is_default) ORDER BY rank;
