-- compare-confusion: the best setting's leave-one-out confusion matrix
-- One row for each class and class predicted, without the zeros. n counts rows, of
-- which a split vote gives fractions, and share is n over the class's rows.
--
-- :study  the study, such as 'compare cells.csv' (default the latest that predicted classes)
SELECT dataset, task, variant, class, predicted, n,
       n / sum(n) OVER (PARTITION BY dataset, variant, task, class) AS share, study
FROM confusion
WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE task_id IN (SELECT task_id FROM knn_confusion) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, variant, task, class, predicted;
