-- exponent-differences: Figure 1 with each exponent named by its ratio to the fitted one
-- The rows of exponent-figure1, in series that all sets share.
--
-- :study    the study (default exponent, or else the latest with this simulation)
-- :dataset  one set, such as cube-20, torus-5 or sierpinski (default all)
--
-- [figure]
-- mark = "line"
-- x = { column = "j", label = "neighbour j" }
-- y = { column = "difference", label = "difference, over its mean" }
-- series = "{ratio:3} q"
-- legend = "exponent"
-- panel = "{dataset}, q = {fitted_q:3}"
-- note = "Successive differences of the mean distance to the j-th neighbour, raised to the exponent. The fitted q should give a level line."
SELECT dataset, e.q AS fitted_q, round(s.q / e.q, 6) AS ratio, j, difference, study
FROM exponents e JOIN exponent_differences s USING (task_id)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL) AND dataset = coalesce(:dataset, dataset)
ORDER BY position, s.q, j;
