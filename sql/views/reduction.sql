-- variant is the method as it was asked for, such as pca or forward:3.
CREATE VIEW reductions AS
SELECT t.study, t.dataset, t.scaling, t.variant, r.* FROM current_tasks t CROSS JOIN reduced r USING (task_id) WHERE t.stage = 'reduce';

CREATE VIEW reduction_components AS
SELECT study, dataset, scaling, variant, method, distance, component, eigenvalue, share,
       sum(share) OVER (PARTITION BY study, dataset, variant, task_id ORDER BY component) AS cumulative_share,
       c.r2, component <= dims AS kept
FROM reductions JOIN reduced_components c USING (task_id);

CREATE VIEW reduction_loadings AS
SELECT study, dataset, scaling, variant, component, feature, name, weight, loading
FROM reductions JOIN reduced_loadings USING (task_id);

CREATE VIEW reduction_groups AS
SELECT study, dataset, scaling, variant, method, feature_group, feature, name, representative, tie, variance
FROM reductions JOIN reduced_groups USING (task_id);

CREATE VIEW reduction_merges AS
SELECT study, dataset, scaling, variant, method, step, left_part, right_part, height, size
FROM reductions JOIN reduced_merges USING (task_id);

CREATE VIEW reduction_steps AS
SELECT study, dataset, scaling, variant, method, step, iif(method = 'backward', 'remove', 'add') AS action, feature, name, size, s.r2
FROM reductions JOIN reduced_steps s USING (task_id);

-- cumulative_share against rank is the Pareto curve.
CREATE VIEW reduction_values AS
SELECT study, dataset, scaling, variant, round, kind, rank, name, value, kept,
       sum(value) OVER (ranking ORDER BY rank) / sum(value) OVER ranking AS cumulative_share
FROM reductions JOIN reduced_values USING (task_id)
WINDOW ranking AS (PARTITION BY study, dataset, variant, task_id, round, kind);

CREATE VIEW reduction_degrees AS
SELECT study, dataset, scaling, variant, feature, name, classical, consistent, g.r2
FROM reductions JOIN reduced_degrees g USING (task_id);

CREATE VIEW reduction_points AS
SELECT study, dataset, scaling, variant, method, distance, row, name, class, x, y
FROM reductions JOIN reduced_points USING (task_id);

CREATE VIEW mstar_estimates AS
SELECT study, model, m0, reading, estimate, draws FROM current_tasks CROSS JOIN bend_counts USING (task_id) WHERE stage = 'mstar';

CREATE VIEW degree_estimates AS
SELECT study, n, estimator, degree, draws, share, limit_share FROM current_tasks CROSS JOIN degree_counts USING (task_id) WHERE stage = 'degree';
