-- The p-value that classify prints. Where a standard method is ahead of LDCMF, it has
-- Bonferroni's correction for the number of those methods. Otherwise it is p_value.
ALTER TABLE split_tests ADD COLUMN adjusted_p REAL NOT NULL DEFAULT 1;
UPDATE split_tests AS t SET adjusted_p = iif(rival = 'control' OR gain >= 0, p_value, min(1, p_value * (
  SELECT count(*) FROM split_tests WHERE task_id = t.task_id AND tuning = t.tuning AND rival <> 'control')));
