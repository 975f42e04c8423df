-- the largest k that the study has
SELECT coalesce(max(k), 0) FROM knn_scores WHERE study = :study;
