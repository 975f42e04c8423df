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

-- One row for each set: cube-D, torus-D or sierpinski. `dimension` is its true
-- dimension and `published` the paper's exponent, for 32,000 points. `position`
-- orders a study's sets, and `is_default` marks the study that reports show.
CREATE VIEW exponents AS
WITH paper(dataset, q) AS (VALUES ('cube-1', 1.0), ('cube-5', 4.8), ('cube-10', 9.0), ('cube-20', 15.6), ('cube-40', 28.0))
SELECT c.study, c.dataset, r.n, r.d, iif(c.dataset = 'sierpinski', 1.584962500721156, 1.0 * r.d) AS dimension,
       r.q, iif(r.n = 32000, paper.q, NULL) AS published, r.note, c.task_id,
       row_number() OVER (PARTITION BY c.study ORDER BY c.dataset = 'sierpinski', c.dataset LIKE 'torus%', r.d) AS position,
       c.study = (SELECT study FROM current_tasks WHERE stage = 'exponent' ORDER BY study = 'exponent' DESC, run DESC LIMIT 1) AS is_default
FROM current_tasks c CROSS JOIN exponent_results r ON r.task_id = c.task_id LEFT JOIN paper ON paper.dataset = c.dataset
WHERE c.stage = 'exponent';
