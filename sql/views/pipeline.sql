-- Runs and their tasks. Every view of results joins current_tasks.
--
-- A filter on a view with windows reaches its tables only if it holds no subquery,
-- and only if no GROUP BY lies above the windows. So such views use DISTINCT, and their
-- reports add `study = coalesce(:study, study)` to skip the studies not asked for.

-- Each study's latest complete run or, until it has one, its latest that ended.
-- It has no GROUP BY, so that SQLite merges it into a query and seeks the study.
CREATE VIEW current_runs AS
SELECT study, id AS run FROM runs r
WHERE id = (SELECT id FROM runs WHERE study = r.study AND ended IS NOT NULL ORDER BY complete DESC, id DESC LIMIT 1);

-- CROSS JOIN fixes the order of the loops: a study, then its tasks, then their rows.
-- NOT INDEXED keeps SQLite from building an index of every study's tasks. A view
-- that names its stage skips the study's other tasks.
CREATE VIEW current_tasks AS
SELECT r.study, r.run, t.task_id, t.stage, t.name, t.dataset, t.scaling, t.variant, t.alias
FROM current_runs r CROSS JOIN run_tasks t NOT INDEXED ON t.run = r.run;

CREATE VIEW stage_runs AS
SELECT t.run, r.study, t.stage, t.name, t.cached, t.seconds, t.reason
FROM run_tasks t JOIN runs r ON r.id = t.run;
