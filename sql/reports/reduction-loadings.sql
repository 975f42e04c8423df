-- reduction-loadings: every feature's loading on each kept principal component
-- weight is the entry of the unit eigenvector. loading is that times the root of the
-- component's variance, which for z-scored features is their correlation.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
SELECT dataset, variant, component, feature, name, weight, loading, scaling, study
FROM reduction_loadings
WHERE study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_loadings WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, variant, component, feature;
