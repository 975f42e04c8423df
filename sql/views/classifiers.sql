-- is_default marks the study that reports show unasked: lorentzian, or else the latest.
CREATE VIEW classifier_sets AS
SELECT t.study, t.dataset, s.n, s.d, s.classes, s.train_rows, s.test_rows, s.pairs, s.splits, s.majority,
       t.study = (SELECT study FROM current_tasks CROSS JOIN split_designs USING (task_id) WHERE stage = 'classify'
                  ORDER BY study = 'lorentzian' DESC, run DESC LIMIT 1) AS is_default,
       t.task_id
FROM current_tasks t CROSS JOIN split_designs s USING (task_id) WHERE t.stage = 'classify';

CREATE VIEW classifier_scores AS
SELECT c.study, c.dataset, s.method, s.tuning, s.accuracy, s.sd, c.splits
FROM classifier_sets c JOIN split_scores s USING (task_id);

CREATE VIEW classifier_curves AS
SELECT c.study, c.dataset, s.method, s.tuning, s.k, s.accuracy, s.sd
FROM classifier_sets c JOIN split_curves s USING (task_id);

CREATE VIEW classifier_choices AS
SELECT c.study, c.dataset, s.method, s.tuning, s.split, s.a_tenths / 10.0 AS a, s.b_tenths / 10.0 AS b,
       1.0 * s.b_tenths / s.a_tenths AS ratio, s.k, 1.0 * s.correct / s.tested AS accuracy
FROM classifier_sets c JOIN split_choices s USING (task_id);

CREATE VIEW classifier_tests AS
SELECT c.study, c.dataset, s.tuning, s.rival, s.rival_tuning, s.gain, s.ci_low, s.ci_high, s.p_value, s.wins, s.losses, s.adjusted_p
FROM classifier_sets c JOIN split_tests s USING (task_id);

CREATE VIEW classifier_pairs AS
SELECT c.study, c.dataset, s.rank, s.first, s.second, s.share, s.score
FROM classifier_sets c JOIN split_pairs s USING (task_id);

-- The Lorentzian paper's Tables 1 to 4, and the figure that has each set's curves.
-- For seeds its text swaps the SVM's and kNN's accuracies; these are the table's.
CREATE VIEW lorentzian_paper AS
WITH printed (dataset, name, figure, d, n, train_rows, test_rows, all_pairs, best_k, a, b, bayes, svm, knn, ldcmf) AS (VALUES
  ('gesture', 'GESTURE',   2, 18, 448, 150, 298, 153, 20, 0.9, 1.8, 0.9329, 0.6745, 0.8221, 0.9664),
  ('seeds',   'SEEDS',     3,  7, 140,  46,  94,  21, 12, 2.0, 1.4, 0.9681, 0.9574, 0.9681, 0.9787),
  ('magic',   'TELESCOPE', 4, 10, 400, 134, 266,  45,  8, 1.9, 1.8, 0.5301, 0.5301, 0.6617, 0.6842),
  ('wine',    'WINE',      5, 13, 130,  44,  86,  78, 14, 0.9, 1.9, 0.8953, 0.9186, 0.9419, 0.9884),
  ('wpbc',    'WISCONSIN', 6, 33, 198,  66, 132, 528, 15, 2.0, 1.8, 0.7803, 0.6136, 0.7500, 0.8030))
SELECT * FROM printed;

-- The quartiles over splits of what tuning chose for LDCMF, by nearest rank.
CREATE VIEW lorentzian_choices AS
WITH placed AS (
  SELECT study, dataset, tuning, ratio, k,
         cume_dist() OVER (PARTITION BY study, dataset, tuning ORDER BY ratio) AS ratio_place,
         cume_dist() OVER (PARTITION BY study, dataset, tuning ORDER BY k) AS k_place
  FROM classifier_choices WHERE method = 'ldcmf')
SELECT DISTINCT study, dataset, tuning,
       min(iif(ratio_place >= 0.25, ratio, NULL)) OVER own AS ratio_q1, min(iif(ratio_place >= 0.5, ratio, NULL)) OVER own AS ratio_median,
       min(iif(ratio_place >= 0.75, ratio, NULL)) OVER own AS ratio_q3,
       min(iif(k_place >= 0.25, k, NULL)) OVER own AS k_q1, min(iif(k_place >= 0.5, k, NULL)) OVER own AS k_median,
       min(iif(k_place >= 0.75, k, NULL)) OVER own AS k_q3
FROM placed WINDOW own AS (PARTITION BY study, dataset, tuning);
