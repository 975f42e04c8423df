CREATE VIEW datasets AS
SELECT t.study, t.dataset, f.n, f.d, f.tasks, f.title, f.credit, f.licence, f.digest, f.verified
FROM current_tasks t CROSS JOIN fetched f USING (task_id) WHERE t.stage = 'fetch';
