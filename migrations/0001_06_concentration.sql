-- How alike the distances within a set are: on real sets, and in the norms
-- paper's simulations.

CREATE TABLE concentration_results (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  d        INTEGER NOT NULL,  -- the number of columns measured
  distance TEXT NOT NULL,
  p        REAL,              -- NULL outside the l_p family
  n        INTEGER NOT NULL,  -- the number of rows measured, all pairs of them
  rc       REAL,              -- relative contrast: (max - min) / min
  cv       REAL,              -- standard deviation over mean
  note     TEXT,              -- why rc or cv is NULL
  PRIMARY KEY (task_id, d)
) WITHOUT ROWID;

CREATE TABLE hubness_results (
  task_id  INTEGER PRIMARY KEY NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  distance TEXT NOT NULL,
  skewness REAL,  -- of how often each row is among the others' 11 nearest
  note     TEXT   -- why it is NULL
);

-- Table 1: in how many small random sets l1 has more contrast than l2.
CREATE TABLE contest_results (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  d       INTEGER NOT NULL,
  points  INTEGER NOT NULL,  -- in each set
  draws   INTEGER NOT NULL,  -- the number of sets
  l1_wins INTEGER NOT NULL,
  PRIMARY KEY (task_id, d)
) WITHOUT ROWID;

-- Figure 2: small sets in the unit square. Planes and points count from 1.
CREATE TABLE plane_points (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  plane   INTEGER NOT NULL,
  point   INTEGER NOT NULL,
  x       REAL NOT NULL,
  y       REAL NOT NULL,
  PRIMARY KEY (task_id, plane, point)
) WITHOUT ROWID;

-- The points of each plane's nearest and farthest pair, and their contrast.
CREATE TABLE plane_pairs (
  task_id    INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  plane      INTEGER NOT NULL,
  distance   TEXT NOT NULL,
  p          REAL,
  rc         REAL,
  nearest_a  INTEGER NOT NULL,
  nearest_b  INTEGER NOT NULL,
  farthest_a INTEGER NOT NULL,
  farthest_b INTEGER NOT NULL,
  PRIMARY KEY (task_id, plane, distance)
) WITHOUT ROWID;
