-- every setting that the verdict ranked, in its order
SELECT s.* FROM knn_scores s JOIN rankings r USING (study, dataset, variant, task, scaling, learn, distance, votes, k)
WHERE study = :study
ORDER BY round(CASE measure WHEN 'accuracy' THEN accuracy WHEN 'macro_f1' THEN macro_f1 WHEN 'auc' THEN auc ELSE balanced_accuracy END, 12) DESC,
         s.ties <> r.ties, r.rank;
