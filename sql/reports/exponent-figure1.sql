-- exponent-figure1: successive differences of the mean of r_j^q (Figure 1)
-- One row for each set, exponent and order j. The exponents are the fitted one,
-- which gives a level line, and 0.75 and 1.25 times it. Each line is scaled to a
-- mean of 1. The paper draws cube-20.
--
-- :study    the study (default exponent, or else the latest with this simulation)
-- :dataset  one set, such as cube-20, torus-5 or sierpinski (default all)
SELECT dataset, s.q, s.q = e.q AS fitted, j, difference, study
FROM exponents e JOIN exponent_differences s USING (task_id)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL) AND dataset = coalesce(:dataset, dataset)
ORDER BY position, s.q, j;
