-- reduction-selection: R² after each step of a selection, fewest features first
-- size is the number of features after the step. For an exhaustive search, the steps
-- add the features of the best subset.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
--
-- [figure]
-- mark = "line"
-- x = { column = "size", label = "features" }
-- y = { column = "r2", label = "R²" }
-- series = "{variant}"
-- panel = "{dataset}"
SELECT dataset, variant, step, action, name, size, r2, scaling, study
FROM reduction_steps
WHERE study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_steps WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, variant, size;
