-- reduction-mstar: how often m* finds the true dimension m0, under each reading of the paper
-- The paper calls m* consistent, with noise on the points (model 1) or on the
-- distances (model 2). It holds for the largest bend of the eigenvalues' tail. The
-- smallest bend is the formula as printed. The stress is the curve as the paper
-- defines it; its bend falls on the first m allowed, be that 1 or 2.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
--
-- [figure]
-- mark = "point"
-- x = { column = "reading", label = "reading of m*" }
-- y = { column = "found", label = "share of draws that are right" }
-- series = "{m0}"
-- legend = "true dimension"
-- panel = "model {model}"
-- columns = 1
-- note = "Model 1 has noise on the points, and model 2 on the distances. {draws} draws each."
WITH counted AS (
  SELECT *, first_value(estimate) OVER (PARTITION BY reading, model, m0 ORDER BY draws DESC, estimate) AS commonest
  FROM mstar_estimates
  WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'mstar' ORDER BY run DESC LIMIT 1))
)
SELECT reading, model, m0, 1.0 * sum(draws * (estimate = m0)) / sum(draws) AS found, 1 AS published_limit,
       commonest AS commonest_estimate, sum(draws) AS draws, study
FROM counted
GROUP BY reading, model, m0
ORDER BY reading, model, m0;
