-- Statistics across tasks.

-- How each distance fares among those of its scaling.
CREATE TABLE stats_ranks (
  task_id   INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  ties      TEXT NOT NULL,
  k         INTEGER NOT NULL,
  indicator TEXT NOT NULL,     -- tnnsc, accuracy or se_sp
  scaling   TEXT NOT NULL,
  distance  TEXT NOT NULL,
  p         REAL,
  tasks     INTEGER NOT NULL,
  mean_rank REAL NOT NULL,     -- higher is better
  p_value   REAL,              -- Friedman's; NULL for a lone distance
  critical_difference REAL,    -- Nemenyi's, at 0.05; NULL for a lone distance
  tied_with_best INTEGER NOT NULL,
  best       INTEGER NOT NULL, -- tasks on which no distance scores higher
  worst      INTEGER NOT NULL,
  near_best  INTEGER,          -- tasks on which the z-test cannot tell it from the
  near_worst INTEGER,          -- best, or the worst; NULL for se_sp, which is no rate
  PRIMARY KEY (task_id, ties, k, indicator, scaling, distance)
) WITHOUT ROWID;

-- Wilcoxon's test of two settings that share a scaling or a distance. Each pair
-- is stored once: the smaller p first, or the scaling that is first by name.
CREATE TABLE stats_pairs (
  task_id   INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  ties      TEXT NOT NULL,
  k         INTEGER NOT NULL,
  indicator TEXT NOT NULL,
  scaling   TEXT NOT NULL,
  distance  TEXT NOT NULL,
  other_scaling  TEXT NOT NULL,
  other_distance TEXT NOT NULL,
  p         REAL,
  other_p   REAL,
  tasks     INTEGER NOT NULL,
  wins      INTEGER NOT NULL,  -- tasks on which the first scores higher
  losses    INTEGER NOT NULL,
  p_value   REAL NOT NULL,
  PRIMARY KEY (task_id, ties, k, indicator, scaling, distance, other_scaling, other_distance)
) WITHOUT ROWID;
