-- compare-columns: each column's share of the best learned distance
-- The weights add up to 1, and are means over the folds. Columns that say the same thing
-- divide their weight. The figure shows the 20 heaviest.
--
-- :study  the study, such as 'compare cells.csv' (default the latest with a learned distance)
--
-- [figure]
-- mark = "point"
-- when = "drawn"
-- x = { column = "name", label = "column" }
-- y = { column = "weight", label = "share of the distance", zero = true }
-- panel = "{dataset}, {learn}"
SELECT dataset, name, weight, learn, row_number() OVER (PARTITION BY dataset, variant, task ORDER BY weight DESC, name) <= 20 AS drawn, study
FROM column_weights
WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE task_id IN (SELECT task_id FROM knn_weights) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, variant, task, weight DESC, name;
