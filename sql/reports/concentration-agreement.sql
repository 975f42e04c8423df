-- concentration-agreement: does more contrast mean better accuracy?
-- Within each task, every two distances are compared. `more_accurate` counts the
-- pairs in which the one with the higher measure is the more accurate, and
-- `less_accurate` those in which it is the less; pairs that tie on either are left
-- out. `share` is the first over both: 1 if the measure always picked the better
-- distance, and 0.5 for a coin. `highest_is_best` counts the tasks in which a
-- distance with the highest measure is among the most accurate.
--
-- :k        the number of neighbours (default 11, or else the study's largest)
-- :ties     the tie rule: shared (default), or published, which the paper used
-- :study    the study (default norms, or else the latest with [knn] and [contrast])
WITH setting AS MATERIALIZED (
  SELECT study, ties, k FROM concentration_accuracy
  WHERE study = coalesce(:study, study) AND ties = coalesce(:ties, ties) AND k = coalesce(:k, k)
  ORDER BY study = 'norms' DESC, run DESC, ties = 'shared' DESC, k = 11 DESC, k DESC LIMIT 1
), measured AS MATERIALIZED (
  SELECT dataset, task, scaling, measure, round(accuracy, 12) AS accuracy, k, ties, study,
         CASE measure WHEN 'rc' THEN rc WHEN 'cv' THEN cv ELSE hubness END AS value
  FROM setting CROSS JOIN concentration_accuracy USING (study, ties, k)
  CROSS JOIN (SELECT 'rc' AS measure UNION ALL SELECT 'cv' UNION ALL SELECT 'hubness')
), by_task AS (
  -- Measures within a millionth of each other tie, as all norms' do on one column.
  SELECT scaling, measure, k, ties, study,
         sum(a.value - b.value > 1e-6 * abs(a.value) AND a.accuracy > b.accuracy) AS more,
         sum(a.value - b.value > 1e-6 * abs(a.value) AND a.accuracy < b.accuracy) AS less,
         max(a.highest AND a.best) AS picked
  FROM (
    SELECT *, value = max(value) OVER task AS highest, accuracy = max(accuracy) OVER task AS best
    FROM measured WINDOW task AS (PARTITION BY dataset, task, scaling, measure)
  ) a JOIN measured b USING (dataset, task, scaling, measure, k, ties, study)
  WHERE a.value IS NOT NULL AND b.value IS NOT NULL
  GROUP BY dataset, task, scaling, measure
)
SELECT measure, scaling, sum(more) AS more_accurate, sum(less) AS less_accurate,
       1.0 * sum(more) / (sum(more) + sum(less)) AS share, sum(picked) AS highest_is_best,
       count(*) AS tasks, k, ties, study
FROM by_task
GROUP BY measure, scaling
ORDER BY measure <> 'rc', measure, scaling <> 'none', scaling DESC;
