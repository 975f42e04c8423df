-- dimension-best-p: does the best p, or its gain over p = 2, depend on a dimension?
-- Spearman's correlation across data sets, with Bonett and Wright's 95% interval,
-- which needs four sets. If high dimension called for a small p, `best p` would
-- correlate negatively and `gain` positively. The best of several norms gains more
-- by luck on a small set, so `rows` stands beside the estimators as a control.
-- `significant` is 1 where the correlation passes a test at 0.05 with Bonferroni's
-- correction for the 22 lines. dimension-best-p-points has the data.
--
-- :scaling  the scaling (default zscore, which the estimators use)
-- :k        the number of neighbours (default 11)
-- :ties     the tie rule: shared (default), or published
-- :study    the study (default norms, or else the latest; a single file's comes last)
WITH best AS MATERIALIZED (
  SELECT * FROM dimension_best_p
  WHERE study = coalesce(:study, study)
    AND study = coalesce(:study, (SELECT study FROM dimension_sets WHERE is_default))
    AND scaling = coalesce(:scaling, 'zscore') AND k = coalesce(:k, 11) AND ties = coalesce(:ties, 'shared')
), measures AS (
  SELECT study, dataset, position, estimator, value FROM dimensions JOIN dimension_estimators USING (estimator) WHERE variant = ''
  UNION ALL
  SELECT study, dataset, 11, 'rows', n FROM dimension_sets WHERE variant = ''
), points AS (
  SELECT *, iif(outcome = 'gain', gain, p_rank) AS y
  FROM best JOIN measures USING (study, dataset), (SELECT 'best p' AS outcome UNION ALL SELECT 'gain')
  WHERE value IS NOT NULL AND y IS NOT NULL
), ranked AS (
  -- The points below less those above is twice a centred mid-rank.
  SELECT *, rank() OVER (line ORDER BY value) - rank() OVER (line ORDER BY value DESC) AS dx,
         rank() OVER (line ORDER BY y) - rank() OVER (line ORDER BY y DESC) AS dy
  FROM points WINDOW line AS (PARTITION BY outcome, estimator)
), correlations AS (
  SELECT outcome, position, estimator, count(*) AS sets, scaling, k, ties, study,
         sum(dx * dy) / sqrt(1.0 * sum(dx * dx) * sum(dy * dy)) AS spearman
  FROM ranked GROUP BY outcome, estimator
), transformed AS (
  -- A perfect correlation has no such interval.
  SELECT *, iif(abs(spearman) < 1, atanh(spearman), NULL) AS z, sqrt((1 + spearman * spearman / 2) / (sets - 3)) AS error
  FROM correlations
)
SELECT outcome, estimator, spearman, tanh(z - 1.959964 * error) AS ci_low, tanh(z + 1.959964 * error) AS ci_high,
       abs(z) > 3.052065 * error AS significant, sets, scaling, k, ties, study
FROM transformed ORDER BY outcome, position;
