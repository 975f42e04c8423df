-- Our figure for each claim of the norms paper. A view here has no rows, or NULL
-- values, unless the stored run has the paper's grid. claim_design checks its sets.
--
-- SQLite compiles a view or a WITH clause anew at each mention, even if it runs it
-- once. So what is mentioned often is short, and what is long is mentioned once.

-- `met` is 1 if the norms study has Table 2's sets and no other, with only gisette and
-- miniboone optional. A user's file of the same name is no match.
CREATE VIEW claim_design(met) AS
WITH sets AS (SELECT dataset FROM datasets JOIN dimension_published USING (dataset, n) WHERE study = 'norms' AND estimator = 'attributes')
SELECT (SELECT sum(dataset NOT IN ('gisette', 'miniboone')) FROM sets) = 23
   AND NOT EXISTS (SELECT 1 FROM current_tasks WHERE study = 'norms' AND dataset <> '' AND dataset NOT IN sets);

-- The best mean ranks of Tables 6 to 9, as printed.
CREATE VIEW norms_published_ranks(paper_table, k, scaling, indicator, distance, figure) AS
SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5 FROM json_each('[
  [6, 11, "none", "tnnsc", "l1", 6.2639], [6, 11, "none", "accuracy", "l1", 6.2639], [6, 11, "none", "se_sp", "l0.5", 6.0556],
  [6, 11, "zscore", "tnnsc", "l1", 6.6944], [6, 11, "zscore", "accuracy", "l1", 6.8056], [6, 11, "zscore", "se_sp", "l1", 6.4722],
  [6, 11, "minmax", "tnnsc", "l1", 6.4722], [6, 11, "minmax", "accuracy", "l0.5", 6.0000], [6, 11, "minmax", "se_sp", "l0.5", 6.0000],
  [7, 3, "none", "tnnsc", "l0.5", 6.0294], [7, 3, "none", "accuracy", "l0.5", 5.9265], [7, 3, "none", "se_sp", "l0.5", 5.7353],
  [7, 3, "zscore", "tnnsc", "l1", 6.2941], [7, 3, "zscore", "accuracy", "l0.5", 6.3235], [7, 3, "zscore", "se_sp", "l0.5", 6.1324],
  [7, 3, "minmax", "tnnsc", "l2", 6.0588], [7, 3, "minmax", "accuracy", "l1", 6.0000], [7, 3, "minmax", "se_sp", "l1", 6.0147],
  [8, 5, "none", "tnnsc", "l0.5", 5.9118], [8, 5, "none", "accuracy", "l0.5", 5.8971], [8, 5, "none", "se_sp", "l0.5", 5.9853],
  [8, 5, "zscore", "tnnsc", "l1", 6.1471], [8, 5, "zscore", "accuracy", "l0.5", 6.1618], [8, 5, "zscore", "se_sp", "l1", 6.1765],
  [8, 5, "minmax", "tnnsc", "l2", 6.0588], [8, 5, "minmax", "accuracy", "l1", 6.0000], [8, 5, "minmax", "se_sp", "l1", 6.0147],
  [9, 7, "none", "tnnsc", "l1", 6.1618], [9, 7, "none", "accuracy", "l0.5", 5.8971], [9, 7, "none", "se_sp", "l1", 5.8971],
  [9, 7, "zscore", "tnnsc", "l1", 6.5147], [9, 7, "zscore", "accuracy", "l0.5", 6.3971], [9, 7, "zscore", "se_sp", "l0.5", 6.1176],
  [9, 7, "minmax", "tnnsc", "l2", 6.0588], [9, 7, "minmax", "accuracy", "l1", 6.0000], [9, 7, "minmax", "se_sp", "l1", 6.0147]
]');

