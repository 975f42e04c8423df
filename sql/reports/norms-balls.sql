-- norms-balls: the unit ball of each norm in the plane (Figure 1)
-- Points with |x|^p + |y|^p = 1, once around. Those of the smallest p lie on the axes.
--
-- :study  the study whose norms to draw (default norms, or else the latest with statistics)
--
-- [figure]
-- mark = "path"
-- x = { column = "x" }
-- y = { column = "y" }
-- series = "{distance}"
-- equal = true
WITH RECURSIVE steps(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM steps WHERE i < 160),
norms AS (
  SELECT DISTINCT study, distance, p FROM friedman JOIN stats_studies USING (study)
  WHERE p IS NOT NULL AND study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
), directions AS MATERIALIZED (
  -- Even steps of direction suit p from 2 on, and powers of them the spikes of a smaller p.
  SELECT i, round(cos(i * pi() / 80), 12) AS c, round(sin(i * pi() / 80), 12) AS s FROM steps
), points AS MATERIALIZED (
  SELECT *, max(abs(c), abs(s)) * pow(1 + pow(min(abs(c), abs(s)) / max(abs(c), abs(s)), min(p, 1e9)), 1 / p) AS length
  FROM norms, directions
)
SELECT distance, p, i AS point,
       round(iif(p < 2, sign(c) * pow(abs(c), 2 / p), c / length), 12) + 0.0 AS x,
       round(iif(p < 2, sign(s) * pow(abs(s), 2 / p), s / length), 12) + 0.0 AS y, study
FROM points
ORDER BY p, i;
