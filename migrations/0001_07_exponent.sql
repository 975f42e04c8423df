-- The exponent paper's simulation. r_j is a point's Euclidean distance to its j-th
-- nearest neighbour, and z is r_j^q, scaled so that its mean for j = 10 is 10.

CREATE TABLE exponent_results (
  task_id INTEGER PRIMARY KEY NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  n       INTEGER NOT NULL,  -- points
  d       INTEGER NOT NULL,  -- coordinates
  q       REAL,              -- the distribution-mapping exponent
  note    TEXT               -- why it is NULL; the other tables then have no rows
);

-- Kolmogorov's distances from two laws.
CREATE TABLE exponent_orders (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  j       INTEGER NOT NULL,
  erlang  REAL NOT NULL,  -- of z from the Erlang law of order j and rate 1
  beta    REAL,           -- of (r_j / r_10)^q from Beta(j, 10 - j); NULL for j = 10
  PRIMARY KEY (task_id, j)
) WITHOUT ROWID;

-- Figure 1, at the fitted exponent and at 0.75 and 1.25 times it.
CREATE TABLE exponent_differences (
  task_id    INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  q          REAL NOT NULL,
  j          INTEGER NOT NULL,
  difference REAL NOT NULL,  -- the mean z of order j, less that of order j - 1
  PRIMARY KEY (task_id, q, j)
) WITHOUT ROWID;

-- Figure 2: the histogram of each order's z.
CREATE TABLE exponent_bins (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  j       INTEGER NOT NULL,
  z       REAL NOT NULL,  -- the middle of the bin
  width   REAL NOT NULL,
  count   INTEGER NOT NULL,
  PRIMARY KEY (task_id, j, z)
) WITHOUT ROWID;