CREATE VIEW claim_knn(id, value) AS
WITH grid AS MATERIALIZED (
  -- Ranks depend on the rivals, so the grid must have the eight norms and no other.
  SELECT task_id, ties FROM current_tasks CROSS JOIN stats_ranks USING (task_id)
  WHERE study = 'norms' AND stage = 'stats' AND k IN (3, 5, 7, 11) AND tasks = (SELECT sum(tasks) FROM datasets WHERE study = 'norms')
  GROUP BY ties HAVING count(*) = 36 * 8 AND sum(p IN (0.01, 0.1, 0.5, 1, 2, 4, 10, 9e999)) = 36 * 8
), ranks AS MATERIALIZED (
  SELECT *, mean_rank = max(mean_rank) OVER (PARTITION BY ties, k, indicator, scaling) AS top
  FROM grid JOIN stats_ranks USING (task_id, ties) WHERE k IN (3, 5, 7, 11)
), tests AS MATERIALIZED (
  SELECT ties, sum(tied_with_best AND p IN (0.5, 1, 2)) = 3 AS three, max(top AND p IN (0.5, 1, 2)) AS middle,
         sum(tied_with_best AND p IN (0.01, 10, 9e999)) AS extremes, max(p_value) AS p_value
  FROM ranks GROUP BY ties, k, indicator, scaling
), pairs AS MATERIALIZED (
  -- Of two scalings, minmax is stored first.
  SELECT * FROM grid JOIN stats_pairs USING (task_id, ties) WHERE ties = 'shared' AND k = 11
), scores AS MATERIALIZED (
  SELECT dataset, dataset NOT IN ('gisette', 'miniboone') AS small, scaling, task, ties, k, distance, n,
         tnnsc, accuracy, sensitivity + specificity AS se_sp
  FROM current_tasks CROSS JOIN knn_results USING (task_id)
  WHERE study = 'norms' AND stage = 'score' AND variant = '' AND (learn, votes) = ('none', 'equal') AND ties IN (SELECT ties FROM grid) AND k IN (3, 5, 7, 11)
), gaps AS MATERIALIZED (
  -- Tables 7 to 9 leave out the two large sets, so their ranks are taken anew.
  SELECT scaling, indicator, k, figure, avg(place) AS mean_rank FROM (
    SELECT f.*, 4.5 + sum(sign(round(CASE indicator WHEN 'tnnsc' THEN a.tnnsc - b.tnnsc WHEN 'accuracy' THEN a.accuracy - b.accuracy
                                                    ELSE a.se_sp - b.se_sp END, 12))) / 2.0 AS place
    FROM norms_published_ranks f JOIN scores a USING (k, scaling, distance) JOIN scores b USING (dataset, task, ties, k, scaling)
    WHERE ties = 'published' AND k < 11 AND a.small GROUP BY k, scaling, indicator, dataset, task
  ) GROUP BY k, scaling, indicator
), rates AS (
  SELECT 3 * n AS votes, tnnsc / (3 * n) AS rate, max(tnnsc) OVER (PARTITION BY dataset, task) / (3 * n) AS best
  FROM scores WHERE (ties, k, scaling, small) = ('published', 3, 'none', 1)
)
SELECT iif(ties = 'shared', 'three-tie-shared', 'three-tie'), sum(three) FROM tests GROUP BY ties
UNION ALL SELECT 'norms-differ', max(p_value) FROM tests WHERE ties = 'shared'
UNION ALL SELECT 'best-is-middle', sum(middle) FROM tests WHERE ties = 'shared'
UNION ALL SELECT 'extremes-lose', sum(extremes) FROM tests WHERE ties = 'shared'
UNION ALL SELECT 'l1-most-often', sum(wins * (p = 1)) - max(wins * (p <> 1)) FROM (SELECT p, sum(top) AS wins FROM ranks WHERE ties = 'shared' GROUP BY p)
UNION ALL SELECT 'half-equals-one', min(p_value) FROM pairs WHERE p = 0.5 AND other_p = 1
UNION ALL SELECT 'l1-beats-l2', sum(p_value < 0.05 AND wins > losses) FROM pairs WHERE p = 1 AND other_p = 2
UNION ALL SELECT 'scaling-idle', min(p_value) FROM pairs WHERE p = other_p AND p IN (0.5, 2)
UNION ALL SELECT 'l1-gains-minmax', sum(p_value < 0.05 AND wins > losses) FROM pairs WHERE (p, other_p, scaling) = (1, 1, 'minmax') AND indicator <> 'tnnsc'
UNION ALL SELECT 'l1-minmax-' || other_scaling, p_value FROM pairs WHERE (p, other_p, scaling, indicator) = (1, 1, 'minmax', 'accuracy')
UNION ALL SELECT 'contrast-idle', avg(picked) FROM (
  -- Beside a lone max(), a bare column comes from the row that has the maximum.
  SELECT max(rc), accuracy > best - 1e-12 AS picked
  FROM (SELECT *, max(accuracy) OVER (PARTITION BY dataset, task, scaling) AS best FROM scores WHERE ties = 'shared' AND k = 11)
  JOIN (SELECT dataset, scaling, distance, rc FROM current_tasks CROSS JOIN concentration_results USING (task_id) WHERE (study, stage) = ('norms', 'concentration') LIMIT -1)
  USING (dataset, scaling, distance) WHERE rc IS NOT NULL GROUP BY dataset, task, scaling)
