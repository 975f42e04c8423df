-- reduction-groups: the groups of features, by loadings or by clustering
-- variance is that of the group's central factor.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
--
-- [figure]
-- mark = "point"
-- x = { column = "representative", label = "the group's representative" }
-- y = { column = "size", label = "features in the group", zero = true }
-- panel = "{dataset}, {variant}"
SELECT DISTINCT dataset, variant, feature_group AS "group", count(*) OVER members AS size,
       max(iif(representative, name, NULL)) OVER members AS representative, variance,
       group_concat(iif(representative, NULL, name), ', ') OVER members AS other_members, scaling, study
FROM reduction_groups
WHERE study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_groups WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
WINDOW members AS (PARTITION BY dataset, scaling, variant, feature_group ORDER BY feature ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
ORDER BY dataset, scaling, variant, feature_group;
