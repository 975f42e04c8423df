-- exponent-laws: every order's distance from the Erlang and the Beta law
-- `erlang` is Kolmogorov's distance between r_j^q, scaled so that its mean for
-- j = 10 is 10, and the Erlang law of order j and rate 1. `beta` is that between
-- (r_j / r_10)^q and Beta(j, 10 - j). Sampling alone gives about 1 / sqrt(n).
--
-- :study    the study (default exponent, or else the latest with this simulation)
-- :dataset  one set, such as cube-20, torus-5 or sierpinski (default all)
SELECT dataset, n, q, j, erlang, beta, study
FROM exponents JOIN exponent_orders USING (task_id)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL) AND dataset = coalesce(:dataset, dataset)
ORDER BY position, j;
