-- norms-published: our figures beside those printed in the norms paper
-- One row for each count of Table 5, best mean rank of Tables 6 to 9, and p-value
-- of Tables 10 and 11. Figures can agree only where `tasks` equals `paper_tasks`:
-- the paper speaks of 37 tasks, but Tables 7 to 9 cover 34 (no gisette or
-- miniboone) and the others 36. `note` names a fault in the paper's figure:
--   copied     it rests on unscaled scores of which 11 sets' are copies of z-scored ones
--   undefined  it rests on min-max scores of ionosphere and gisette from NaN distances
--   repeated   the same min-max block is printed in Tables 7, 8 and 9
--
-- :ties   the tie rule: published (default), which the paper used, or shared
-- :study  the study (default norms, or else the latest that has statistics)
WITH table5(indicator, scaling, measure, figures) AS (VALUES
  ('tnnsc', 'none', 'best', '[2, 11, 5, 10, 7, 1, 1, 1]'),
  ('tnnsc', 'none', 'near best', '[17, 26, 31, 31, 31, 30, 23, 22]'),
  ('tnnsc', 'none', 'worst', '[19, 0, 1, 0, 1, 3, 4, 8]'),
  ('tnnsc', 'none', 'near worst', '[34, 23, 17, 19, 21, 21, 25, 29]'),
  ('tnnsc', 'zscore', 'best', '[0, 5, 10, 11, 6, 2, 1, 1]'),
  ('tnnsc', 'zscore', 'near best', '[19, 26, 33, 32, 31, 30, 25, 24]'),
  ('tnnsc', 'zscore', 'worst', '[18, 2, 0, 0, 1, 2, 4, 10]'),
  ('tnnsc', 'zscore', 'near worst', '[35, 24, 20, 19, 20, 21, 25, 28]'),
  ('tnnsc', 'minmax', 'best', '[1, 5, 10, 13, 4, 6, 1, 3]'),
  ('tnnsc', 'minmax', 'near best', '[19, 26, 32, 31, 30, 29, 26, 26]'),
  ('tnnsc', 'minmax', 'worst', '[23, 4, 2, 2, 3, 3, 4, 7]'),
  ('tnnsc', 'minmax', 'near worst', '[36, 24, 22, 21, 22, 22, 26, 26]'),
  ('accuracy', 'none', 'best', '[3, 9, 9, 15, 6, 5, 1, 2]'),
  ('accuracy', 'none', 'near best', '[29, 31, 34, 35, 35, 35, 33, 30]'),
  ('accuracy', 'none', 'worst', '[13, 3, 1, 2, 4, 4, 9, 14]'),
  ('accuracy', 'none', 'near worst', '[35, 32, 28, 28, 29, 29, 30, 31]'),
  ('accuracy', 'zscore', 'best', '[2, 5, 12, 18, 7, 3, 1, 1]'),
  ('accuracy', 'zscore', 'near best', '[30, 31, 34, 34, 33, 31, 32, 30]'),
  ('accuracy', 'zscore', 'worst', '[13, 4, 0, 0, 2, 6, 7, 13]'),
  ('accuracy', 'zscore', 'near worst', '[35, 32, 29, 29, 30, 31, 33, 33]'),
  ('accuracy', 'minmax', 'best', '[2, 7, 15, 8, 8, 3, 3, 6]'),
  ('accuracy', 'minmax', 'near best', '[30, 31, 34, 33, 33, 32, 31, 32]'),
  ('accuracy', 'minmax', 'worst', '[18, 6, 3, 4, 5, 9, 8, 8]'),
  ('accuracy', 'minmax', 'near worst', '[36, 33, 31, 31, 31, 32, 33, 32]'),
  ('se_sp', 'none', 'best', '[4, 8, 7, 12, 7, 5, 1, 1]'),
  ('se_sp', 'none', 'worst', '[14, 2, 1, 1, 3, 5, 8, 12]'),
  ('se_sp', 'zscore', 'best', '[4, 7, 8, 15, 7, 2, 1, 0]'),
  ('se_sp', 'zscore', 'worst', '[13, 3, 0, 0, 2, 5, 4, 15]'),
  ('se_sp', 'minmax', 'best', '[5, 8, 13, 6, 9, 3, 4, 5]'),
  ('se_sp', 'minmax', 'worst', '[15, 4, 2, 3, 3, 7, 8, 13]')
), table10(scaling, indicator, figures) AS (VALUES
  ('none', 'tnnsc', '[0.6348, 0.3418, 0.0469]'),
  ('none', 'accuracy', '[0.9181, 0.0657, 0.0064]'),
  ('none', 'se_sp', '[0.8517, 0.0306, 0.0022]'),
  ('zscore', 'tnnsc', '[0.3098, 0.1275, 0.0014]'),
  ('zscore', 'accuracy', '[0.6680, 0.0202, 0.0017]'),
  ('zscore', 'se_sp', '[0.8793, 0.0064, 0.0011]'),
  ('minmax', 'tnnsc', '[0.7364, 0.0350, 0.0056]'),
  ('minmax', 'accuracy', '[0.1525, 0.0218, 0.2002]'),
  ('minmax', 'se_sp', '[0.1169, 0.0129, 0.3042]')
), table11(indicator, distance, figures) AS (VALUES
  ('tnnsc', 'l0.5', '[0.5732, 0.8382, 0.6151]'),
  ('tnnsc', 'l1', '[0.9199, 0.5283, 0.1792]'),
  ('tnnsc', 'l2', '[0.9039, 0.3832, 0.1418]'),
  ('accuracy', 'l0.5', '[0.8446, 0.5128, 0.3217]'),
  ('accuracy', 'l1', '[0.8788, 0.0126, 0.0091]'),
  ('accuracy', 'l2', '[0.5327, 0.3127, 0.3436]'),
  ('se_sp', 'l0.5', '[0.6165, 0.2628, 0.0644]'),
  ('se_sp', 'l1', '[0.5862, 0.0054, 0.0067]'),
  ('se_sp', 'l2', '[0.6292, 0.3341, 0.4780]')
), norms(key, distance) AS (
  VALUES (0, 'l0.01'), (1, 'l0.1'), (2, 'l0.5'), (3, 'l1'), (4, 'l2'), (5, 'l4'), (6, 'l10'), (7, 'linf')
), pairs(key, distance_a, distance_b, scaling_a, scaling_b) AS (
  VALUES (0, 'l0.5', 'l1', 'none', 'zscore'), (1, 'l0.5', 'l2', 'none', 'minmax'), (2, 'l1', 'l2', 'zscore', 'minmax')
), printed(paper_table, k, indicator, measure, key, scaling, other_scaling, distance, other_distance, published) AS (
  SELECT 5, 11, indicator, measure, key, scaling, scaling, distance, distance, value
  FROM table5, json_each(figures) JOIN norms USING (key)
  UNION ALL
  SELECT paper_table, k, indicator, 'mean rank', 0, scaling, scaling, distance, distance, figure FROM norms_published_ranks
  UNION ALL
  SELECT 10, 11, indicator, 'wilcoxon p', key, scaling, scaling, distance_a, distance_b, value
  FROM table10, json_each(figures) JOIN pairs USING (key)
  UNION ALL
  SELECT 11, 11, indicator, 'wilcoxon p', key, scaling_a, scaling_b, distance, distance, value
  FROM table11, json_each(figures) JOIN pairs USING (key)
), setting AS MATERIALIZED (
  SELECT study, ties, task_id FROM stats_studies JOIN current_tasks USING (study) JOIN stats_ranks USING (task_id)
  WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL) AND stage = 'stats' AND ties = coalesce(:ties, ties)
  ORDER BY ties = 'published' DESC LIMIT 1
), compared AS (
  SELECT printed.*, study, setting.ties, coalesce(w.tasks, r.tasks) AS tasks,
         CASE measure WHEN 'best' THEN best WHEN 'near best' THEN near_best WHEN 'worst' THEN worst
                      WHEN 'near worst' THEN near_worst WHEN 'mean rank' THEN mean_rank ELSE w.p_value END AS reproduced
  FROM setting CROSS JOIN printed
  LEFT JOIN stats_ranks r USING (task_id, ties, k, indicator, scaling, distance)
  LEFT JOIN stats_pairs w
    ON (w.task_id, w.ties, w.k, w.indicator, w.distance, w.other_distance, w.scaling, w.other_scaling) =
       (setting.task_id, setting.ties, printed.k, printed.indicator, printed.distance, printed.other_distance,
        min(printed.scaling, printed.other_scaling), max(printed.scaling, printed.other_scaling))
)
SELECT paper_table, k, indicator,
       scaling || iif(scaling = other_scaling, '', ' vs ' || other_scaling) AS scaling,
       distance || iif(distance = other_distance, '', ' vs ' || other_distance) AS distance,
       measure, published, reproduced, round(reproduced - published, 4) AS difference,
       tasks, iif(k = 11, 36, 34) AS paper_tasks,
       nullif(trim(iif(k = 11 AND scaling = 'none', 'copied ', '') || iif(k = 11 AND other_scaling = 'minmax', 'undefined ', '')
                   || iif(k < 11 AND scaling = 'minmax', 'repeated', '')), '') AS note,
       ties, study
FROM compared JOIN norms_blocks USING (scaling, indicator)
ORDER BY paper_table, indicator_order, iif(paper_table = 11, compared.distance, scaling_order), measure, key;
