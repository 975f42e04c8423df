-- compare-predicted: the predicted target against the true one
-- Up to 1,000 rows, each predicted from the others under the best setting. position is
-- the row's place among those used, from 1.
--
-- :study  the study, such as 'compare houses.csv' (default the latest with a numeric target)
--
-- [figure]
-- mark = "point"
-- x = { column = "actual", label = "true value" }
-- y = { column = "predicted", label = "predicted value" }
-- panel = "{dataset}"
-- equal = true
-- also = [{ mark = "line", y = { column = "actual" } }]
-- note = "Each row is predicted from the others. On the line, a prediction is exact."
SELECT dataset, position, actual, predicted, predicted - actual AS error, study
FROM predicted_points
WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE task_id IN (SELECT task_id FROM regression_points) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, position;
