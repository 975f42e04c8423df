-- The name under which a task's distance is reported, such as delta for l1 on z-scores,
-- or '' if that is its own. Format 1 wrote it after the variant.
ALTER TABLE run_tasks ADD COLUMN alias TEXT NOT NULL DEFAULT '';
UPDATE run_tasks SET alias = substr(variant, instr(variant, ' as ') + 4), variant = substr(variant, 1, instr(variant, ' as ') - 1)
WHERE stage IN ('score', 'bootstrap') AND instr(variant, ' as ');
