-- reduction-tree: the merges of reduction-dendrogram, with the features' names
-- A part is a feature's number or, if negative, an earlier step, which has no name.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
--
-- [figure]
-- mark = "dendrogram"
-- x = { label = "1 − |r| (average linkage)" }
-- panel = "{dataset}, {variant}"
WITH merges AS MATERIALIZED (
  SELECT * FROM reduction_merges
  WHERE study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_merges WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
), names AS MATERIALIZED (
  SELECT dataset, scaling, variant, feature, name FROM reduction_groups WHERE study = (SELECT study FROM merges)
)
SELECT m.dataset, m.variant, step, left_part, right_part, l.name AS left_name, r.name AS right_name, height, m.scaling, study
FROM merges m
LEFT JOIN names l ON (l.dataset, l.scaling, l.variant, l.feature) = (m.dataset, m.scaling, m.variant, left_part)
LEFT JOIN names r ON (r.dataset, r.scaling, r.variant, r.feature) = (m.dataset, m.scaling, m.variant, right_part)
ORDER BY m.dataset, m.scaling, m.variant, step;
