-- Copies a scratch database to the file `example`, which keeps every result row and
-- opens in a folder that cannot be written.
--
-- Without their outputs, tasks are computed again whenever a run needs one. A
-- manifest only explains such a rerun, since tasks are found by key; those of the
-- stages that run for every distance would be a third of the file. A run's call
-- names folders of the machine that made it.
DELETE FROM blobs;
UPDATE outputs SET missing = 'omitted' WHERE NOT derived;
UPDATE runs SET call = '{}';
UPDATE tasks SET manifest = '{}' WHERE stage IN (SELECT stage FROM tasks GROUP BY stage HAVING count(*) > 100);
VACUUM INTO 'example';
