CREATE VIEW dimensions AS
SELECT t.study, t.dataset, e.estimator, e.value, e.note, t.variant
FROM current_tasks t CROSS JOIN dimension_estimates e USING (task_id) WHERE t.stage IN ('spectrum', 'dimension');

-- The estimators, in the order of reports. The first six are the norms paper's.
CREATE VIEW dimension_estimators(position, estimator, meaning) AS VALUES
  (1, 'attributes', 'columns'),
  (2, 'pca-k', 'components with more than the mean variance (Kaiser)'),
  (3, 'pca-bs', 'components that beat a random split of the variance (broken stick)'),
  (4, 'pca-cn', 'components with a tenth of the first one''s variance'),
  (5, 'sepd', 'how easily one row is cut off from the rest'),
  (6, 'fracd', 'growth of the number of occupied boxes'),
  (7, 'twonn', 'distances to the 2 nearest rows'),
  (8, 'mle', 'distances to the 20 nearest rows'),
  (9, 'corrint', 'growth of the number of near pairs'),
  (10, 'dme', 'distribution-mapping exponent of the 10 nearest rows');

-- The data sets that have estimates. Reports show the study with is_default unless
-- told another: norms, or else the latest that has several sets, or else the latest.
CREATE VIEW dimension_sets AS
SELECT t.study, t.dataset, t.variant, s.task_id, s.n, s.d, s.next_stick,
       (SELECT c.n FROM run_tasks r JOIN dimension_distinct c USING (task_id)
        WHERE (r.run, r.stage, r.dataset, r.variant) = (t.run, 'distinct', t.dataset, t.variant)) AS distinct_rows,
       t.study = (SELECT study FROM current_tasks WHERE stage = 'spectrum' GROUP BY study
                  ORDER BY study = 'norms' DESC, count(*) > 1 DESC, run DESC LIMIT 1) AS is_default
FROM current_tasks t CROSS JOIN dimension_shapes s USING (task_id) WHERE t.stage = 'spectrum';

-- Each component's share of the variance, beside the shares that pca-k, pca-bs and
-- pca-cn ask of it.
CREATE VIEW spectra AS
SELECT study, dataset, variant, component, eigenvalue, eigenvalue / d AS share, 1.0 / d AS kaiser,
       next_stick + sum(1.0 / component) OVER (own ORDER BY component DESC) / d AS broken_stick,
       max(eigenvalue) OVER own / d / 10 AS condition_number
FROM dimension_sets JOIN dimension_eigenvalues USING (task_id)
WINDOW own AS (PARTITION BY study, dataset, variant);

-- Table 2 of the norms paper, as printed: each set's rows, then its six estimates.
CREATE VIEW dimension_published AS
SELECT s.key AS dataset, s.value ->> 0 AS n, estimator, 1.0 * (s.value ->> position) AS value
FROM json_each('{
  "blood": [748, 4, 2, 2, 3, 2.4, 1.6],
  "banknote": [1372, 4, 2, 2, 3, 2.6, 1.9],
  "cryotherapy": [90, 6, 3, 0, 6, 4.1, 2.5],
  "vertebral": [310, 6, 2, 1, 5, 4.4, 2.3],
  "immunotherapy": [90, 7, 3, 0, 7, 5.1, 3.2],
  "htru2": [17898, 8, 2, 2, 4, 3.06, 2.4],
  "ilpd": [579, 10, 4, 0, 7, 4.3, 2.1],
  "planning-relax": [182, 10, 4, 0, 6, 6.09, 3.6],
  "magic": [19020, 10, 3, 1, 6, 4.6, 2.9],
  "eeg-eye": [14980, 14, 4, 4, 5, 2.1, 1.2],
  "climate": [540, 18, 10, 0, 18, 16.8, 21.7],
  "retinopathy": [1151, 19, 5, 3, 8, 4.3, 2.3],
  "spect": [267, 22, 7, 3, 12, 4.9, 11.5],
  "wdbc": [569, 30, 6, 3, 5, 4.3, 3.5],
  "ionosphere": [351, 34, 8, 4, 9, 3.9, 3.5],
  "qsar": [1055, 41, 11, 6, 15, 5.4, 3.1],
  "spectf": [267, 44, 10, 3, 6, 5.6, 7],
  "miniboone": [130064, 50, 4, 1, 1, 0.5, 2.7],
  "theorem": [6118, 51, 13, 7, 9, 3.4, 2.04],
  "sonar": [208, 60, 13, 6, 11, 6.1, 5.5],
  "colposcopy": [287, 62, 11, 6, 9, 5.6, 4.7],
  "lfw": [13233, 128, 51, 55, 57, 13.8, 19.3],
  "musk1": [476, 166, 23, 9, 7, 4.1, 4.4],
  "musk2": [6598, 166, 25, 13, 6, 4.1, 7.8],
  "madelon": [2600, 500, 224, 0, 362, 436.3, 13.5],
  "gisette": [7000, 5000, 1465, 133, 25, 10.2, 2.04]
}') s CROSS JOIN dimension_estimators WHERE position <= 6;

-- What Tables 2 and 3 and the regressions rest on. The norms study takes the
-- paper's figures, marked `printed`, for a data set that it did not compute.
CREATE VIEW dimension_rows AS
SELECT study, is_default, dataset, n, estimator, value, 0 AS printed
FROM dimension_sets JOIN dimensions USING (study, dataset, variant) WHERE variant = ''
UNION ALL
SELECT study, is_default, dataset, n, estimator, value, 1
FROM (SELECT DISTINCT study, is_default FROM dimension_sets WHERE study = 'norms' AND variant = '') CROSS JOIN dimension_published
WHERE dataset NOT IN (SELECT dataset FROM dimension_sets WHERE study = 'norms' AND variant = '');

