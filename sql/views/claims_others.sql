-- Our figure for each claim of the other four papers. A view here has no rows, or
-- NULL values, unless the stored run has the paper's design.

CREATE VIEW claim_stylometry(id, value) AS
WITH corpora AS MATERIALIZED (
  SELECT dataset, n FROM datasets WHERE study = 'stylometry' AND dataset IN ('novels-en', 'novels-pl', 'lee', 'galbraith')
), curves AS MATERIALIZED (
  -- Beside a lone max(), a bare column comes from the row that has the maximum.
  SELECT dataset, features, count(*) AS points, max(macro_f1) AS peak, p AS best_p, sum(macro_f1 * (p = 1)) AS l1,
         sum(macro_f1 * (p = 2)) AS l2, sum(macro_f1 * (p = 10)) AS l10, sum(macro_f1 * macro_f1) / 100 - avg(macro_f1) * avg(macro_f1) AS variance
  FROM corpora JOIN feature_bootstrap USING (dataset)
  WHERE study = 'stylometry' AND share = 0.5 AND scaling = 'zscore' AND draws >= 100
    AND features % 100 = 0 AND features <= 1000 AND p <= 10 AND p = round(p, 1)
  GROUP BY dataset, features
), whole AS MATERIALIZED (SELECT * FROM curves WHERE (SELECT sum(points) FROM curves) = 4 * 10 * 100),
hard AS MATERIALIZED (SELECT * FROM whole WHERE dataset <> 'galbraith'),
peaks AS MATERIALIZED (SELECT dataset, max(peak) AS peak, best_p FROM whole GROUP BY dataset),
ends AS MATERIALIZED (
  SELECT a.best_p, a.peak > b.peak AS better, a.variance > b.variance AS more_sensitive
  FROM hard a JOIN hard b USING (dataset) WHERE a.features = 1000 AND b.features = 100
)
SELECT 'l1-beats-l2', sum(l1 > l2) FROM hard
UNION ALL SELECT 'high-p-loses', sum(l10 < l2) FROM hard
UNION ALL SELECT 'fractions-win', sum(best_p < 1) FROM ends
UNION ALL SELECT 'more-words', sum(better) FROM ends
UNION ALL SELECT 'more-sensitive', sum(more_sensitive) FROM ends
UNION ALL SELECT 'best-p ' || dataset, best_p FROM peaks WHERE dataset GLOB 'novels-*'
UNION ALL SELECT 'peak ' || dataset, peak FROM peaks WHERE dataset GLOB 'novels-*'
UNION ALL SELECT 'easy-corpus', sum(b.variance <= a.variance) FROM whole a JOIN whole b USING (features) WHERE features = 1000 AND a.dataset = 'galbraith'
UNION ALL SELECT 'texts', iif(count(*) = 2, max(n), NULL) FROM corpora WHERE dataset GLOB 'novels-*';

CREATE VIEW claim_exponent(id, value) AS
WITH sets AS MATERIALIZED (SELECT * FROM exponents WHERE study = 'exponent' AND n = 32000)
SELECT 'q ' || dataset, q FROM sets
UNION ALL SELECT 'not-edges', a.q - b.q FROM sets a, sets b WHERE (a.dataset, b.dataset) = ('torus-5', 'cube-5')
UNION ALL SELECT 'erlang ' || dataset, max(erlang) FROM sets JOIN exponent_orders USING (task_id) GROUP BY dataset;

CREATE VIEW claim_lorentzian(id, value) AS
WITH sets AS MATERIALIZED (
  SELECT dataset, task_id, c.n, c.train_rows, (c.d, c.train_rows) = (p.d, p.train_rows) AS as_printed
  FROM classifier_sets c JOIN lorentzian_paper p USING (dataset, n) JOIN datasets USING (study, dataset)
  WHERE study = 'lorentzian' AND splits >= 100 AND classes = 2
), leads AS (
  SELECT iif(rival = 'control', 'control', rival_tuning) AS contest, min(gain) > 0 AS ahead
  FROM sets JOIN split_tests USING (task_id)
  WHERE tuning = iif(rival = 'control', 'nested', iif(rival_tuning = 'all', 'published', tuning))
  GROUP BY contest, dataset HAVING count(*) = iif(contest = 'control', 1, 4)
)
SELECT 'leads ' || contest, sum(ahead) FROM leads GROUP BY contest HAVING count(*) = 5
UNION ALL SELECT 'accuracy ' || dataset, accuracy FROM sets JOIN split_scores USING (task_id) WHERE (method, tuning) = ('ldcmf', 'published')
UNION ALL SELECT 'shapes', iif(count(*) = 5, sum(as_printed), NULL) FROM sets
UNION ALL SELECT 'training-share', iif(count(*) = 5, sum(train_rows) / sum(n), NULL) FROM sets;

CREATE VIEW claim_reduction(id, value) AS
WITH clouds AS MATERIALIZED (
  -- The result rows do not say how hard the simulation was, but the manifest does.
  SELECT task_id FROM current_tasks c CROSS JOIN tasks ON id = task_id
  WHERE study = 'reduction' AND c.stage = 'mstar' AND manifest ->> '$.parameters.Draws' >= 20
    AND json_extract(manifest, '$.parameters.Cloud.Points', '$.parameters.Cloud.Space', '$.parameters.Cloud.Noise') = '[200,10,0.2]'
    AND manifest ->> '$.parameters.Cloud.Dimension' IN (2, 3, 5)
), degrees AS MATERIALIZED (
  SELECT * FROM degree_estimates WHERE study = 'reduction' AND n = 10000
    AND (SELECT sum(draws) FROM degree_estimates WHERE (study, n, estimator) = ('reduction', 10000, 'classical')) >= 4000
)
SELECT 'mstar ' || iif(reading = 'largest bend', model, reading), 1.0 * sum(draws * (estimate = m0)) / sum(draws)
  FROM clouds JOIN bend_counts USING (task_id) WHERE (SELECT count(*) FROM clouds) = 6 GROUP BY 1
UNION ALL SELECT 'degree ' || estimator, share FROM degrees WHERE degree = 2
UNION ALL SELECT 'geometric', max(abs(share - limit_share)) FROM degrees WHERE estimator = 'classical';
