-- reduction-pareto: the information value of features, classes and intervals
-- Those at or above the mean of their kind are kept. cumulative_share against rank
-- is the Pareto curve. The last round comes first.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
--
-- [figure]
-- mark = "line"
-- x = { column = "rank", label = "{kind}, most informative first" }
-- y = { column = "cumulative_share", label = "share of information", zero = true }
-- series = "all"
-- panel = "{dataset}, round {round}"
-- columns = 3
-- also = [{ mark = "point", series = "kept", when = "kept" }]
SELECT dataset, variant, round, kind, rank, name, value, cumulative_share, kept, scaling, study
FROM reduction_values
WHERE study = coalesce(:study, study)
  AND study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_values WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, variant, round DESC, kind <> 'feature', kind, rank;