UNION ALL SELECT 'ranks-' || scaling, round(max(abs(mean_rank - figure)), 4) FROM gaps WHERE scaling <> 'minmax' GROUP BY scaling
UNION ALL SELECT 'ranks-table6', round(max(abs(mean_rank - figure)), 4) FROM ranks JOIN norms_published_ranks USING (k, scaling, indicator, distance)
  WHERE (ties, k, scaling, tasks) = ('published', 11, 'zscore', 36)
UNION ALL SELECT 'tasks', sum(tasks) + 2 FROM datasets WHERE study = 'norms' AND dataset NOT IN ('gisette', 'miniboone')
UNION ALL SELECT 'copied-scores', sum(same) FROM (
  SELECT dataset, min(same) AS same FROM (
    SELECT dataset, min(tnnsc) = max(tnnsc) AS same FROM scores
    WHERE ties = 'published' AND k = 11 AND scaling <> 'minmax'
      AND dataset IN ('magic', 'musk1', 'musk2', 'planning-relax', 'qsar', 'sonar', 'spect', 'spectf', 'theorem', 'vertebral')
    GROUP BY dataset, task, distance) GROUP BY dataset)
UNION ALL SELECT 'nan-scores', accuracy FROM scores WHERE (dataset, scaling, ties, k, distance) = ('ionosphere', 'minmax', 'published', 11, 'l1')
UNION ALL SELECT 'repeated-block', max(spread) FROM (SELECT max(mean_rank) - min(mean_rank) AS spread FROM gaps WHERE scaling = 'minmax' GROUP BY indicator)
UNION ALL SELECT 'tie-rule', max(change) FROM (
  SELECT max(accuracy) - min(accuracy) AS change FROM scores GROUP BY dataset, task, scaling, k, distance HAVING count(*) = 2)
-- As printed, the level is about 1/56 whatever the set, and z must pass 2.1.
UNION ALL SELECT 'printed-level', sum(best - rate <= 2.1 * sqrt((best + rate) * (1 - (best + rate) / 2) / votes)) FROM rates;

