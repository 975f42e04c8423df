-- A named distance, such as delta, is a transform and then a plain distance. It appears
-- under its name, with no p. Runs from format 1 have their intervals in tasks of their own.
CREATE VIEW knn_scores AS
SELECT c.study, c.dataset, s.task, c.scaling, s.ties, s.k,
       iif(c.alias = '', s.distance, c.alias) AS distance, iif(c.alias = '', s.p, NULL) AS p, s.n,
       s.tnnsc, s.accuracy, coalesce(s.ci_low, i.ci_low) AS ci_low, coalesce(s.ci_high, i.ci_high) AS ci_high, s.sensitivity, s.specificity,
       s.balanced_accuracy, s.macro_f1, s.tied_rows, c.variant, s.learn, s.votes, s.auc, s.balance
FROM current_tasks c
CROSS JOIN knn_results s ON s.task_id = c.task_id
LEFT JOIN run_tasks b ON b.run = c.run AND b.stage = 'bootstrap' AND b.name = c.name
LEFT JOIN knn_intervals i ON i.task_id = b.task_id AND i.task = s.task AND i.ties = s.ties AND i.k = s.k
WHERE c.stage = 'score';

CREATE VIEW regression_scores AS
SELECT c.study, c.dataset, s.task, c.scaling, s.learn, s.votes, s.k, s.distance, s.p, s.n, s.r2, s.mae, s.rmse, s.tied_rows, c.variant
FROM current_tasks c CROSS JOIN regression_results s ON s.task_id = c.task_id
WHERE c.stage = 'score';
