-- reduction-alpha: the curves whose bend gives m*, as means over the simulated draws
-- alpha is the sum of the classical eigenvalues after the first m, over n - 1. stress
-- is the least mean square of dissimilarity less distance in m dimensions.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
--
-- [figure]
-- mark = "line"
-- x = { column = "m", label = "dimensions kept, m" }
-- y = { column = "alpha", label = "eigenvalues after the first m" }
-- series = "{m0}"
-- legend = "true dimension"
-- panel = "model {model}"
-- also = [{ y = { column = "stress", label = "least mean square error" } }]
-- note = "Model 1 has noise on the points, and model 2 on the distances."
SELECT model, m0, m, alpha, stress, study
FROM current_tasks JOIN bend_means USING (task_id)
WHERE stage = 'mstar' AND study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'mstar' ORDER BY run DESC LIMIT 1))
ORDER BY model, m0, m;
