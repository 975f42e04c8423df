-- the dimension by each estimator
SELECT estimator, value, position <= 4 AS is_count, meaning, coalesce(note, '') AS note
FROM dimensions JOIN dimension_estimators USING (estimator) WHERE study = :study ORDER BY position;