-- For each ordered pair of estimators, over the data sets where both are defined:
-- Pearson's correlation, and the least-squares slope through the origin of
-- `estimator` on `other`. `sample` is 'all', or 'trimmed': without gisette and
-- madelon, whose two rows decide most of the correlations in the paper.
CREATE VIEW dimension_relations AS
WITH defined AS NOT MATERIALIZED (SELECT * FROM dimension_rows WHERE value IS NOT NULL),
pairs AS (
  SELECT study, a.is_default, sample, a.estimator, b.estimator AS other, a.printed, a.value AS y, b.value AS x,
         a.value - avg(a.value) OVER pair AS dy, b.value - avg(b.value) OVER pair AS dx
  FROM defined a JOIN defined b USING (study, dataset)
  JOIN (SELECT 'all' AS sample UNION ALL SELECT 'trimmed') ON sample = 'all' OR dataset NOT IN ('gisette', 'madelon')
  WINDOW pair AS (PARTITION BY study, a.is_default, sample, a.estimator, b.estimator)
), sums AS (
  SELECT DISTINCT study, is_default, sample, estimator, other, count(*) OVER pair AS sets, sum(printed) OVER pair AS printed_sets,
         sum(dx * dy) OVER pair AS dxdy, sum(dx * dx) OVER pair AS dxdx, sum(dy * dy) OVER pair AS dydy,
         sum(x * y) OVER pair AS xy, sum(x * x) OVER pair AS xx, sum(y * y) OVER pair AS yy
  FROM pairs WINDOW pair AS (PARTITION BY study, is_default, sample, estimator, other)
)
SELECT study, is_default, sample, estimator, other, sets, printed_sets,
       iif(sets > 2, round(dxdy / sqrt(dxdx * dydy), 10), NULL) AS correlation, xy / xx AS slope,
       xy * xy / xx / yy AS r_squared  -- uncentred, as befits a line through the origin
FROM sums;

-- The paper's Table 3 (correlations) and equations 17 and 21 (slopes), as printed.
CREATE VIEW dimension_published_relations(estimator, other, correlation, slope) AS VALUES
  ('pca-k', 'attributes', 0.998, 0.29), ('pca-bs', 'attributes', 0.923, 0.027), ('pca-cn', 'attributes', 0.098, NULL),
  ('sepd', 'attributes', 0.065, NULL), ('fracd', 'attributes', -0.081, NULL),
  ('pca-bs', 'pca-k', 0.917, NULL), ('pca-cn', 'pca-k', 0.154, NULL), ('sepd', 'pca-k', 0.119, NULL), ('fracd', 'pca-k', -0.057, NULL),
  ('pca-cn', 'pca-bs', 0.018, NULL), ('sepd', 'pca-bs', -0.058, NULL), ('fracd', 'pca-bs', 0.075, NULL),
  ('sepd', 'pca-cn', 0.992, 1.17), ('fracd', 'pca-cn', 0.405, 0.052), ('fracd', 'sepd', 0.343, NULL);

-- The paper's Table 4, as printed. Its Musk is musk1.
CREATE VIEW dimension_published_copies(dataset, copies, pca_k, pca_bs) AS VALUES
  ('musk1', 0, 23, 9), ('gisette', 0, 1456, 131),
  ('musk1', 1, 34, 16), ('gisette', 1, 2320, 1565),
  ('musk1', 2, 40, 23), ('gisette', 2, 2721, 1976),
  ('musk1', 3, 45, 28), ('gisette', 3, 2959, 2217),
  ('musk1', 4, 49, 32), ('gisette', 4, 3122, 2389),
  ('musk1', 5, 53, 33), ('gisette', 5, 3242, 2523),
  ('musk1', 10, 63, 39), ('gisette', 10, 3594, 2909),
  ('musk1', 50, 94, 62), ('gisette', 50, 4328, 3641),
  ('musk1', 100, 109, 73), ('gisette', 100, 4567, 3926),
  ('musk1', 500, 139, 102), ('gisette', 500, 4847, 4491),
  ('musk1', 1000, 150, 115), ('gisette', 1000, 4863, 4664),
  ('musk1', 5000, 163, 141), ('gisette', 5000, 4865, 4852),
  ('musk1', 10000, 166, 151), ('gisette', 10000, 4866, 4863);

-- Each data set's most accurate l_p norm, and its gain in accuracy over l2. Tasks
-- of one set share its dimension, so they are averaged first. `p_rank` is that norm's
-- place among those tried, from 1 for the smallest p; norms that tie share the mean.
CREATE VIEW dimension_best_p AS
WITH means AS (
  SELECT study, dataset, scaling, ties, k, p, round(avg(accuracy), 12) AS accuracy
  FROM knn_scores WHERE p IS NOT NULL AND variant = '' AND study IN (SELECT study FROM current_tasks WHERE stage = 'spectrum')
  GROUP BY study, dataset, scaling, ties, k, p
), placed AS (
  SELECT *, rank() OVER (setting ORDER BY p) AS place, max(accuracy) OVER setting AS best,
         max(iif(p = 2, accuracy, NULL)) OVER setting AS l2
  FROM means WINDOW setting AS (PARTITION BY study, dataset, scaling, ties, k)
)
SELECT DISTINCT study, dataset, scaling, ties, k, min(p) OVER setting AS lowest_p, max(p) OVER setting AS highest_p,
       avg(place) OVER setting AS p_rank, round(best - l2, 12) AS gain
FROM placed WHERE accuracy = best WINDOW setting AS (PARTITION BY study, dataset, scaling, ties, k);
