-- reduction-polynomial: how often each estimate gives each degree for a noisy parabola
-- The paper says that the classical estimate is inconsistent, with a geometric limit
-- law. The rows with infinite n give the limits. The view degree_estimates has every degree.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
WITH chosen AS (
  SELECT * FROM degree_estimates
  WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'degree' ORDER BY run DESC LIMIT 1))
), shares AS (
  SELECT estimator, n, degree, share, study FROM chosen
  UNION SELECT estimator, 9e999, degree, limit_share, study FROM chosen
)
SELECT estimator, n, total(share * (degree < 2)) AS "below 2", total(share * (degree = 2)) AS "degree 2",
       total(share * (degree = 3)) AS "degree 3", total(share * (degree = 4)) AS "degree 4",
       total(share * (degree = 5)) AS "degree 5", total(share * (degree > 5)) AS "above 5", study
FROM shares
GROUP BY estimator, n
ORDER BY estimator, n;
