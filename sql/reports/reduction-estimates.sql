-- reduction-estimates: how often each estimate gives each degree, in long form
-- The rows of reduction-polynomial, one for each degree, beside the limit for many points.
--
-- :study  the study (default: the latest that has such rows)
--
-- [figure]
-- mark = "histogram"
-- x = { column = "degree", label = "estimated degree" }
-- y = { column = "share", label = "share of draws" }
-- series = "simulated"
-- panel = "{estimator}, n = {n}"
-- columns = 3
-- also = [{ mark = "point", y = { column = "limit_share" }, series = "limit" }]
-- note = "The true degree is 2."
SELECT estimator, n, degree, share, limit_share, study
FROM degree_estimates
WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'degree' ORDER BY run DESC LIMIT 1))
ORDER BY estimator, n, degree;
