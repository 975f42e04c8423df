-- concentration-figure3: contrast and variation against dimension (Figure 3)
-- One row for each dimension d and distance, over all pairs of n uniform points.
-- rc hangs on the single nearest pair, so it varies widely between seeds in few
-- dimensions. cv is steady.
--
-- :study  the study (default concentration, or else the latest with these simulations)
--
-- [figure]
-- mark = "line"
-- x = { column = "d", label = "dimension", scale = "log" }
-- y = { column = "rc", label = "relative contrast", scale = "log" }
-- series = "{distance}"
-- also = [{ y = { column = "cv", label = "coefficient of variation", scale = "log" } }]
-- columns = 1
-- note = "Over all pairs of {n} uniform points in a cube."
SELECT d, distance, p, rc, cv, n, note, study
FROM concentration JOIN concentration_studies USING (study)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL) AND variant = 'simulated'
ORDER BY d, p NULLS LAST, distance;
