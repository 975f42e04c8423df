-- A real set has one row for each scaling and distance. The simulated set,
-- `uniform`, has the variant `simulated`, a row for each d, and no hubness.
CREATE VIEW concentration AS
SELECT c.study, c.dataset, r.d, r.distance, r.p, r.rc, r.cv, c.scaling, h.skewness AS hubness, r.n,
       coalesce(r.note || '; ' || h.note, r.note, h.note) AS note, c.variant
FROM current_tasks c
CROSS JOIN concentration_results r ON r.task_id = c.task_id
LEFT JOIN run_tasks t ON t.run = c.run AND t.stage = 'hubness' AND t.name = c.name
LEFT JOIN hubness_results h ON h.task_id = t.task_id
WHERE c.stage = 'concentration';

-- Each task's accuracy beside the concentration of its data set.
CREATE VIEW concentration_accuracy AS
SELECT t.study, t.run, t.dataset, s.task, t.scaling, s.distance, s.p, c.rc, c.cv, h.skewness AS hubness, s.accuracy, s.k, s.ties,
       coalesce(c.note || '; ' || h.note, c.note, h.note) AS note
FROM current_tasks t CROSS JOIN concentration_results c USING (task_id)
LEFT JOIN run_tasks ht ON (ht.run, ht.stage, ht.name) = (t.run, 'hubness', t.name)
LEFT JOIN hubness_results h ON h.task_id = ht.task_id
CROSS JOIN run_tasks st ON (st.run, st.stage, st.name) = (t.run, 'score', t.name)
CROSS JOIN knn_results s ON s.task_id = st.task_id AND s.votes = 'equal'
WHERE t.stage = 'concentration';

-- `published` is the norms paper's share, and `aggarwal` the one that it quotes
-- from Aggarwal, Hinneburg and Keim (2001).
CREATE VIEW concentration_table1 AS
WITH paper(d, aggarwal, of_10, of_20, of_100) AS (VALUES
  (1, 0.0, 0.0, 0.0, 0.0), (2, 0.850, 0.850, 0.960, 1.0), (3, 0.887, 0.930, 0.996, 1.0), (4, 0.913, 0.973, 0.996, 1.0),
  (10, 0.956, 0.994, 1.0, 1.0), (15, 0.961, 1.0, 1.0, 1.0), (20, 0.971, 0.999, 1.0, 1.0), (100, 0.982, 1.0, 1.0, 1.0)
)
SELECT c.study, r.points, r.d, 1.0 * r.l1_wins / r.draws AS share,
       CASE r.points WHEN 10 THEN of_10 WHEN 20 THEN of_20 WHEN 100 THEN of_100 END AS published,
       iif(r.points = 10, aggarwal, NULL) AS aggarwal, r.draws
FROM current_tasks c CROSS JOIN contest_results r ON r.task_id = c.task_id LEFT JOIN paper ON paper.d = r.d
WHERE c.stage = 'contest';

-- The studies that ran these simulations, and the one that reports show by default.
CREATE VIEW concentration_studies AS
SELECT study, row_number() OVER (ORDER BY study = 'concentration' DESC, run DESC) = 1 AS is_default
FROM current_tasks WHERE stage = 'planes';
