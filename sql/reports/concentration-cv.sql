-- concentration-cv: the coefficient of variation of each norm, by dimension
-- A digest of Figure 3: its least and greatest dimension, and the round ones
-- between. Lower values mean that distances are more alike. `lowest` names the norm
-- that concentrates most, which is not the maximum norm, as the paper supposes.
-- concentration-figure3 has every point.
--
-- :study  the study (default concentration, or else the latest with these simulations)
WITH curves AS MATERIALIZED (
  SELECT *, min(cv) OVER (PARTITION BY d) AS least
  FROM concentration JOIN concentration_studies USING (study)
  WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL) AND variant = 'simulated'
)
SELECT d,
       max(iif(distance = 'l0.01', cv, NULL)) AS "l0.01",
       max(iif(distance = 'l0.1', cv, NULL)) AS "l0.1",
       max(iif(distance = 'l0.5', cv, NULL)) AS "l0.5",
       max(iif(distance = 'l1', cv, NULL)) AS "l1",
       max(iif(distance = 'l2', cv, NULL)) AS "l2",
       max(iif(distance = 'l4', cv, NULL)) AS "l4",
       max(iif(distance = 'l10', cv, NULL)) AS "l10",
       max(iif(distance = 'linf', cv, NULL)) AS "linf",
       iif(d = 1, 'all equal', max(iif(cv = least, distance, NULL))) AS lowest,
       group_concat(iif(p IN (0.01, 0.1, 0.5, 1, 2, 4, 10, 9e999), NULL, printf('%s: %.4f', distance, cv)), ', ') AS others,
       study
FROM curves
WHERE d IN (2, 5, 10, 20, 50, 100, 200, 500, 1000, (SELECT min(d) FROM curves), (SELECT max(d) FROM curves))
GROUP BY d
ORDER BY d;
