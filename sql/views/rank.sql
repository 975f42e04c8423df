CREATE VIEW method_ranks AS
SELECT t.study, t.run, t.dataset, m.position, m.method, m.mean_rank, m.friedman_p, m.critical_difference,
       m.tied_with_best, m.wilcoxon_p, m.holm_p, m.mean_score, m.wins, m.losses,
       m.datasets, m.alpha, m.lower_is_better
FROM current_tasks t CROSS JOIN rank_methods m USING (task_id) WHERE t.stage = 'rank';
