-- Runs, tasks and their outputs. Every result table of a later migration has
--   task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE
-- and a key or index that starts with it.

CREATE TABLE runs (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  study   TEXT NOT NULL,
  version TEXT NOT NULL,    -- of the program
  seed    INTEGER NOT NULL,
  call    TEXT NOT NULL,    -- JSON: the arguments, and the folder as seen from the database's
  started TEXT NOT NULL,    -- UTC, ISO 8601
  ended   TEXT,             -- NULL while it runs, and if it was killed
  complete INTEGER NOT NULL DEFAULT 0  -- 1 if every task is done
);
CREATE INDEX runs_by_study ON runs (study, complete, id);

-- A row here means that the task is done: its outputs and result rows are
-- written in the same transaction.
CREATE TABLE tasks (
  id       INTEGER PRIMARY KEY,
  key      TEXT NOT NULL UNIQUE,  -- SHA-256 of the manifest
  stage    TEXT NOT NULL,
  manifest TEXT NOT NULL,         -- JSON: code, parameters and inputs
  run      INTEGER NOT NULL,      -- that computed it; gc may have dropped that run
  subtask  INTEGER NOT NULL DEFAULT 0,  -- 1 for a shard whose parent is not done
  notes    TEXT NOT NULL DEFAULT ''     -- one to a line
);

CREATE TABLE outputs (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  port    TEXT NOT NULL,
  digest  TEXT NOT NULL,  -- SHA-256 of the bytes
  size    INTEGER NOT NULL,
  derived INTEGER NOT NULL DEFAULT 0,  -- 1 if it has no blob, and is computed when needed; digest is then of the key and port
  modified INTEGER NOT NULL DEFAULT 0, -- the time of a blob's file when it was last known whole, in Unix nanoseconds
  missing TEXT,           -- 'lost' if verify found its blob damaged; 'omitted' in a copy made without blobs
  PRIMARY KEY (task_id, port)
) WITHOUT ROWID;
CREATE INDEX outputs_by_digest ON outputs (digest);

-- Outputs up to 256 KiB. Larger ones are files beside the database.
CREATE TABLE blobs (
  digest TEXT PRIMARY KEY,
  data   BLOB NOT NULL
);

-- What a run called each task. Names live here and never in result rows, since
-- two nodes with equal inputs share one task.
CREATE TABLE run_tasks (
  run     INTEGER NOT NULL REFERENCES runs(id) ON DELETE CASCADE,
  stage   TEXT NOT NULL,
  name    TEXT NOT NULL,
  task_id INTEGER NOT NULL REFERENCES tasks(id),
  dataset TEXT NOT NULL DEFAULT '',
  scaling TEXT NOT NULL DEFAULT '',
  variant TEXT NOT NULL DEFAULT '',  -- such as a reduction or a feature count
  cached  INTEGER NOT NULL DEFAULT 0,
  seconds REAL NOT NULL DEFAULT 0,
  reason  TEXT,                      -- why it ran; NULL if cached
  PRIMARY KEY (run, stage, name)
) WITHOUT ROWID;
CREATE INDEX run_tasks_by_task ON run_tasks (task_id, run);
