-- concentration-figure2: small sets in a square, with their extreme pairs (Figure 2)
-- One row for each plane, distance and point. `nearest` and `farthest` are 1 for
-- the two points of that pair, and rc is (farthest - nearest) / nearest.
--
-- :study  the study (default concentration, or else the latest with these simulations)
--
-- [figure]
-- mark = "point"
-- x = { column = "x" }
-- y = { column = "y" }
-- series = "points"
-- panel = "set {plane}, {distance}: contrast {rc:3}"
-- equal = true
-- columns = 4
-- also = [
--   { mark = "path", series = "farthest pair", when = "farthest" },
--   { series = "nearest pair", when = "nearest" },
-- ]
SELECT plane, distance, p, point, x, y,
       point IN (nearest_a, nearest_b) AS nearest, point IN (farthest_a, farthest_b) AS farthest, rc, study
FROM concentration_studies CROSS JOIN current_tasks USING (study)
CROSS JOIN plane_pairs USING (task_id) CROSS JOIN plane_points USING (task_id, plane)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
ORDER BY plane, p NULLS LAST, distance, point;
