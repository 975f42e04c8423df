-- exponent-figure2: histograms of r_j^q beside the Erlang densities (Figure 2)
-- One row for each set, order j and bin. z is the middle of the bin, on a scale on
-- which the mean for j = 10 is 10. `erlang` is the density at z of the law of order
-- j and rate 1. The paper draws cube-20.
--
-- :study    the study (default exponent, or else the latest with this simulation)
-- :dataset  one set, such as cube-20, torus-5 or sierpinski (default all)
--
-- [figure]
-- mark = "histogram"
-- x = { column = "z", label = "distance to the power q, scaled" }
-- y = { column = "density" }
-- series = "{j}"
-- legend = "neighbour"
-- panel = "{dataset}, q = {q:3}"
-- also = [{ mark = "path", y = { column = "erlang" } }]
-- note = "Steps are histograms, and curves the Erlang densities of the same order."
WITH RECURSIVE factorials(j, previous) AS (
  SELECT 1, 1 UNION ALL SELECT j + 1, previous * j FROM factorials WHERE j < 10
)
SELECT dataset, j, z, count, count / (n * width) AS density, pow(z, j - 1) * exp(-z) / previous AS erlang, q, study
FROM exponents CROSS JOIN exponent_bins USING (task_id) CROSS JOIN factorials USING (j)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL) AND dataset = coalesce(:dataset, dataset)
ORDER BY position, j, z;
