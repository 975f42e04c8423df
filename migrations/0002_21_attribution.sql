-- What the answer of attribute needs, so that it is built from rows alone.

CREATE TABLE corpora (
  task_id INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  counted TEXT NOT NULL,    -- such as words, or character 3-grams
  slice   INTEGER NOT NULL  -- the words in a slice, or 0 for whole texts
);
INSERT INTO corpora
SELECT id, CASE WHEN characters THEN printf('character %d-grams', n) WHEN n > 1 THEN printf('word %d-grams', n) ELSE 'words' END, slice
FROM (SELECT id, json_extract(manifest, '$.parameters.Features.Characters') AS characters,
             json_extract(manifest, '$.parameters.Features.N') AS n, json_extract(manifest, '$.parameters.Slice') AS slice
      FROM tasks WHERE stage = 'corpus');

-- 1 if the text lies farther from every candidate than any known text from its own
-- author, yet within reach. It is NULL where format 1 does not tell.
ALTER TABLE attribution_claims ADD COLUMN marginal INTEGER;
