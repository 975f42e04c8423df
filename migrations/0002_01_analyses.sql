-- Runs with one name are one study only if they also have one scope: the folder, label,
-- grouping or piped input that the name leaves out. `study` is the name for the scope
-- that last completed a run, and "name (scope)" for the others.
ALTER TABLE runs ADD COLUMN name  TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN scope TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_name ON runs (name);

-- The runs of format 1 get their scopes from their command lines. Nothing says whether
-- two of them read the same bytes from a pipe, so each is kept apart.
WITH words AS (
  SELECT r.id, r.study, w.value AS word, lead(w.value) OVER (PARTITION BY r.id ORDER BY w.key) AS next
  FROM runs r, json_each(r.call, '$.arguments') w),
options AS (
  SELECT words.id, flag.value || ' ' || iif(word = flag.value, next, substr(word, length(flag.value) + 2)) AS option
  FROM words JOIN json_each(iif(study GLOB 'rank *', '["--dataset", "--method", "--score", "--sheet"]',
    '["--group", "--label", "--predict", "--query", "--sheet", "--target", "--unknown"]')) flag
    ON word = flag.value OR word GLOB flag.value || '=*'),
inputs AS (
  SELECT id, 'in ' || coalesce(call ->> 'folder', '.') || '/' AS folder,
    iif(substr(study, 1, instr(study, ' ') - 1) IN ('attribute', 'classify', 'compare', 'dim', 'neighbors', 'rank', 'reduce'),
      substr(study, instr(study, ' ') + 1), NULL) AS file,
    (SELECT word FROM words WHERE id = runs.id AND word LIKE '%.toml') AS study_file
  FROM runs)
UPDATE runs SET name = study, scope = concat_ws(', ',
  CASE WHEN file IN ('stdin', '/dev/stdin') OR file GLOB '/dev/fd/*' OR file GLOB '/proc/self/fd/*' THEN 'run ' || runs.id
       WHEN coalesce(file, study_file) IS NULL THEN 'built in'
       WHEN coalesce(file, study_file) GLOB '/*' THEN 'in /'
       ELSE folder END,
  iif(file IS NULL, study_file, NULL),
  (SELECT group_concat(option, ', ' ORDER BY option) FROM options WHERE id = runs.id))
FROM inputs WHERE inputs.id = runs.id;

UPDATE runs SET study = name || ' (' || scope || ')'
WHERE scope <> (SELECT scope FROM runs r WHERE r.name = runs.name ORDER BY complete DESC, ended IS NULL, id DESC LIMIT 1);
