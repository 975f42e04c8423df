-- every study's current run, the latest first
-- Only a command's run has a dataset: it lacks the tasks by which a study gets its tables.
SELECT r.id, r.study, r.started, r.complete,
       coalesce((SELECT dataset FROM run_tasks WHERE run = r.id AND dataset <> '' AND variant = ''
                 AND NOT EXISTS (SELECT 1 FROM run_tasks WHERE run = r.id AND stage IN ('fetch', 'describe'))), '') AS dataset
FROM current_runs c JOIN runs r ON r.id = c.run ORDER BY r.id DESC;
