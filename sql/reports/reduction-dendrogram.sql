-- reduction-dendrogram: the merges of the features' average linkage on 1 - |r|
-- A part is a feature's number or, if negative, an earlier step.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
SELECT dataset, variant, step, left_part, right_part, height, size, scaling, study
FROM reduction_merges
WHERE study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_merges WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, variant, step;
