CREATE VIEW friedman AS
SELECT t.study, s.scaling, s.ties, s.k, s.indicator, s.tasks, s.distance, s.p,
       s.mean_rank, s.p_value, s.critical_difference, s.tied_with_best
FROM current_tasks t CROSS JOIN stats_ranks s USING (task_id) WHERE t.stage = 'stats';

-- friedman covers the unreduced sets. This has the same after each reduction.
CREATE VIEW reduced_friedman AS
SELECT t.study, t.variant, s.scaling, s.ties, s.k, s.indicator, s.tasks, s.distance, s.p,
       s.mean_rank, s.p_value, s.critical_difference, s.tied_with_best
FROM current_tasks t CROSS JOIN stats_ranks s USING (task_id) WHERE t.stage = 'reduced-stats';

CREATE VIEW frequencies AS
SELECT t.study, s.scaling, s.ties, s.k, s.indicator, s.tasks, s.distance, s.p,
       s.best, s.near_best, s.worst, s.near_worst
FROM current_tasks t CROSS JOIN stats_ranks s USING (task_id) WHERE t.stage = 'stats';

-- Every pair in both orders, so that a query need not know which is stored.
CREATE VIEW wilcoxon AS
SELECT t.study, s.ties, s.k, s.indicator, s.tasks, s.scaling, s.distance, s.p,
       s.other_scaling, s.other_distance, s.other_p, s.wins, s.losses, s.p_value
FROM current_tasks t CROSS JOIN stats_pairs s USING (task_id) WHERE t.stage = 'stats'
UNION ALL
SELECT t.study, s.ties, s.k, s.indicator, s.tasks, s.other_scaling, s.other_distance, s.other_p,
       s.scaling, s.distance, s.p, s.losses, s.wins, s.p_value
FROM current_tasks t CROSS JOIN stats_pairs s USING (task_id) WHERE t.stage = 'stats';

-- The studies that have statistics. A report that is given no study takes the
-- one whose is_default is 1: norms, or else the latest. default_ties is shared
-- unless the study lacks that rule.
CREATE VIEW stats_studies AS
SELECT study, row_number() OVER (ORDER BY study = 'norms' DESC, run DESC) = 1 AS is_default,
       (SELECT max(ties) FROM stats_ranks s WHERE s.task_id = t.task_id) AS default_ties
FROM current_tasks t
WHERE stage = 'stats' AND EXISTS (SELECT 1 FROM stats_ranks s WHERE s.task_id = t.task_id);

-- The order of the paper's blocks.
CREATE VIEW norms_blocks AS
WITH scalings(scaling, scaling_order) AS (VALUES ('none', 1), ('zscore', 2), ('minmax', 3)),
     indicators(indicator, indicator_order) AS (VALUES ('tnnsc', 1), ('accuracy', 2), ('se_sp', 3))
SELECT * FROM scalings, indicators;

-- Tables 5 to 9 and A1 to A3 of the norms paper, with a column for each of its
-- eight norms. Any other distance is listed in `others`. Lines 1 to 4 are the
-- frequencies, and line 5 marks with X what Nemenyi's test ties with the best.
CREATE VIEW norms_grid AS
WITH lines(line, measure) AS (
  VALUES (1, 'best'), (2, 'near best'), (3, 'worst'), (4, 'near worst'), (5, 'tied with best')
), cells AS NOT MATERIALIZED (
  SELECT *, CASE line WHEN 1 THEN best WHEN 2 THEN near_best WHEN 3 THEN worst WHEN 4 THEN near_worst
                      ELSE iif(tied_with_best, 'X', '-') END AS cell
  FROM stats_ranks CROSS JOIN lines
)
SELECT study, ties, k, indicator, scaling, line, measure, tasks, p_value, max(mean_rank) AS best_rank,
       max(iif(p = 0.01, cell, NULL)) AS "l0.01", max(iif(p = 0.1, cell, NULL)) AS "l0.1",
       max(iif(p = 0.5, cell, NULL)) AS "l0.5", max(iif(p = 1, cell, NULL)) AS l1,
       max(iif(p = 2, cell, NULL)) AS l2, max(iif(p = 4, cell, NULL)) AS l4,
       max(iif(p = 10, cell, NULL)) AS l10, max(iif(p = 9e999, cell, NULL)) AS linf,
       (SELECT group_concat(distance || ': ' || cell, ', ') FROM (
          SELECT distance, cell FROM cells o
          WHERE (o.task_id, o.ties, o.k, o.indicator, o.scaling, o.line) = (c.task_id, c.ties, c.k, c.indicator, c.scaling, c.line)
            AND coalesce(p, 0) NOT IN (0.01, 0.1, 0.5, 1, 2, 4, 10, 9e999)
          ORDER BY p NULLS LAST, distance)) AS others
FROM (SELECT study, task_id FROM current_tasks WHERE stage = 'stats') JOIN cells c USING (task_id)
WHERE cell IS NOT NULL GROUP BY study, ties, k, indicator, scaling, line;

-- The layout of Tables 5 and A1 to A3.
CREATE VIEW norms_frequency_table AS
SELECT *, 100 * indicator_order + 10 * scaling_order + line AS position
FROM norms_grid JOIN stats_studies USING (study) LEFT JOIN norms_blocks USING (scaling, indicator)
WHERE line < 5;

-- The layout of Tables 6 to 9. `best` names every distance with the best rank.
CREATE VIEW norms_friedman_table AS
SELECT *, 10 * scaling_order + indicator_order AS position,
       (SELECT group_concat(distance, ' ') FROM (
          SELECT distance FROM friedman f
          WHERE (f.study, f.ties, f.k, f.indicator, f.scaling, f.mean_rank) = (g.study, g.ties, g.k, g.indicator, g.scaling, g.best_rank)
          ORDER BY p NULLS LAST, distance)) AS best
FROM norms_grid g JOIN stats_studies USING (study) LEFT JOIN norms_blocks USING (scaling, indicator)
WHERE line = 5;
