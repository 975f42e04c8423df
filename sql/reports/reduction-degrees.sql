-- reduction-degrees: the degree of the polynomial in each single feature that gives the target
-- The consistent estimate decides, and r2 is its fit. The classical one is too high
-- about a third of the time.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
--
-- [figure]
-- mark = "point"
-- x = { column = "name", label = "feature" }
-- y = { column = "r2", label = "R² of its polynomial", zero = true }
-- series = "{consistent}"
-- legend = "degree"
-- panel = "{dataset}"
-- columns = 1
SELECT dataset, name, consistent, classical, r2, scaling, study
FROM reduction_degrees
WHERE study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_degrees WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, r2 DESC, feature;
