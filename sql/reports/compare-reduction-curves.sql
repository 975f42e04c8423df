-- compare-reduction-curves: each norm's score before and after each reduction
-- One row for each point. score is the norm's best over scalings and k.
--
-- :study  one study, such as 'compare cells.csv' (default the latest with a reduction)
--
-- [figure]
-- mark = "line"
-- x = { column = "p", label = "exponent p", scale = "steps" }
-- y = { column = "score", label = "{measure}" }
-- series = "{reduction}"
-- legend = "reduction"
-- panel = "{title}"
-- note = "Each norm's best leave-one-out score over scalings and k."
SELECT dataset || iif(max(task) OVER (PARTITION BY dataset) > 1, ', task ' || task, '') AS title,
       iif(variant = '', 'none', variant) AS reduction, distance, p, score, place = 1 AS is_best,
       replace(measure, '_', ' ') AS measure, study
FROM reduction_curves
WHERE study = coalesce(:study, study)
  AND study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage IN ('narrow', 'folds') ORDER BY run DESC LIMIT 1))
ORDER BY dataset, task, variant, p;
