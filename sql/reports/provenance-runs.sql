-- provenance-runs: the program's version and the seed
-- `complete` is 0 where some of its tasks failed, and `steps` counts those that are done.
--
-- :study  one study, such as 'compare cells.csv' (default the papers' studies)
SELECT r.study, r.version, r.seed, r.complete, (SELECT count(*) FROM run_tasks t WHERE t.run = r.id) AS steps
FROM current_runs c JOIN runs r ON r.id = c.run
WHERE iif(:study IS NULL, r.study IN ('norms', 'concentration', 'stylometry', 'exponent', 'lorentzian', 'reduction'), r.study = :study)
ORDER BY r.study;