CREATE VIEW claim_dimension(id, value) AS
WITH estimates AS MATERIALIZED (
  -- An estimate that is undefined here is as far from the paper's as 0 is.
  SELECT dataset, estimator, coalesce(ours.value, 0) AS value, p.value AS printed
  FROM dimensions ours JOIN (SELECT * FROM dimension_published LIMIT -1) p USING (dataset, estimator)
  WHERE study = 'norms' AND variant = '' AND dataset NOT IN ('gisette', 'miniboone')
), readings(id, sample, estimators, others) AS (VALUES
  ('kaiser-follows', 'all', 'pca-k', 'attributes'), ('sepd-follows', 'all', 'sepd', 'pca-cn'),
  ('two-groups', 'all', 'pca-cn sepd', 'attributes pca-k pca-bs'), ('two-groups-trimmed', 'trimmed', 'pca-cn sepd', 'attributes pca-k pca-bs'),
  ('slope pca-k', 'all', 'pca-k', 'attributes'), ('slope pca-bs', 'all', 'pca-bs', 'attributes'),
  ('slope sepd', 'all', 'sepd', 'pca-cn'), ('slope fracd', 'all', 'fracd', 'pca-cn')
)
SELECT 'pca-counts', sum(value = printed) FROM estimates WHERE estimator NOT IN ('sepd', 'fracd')
UNION ALL SELECT estimator, max(abs(value - printed)) FROM estimates WHERE estimator IN ('sepd', 'fracd') GROUP BY estimator
UNION ALL SELECT 'fewer-dimensions', sum(2 * a.value <= b.value) FROM estimates a JOIN estimates b USING (dataset) WHERE (a.estimator, b.estimator) = ('sepd', 'attributes')
UNION ALL SELECT id, max(iif(id GLOB 'slope *', slope, correlation)) FROM dimension_relations JOIN readings USING (sample)
  WHERE study = 'norms' AND instr(estimators, estimator) AND instr(others, other)
    AND other IN ('attributes', 'pca-k', 'pca-bs', 'pca-cn') GROUP BY id  -- so that no other pair is computed
UNION ALL SELECT 'copies ' || dataset, sum((c.pca_k = p.pca_k) + (c.pca_bs = p.pca_bs))
  FROM current_tasks CROSS JOIN dimension_copies c USING (task_id) JOIN dimension_published_copies p USING (dataset, copies)
  WHERE (study, stage, variant) = ('norms', 'spectrum', '') GROUP BY dataset;

CREATE VIEW claim_concentration(id, value) AS
WITH points AS MATERIALIZED (
  SELECT d, p, rc, cv FROM current_tasks CROSS JOIN concentration_results USING (task_id)
  WHERE study = 'concentration' AND variant = 'simulated' AND n = 10000
    AND p IN (0.01, 0.1, 0.5, 1, 2, 4, 10, 9e999) AND (d < 5 OR d % 5 = 0 AND d <= 200)
), curves AS MATERIALIZED (
  SELECT *, cv < lag(cv, 1, 9e999) OVER (PARTITION BY p ORDER BY d) AS fell FROM points WHERE (SELECT count(*) FROM points) = 44 * 8
), pairs AS MATERIALIZED (
  SELECT d, a.p, b.p AS higher_p, a.rc - b.rc AS rc_fall, a.cv - b.cv AS cv_fall FROM curves a JOIN curves b USING (d) WHERE d > 1 AND a.p < b.p
)
SELECT 'l1-contrast', iif(count(*) = 24, max(abs(share - published)), NULL) FROM concentration_table1
  WHERE study = 'concentration' AND published IS NOT NULL AND draws >= 1000
UNION ALL SELECT 'cv-200', cv FROM curves WHERE d = 200 AND p = 2
UNION ALL SELECT 'all-concentrate', sum(fell) FROM (SELECT min(fell) AS fell FROM curves GROUP BY p)
UNION ALL SELECT 'rc-ordered', avg(rc_fall > 0) FROM pairs
UNION ALL SELECT 'cv-ordered', avg(cv_fall > 0) FROM pairs
UNION ALL SELECT 'cv-linf-least', -cv_fall FROM pairs WHERE d = 200 AND p = 10
UNION ALL SELECT 'gap-decays', sum(cv_fall * (d = 200)) / sum(cv_fall * (d = 10)) FROM pairs WHERE p = 0.01 AND higher_p = 2;
