-- reduction-map: the first two coordinates of PCA and MDS, one row for each point of a map
-- Of a large table it holds 5,000 evenly spaced rows.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
--
-- [figure]
-- mark = "point"
-- x = { column = "x", label = "first coordinate" }
-- y = { column = "y", label = "second coordinate" }
-- series = "{class}"
-- legend = "class"
-- panel = "{dataset}, {variant}, {distance}"
-- equal = true
SELECT dataset, variant, distance, row, name, class, x, y, scaling, study
FROM reduction_points
WHERE study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_points WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, variant, distance, row;
