-- exponent-table1: the fitted exponents, and how far the Erlang law is off (Table 1)
-- q makes the mean of r_j^q grow in proportion to j, where r_j is the distance to
-- the j-th neighbour. erlang_j is Kolmogorov's distance, from 0 to 1, between r_j^q
-- and the Erlang law of order j. beta_j is that between (r_j / r_10)^q and
-- Beta(j, 10 - j), which allows the law's rate to vary from point to point.
--
-- :study    the study (default exponent, or else the latest with this simulation)
SELECT dataset, dimension, q, published,
       max(iif(j = 1, erlang, NULL)) AS erlang_1, max(iif(j = 5, erlang, NULL)) AS erlang_5,
       max(iif(j = 10, erlang, NULL)) AS erlang_10,
       max(iif(j = 1, beta, NULL)) AS beta_1, max(iif(j = 5, beta, NULL)) AS beta_5, note, study
FROM exponents LEFT JOIN exponent_orders USING (task_id)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
GROUP BY position
ORDER BY position;
