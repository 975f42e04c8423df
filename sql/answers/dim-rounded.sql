-- the dimension by each estimator
SELECT estimator, iif(position <= 4, CAST(value AS INTEGER), round(value, 2)) AS value, meaning, note
FROM dimensions JOIN dimension_estimators USING (estimator) WHERE study = :study ORDER BY position;
