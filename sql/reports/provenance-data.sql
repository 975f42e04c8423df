-- provenance-data: each data set's size, credit and digest
-- n counts rows and d features. A digest is a SHA-256, which changes whenever the
-- data do. For a public set, `verified` is 1 where the catalog pins that digest.
--
-- :study  one study, such as 'compare cells.csv' (default the papers' studies)
WITH inputs AS (
  SELECT study, dataset, n, d, title || '. ' || credit AS credit, licence, verified, digest FROM datasets
  UNION ALL
  SELECT c.study, c.dataset, l.n, l.d, NULL, NULL, NULL, i.value
  FROM current_tasks c JOIN tasks t ON t.id = c.task_id LEFT JOIN loaded l ON l.task_id = t.id, json_each(t.manifest, '$.inputs') i
  WHERE c.stage IN ('load', 'load-matrix', 'rank') AND i.key GLOB '*Bytes'
  UNION ALL
  SELECT c.study, c.dataset, NULL, NULL, NULL, NULL, NULL, o.digest
  FROM current_tasks c JOIN outputs o ON o.task_id = c.task_id AND o.port = 'corpus'
  WHERE c.stage = 'corpus'
)
SELECT DISTINCT dataset, n, d, credit, licence, verified, digest FROM inputs
WHERE iif(:study IS NULL, study IN ('norms', 'concentration', 'stylometry', 'exponent', 'lorentzian', 'reduction'), study = :study)
ORDER BY dataset, digest;
