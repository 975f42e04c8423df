-- the name of a run's study while the views show that run
-- Otherwise it is empty, since NULL would mean the latest study. A run of another
-- database may have the same number, but not the same start.
SELECT coalesce((SELECT study FROM current_runs JOIN runs USING (study) WHERE run = :id AND id = run AND started = :started), '');
