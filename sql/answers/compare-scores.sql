-- every setting that the verdict ranked, in its order
SELECT s.* FROM knn_scores s JOIN rankings r USING (study, dataset, variant, task, scaling, distance, k)
WHERE study = :study
ORDER BY round(CASE measure WHEN 'accuracy' THEN accuracy WHEN 'macro_f1' THEN macro_f1 ELSE balanced_accuracy END, 12) DESC,
         s.ties <> r.ties, r.rank;
