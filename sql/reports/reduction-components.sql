-- reduction-components: each principal component's variance, and the features that load most on it
-- r2 is that of the target on the component alone; these add up. In a large table
-- only the kept components have one. reduction-loadings has every loading.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
WITH ranked AS (
  SELECT *, row_number() OVER (PARTITION BY study, dataset, scaling, variant, component ORDER BY abs(loading) DESC, feature) AS place
  FROM reduction_loadings
  WHERE study = coalesce(:study, (SELECT study FROM current_tasks t WHERE stage = 'reduce'
                                AND EXISTS (SELECT 1 FROM reduced_loadings WHERE task_id = t.task_id) ORDER BY run DESC LIMIT 1))
), largest AS (
  SELECT study, dataset, scaling, variant, component,
         max(iif(place = 1, printf('%s %+.2f', name, loading), '')) || max(iif(place = 2, printf(', %s %+.2f', name, loading), ''))
           || max(iif(place = 3, printf(', %s %+.2f', name, loading), '')) AS largest_loadings
  FROM ranked WHERE place <= 3 GROUP BY study, dataset, scaling, variant, component
)
SELECT dataset, variant, component, eigenvalue AS variance, share, cumulative_share, r2, kept, largest_loadings, scaling, study
FROM reduction_components LEFT JOIN largest USING (study, dataset, scaling, variant, component)
WHERE method = 'pca' AND study = coalesce(:study, study) AND study IN (SELECT study FROM largest)
ORDER BY dataset, scaling, variant, component;
