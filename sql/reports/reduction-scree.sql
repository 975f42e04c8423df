-- reduction-scree: the eigenvalues of PCA and classical MDS, one row for each point of a scree plot
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
--
-- [figure]
-- mark = "line"
-- x = { column = "component" }
-- y = { column = "share", label = "share of variance", zero = true }
-- series = "all"
-- panel = "{dataset}, {variant}, {distance}"
-- legend = "components"
-- also = [{ mark = "point", series = "kept", when = "kept" }]
SELECT dataset, variant, distance, component, eigenvalue, share, kept, scaling, study
FROM reduction_components
WHERE study = coalesce(:study, study)
  AND study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_components WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, variant, distance, component;
