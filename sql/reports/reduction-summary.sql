-- reduction-summary: what each reduction kept, and how much it explains
-- explained is the share of the variance in the kept components. r2 is that of the
-- target on the kept columns, and for several classes the mean over their indicators.
-- stress1 is Kruskal's, for a map; 0 is perfect.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
SELECT dataset, method, distance, d AS "from", dims AS "to", explained, target, r2, stress1,
       iif(length(columns) > 60, substr(columns, 1, 57) || '...', columns) AS columns, scaling, study
FROM reductions
WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'reduce' ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, method, dims, distance;
