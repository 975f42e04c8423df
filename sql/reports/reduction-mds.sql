-- reduction-mds: the dimension estimate m*, and how well each map keeps the dissimilarities
-- mean_square is that of dissimilarity less distance on the map. stress1 (0 is
-- perfect), spearman and kendall (1 is perfect) ask only whether the order is kept,
-- and are measured on fit_rows of the rows.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
SELECT dataset, variant, distance, m_star, mean_square, stress1, spearman, kendall, fit_rows, scaling, study
FROM reductions
WHERE distance IS NOT NULL AND study = coalesce(:study, (SELECT study FROM current_runs WHERE study IN (SELECT study FROM reductions WHERE distance IS NOT NULL) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, variant, distance;
