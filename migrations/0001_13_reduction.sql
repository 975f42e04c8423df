-- Dimension reduction, and the simulations of a model's dimension. A feature is a
-- column of the analysed matrix; features, components and rows count from 1.

-- One row for each reduction. A measure that its method lacks is NULL.
CREATE TABLE reduced (
  task_id     INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  method      TEXT NOT NULL,
  n           INTEGER NOT NULL,  -- rows
  d           INTEGER NOT NULL,  -- columns before
  dims        INTEGER NOT NULL,  -- columns after
  columns     TEXT NOT NULL,     -- their names
  target      TEXT,              -- what r2 or the pruning is about
  explained   REAL,              -- the kept components' share of the variance
  r2          REAL,              -- of the target on the kept columns; a mean over classes
  distance    TEXT,              -- what MDS measured, or 'given'
  m_star      INTEGER,           -- the dimension estimate of MDS
  mean_square REAL,              -- of dissimilarity less distance on the map
  stress1     REAL,              -- Kruskal's
  spearman    REAL,              -- between dissimilarities and distances on the map
  kendall     REAL,
  fit_rows    INTEGER,           -- the rows on which the last three were measured
  log10_unit  REAL               -- if set, the map is of dissimilarities / 10^log10_unit
);

-- The scree: variances of PCA, or the positive eigenvalues of classical MDS.
CREATE TABLE reduced_components (
  task_id    INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  component  INTEGER NOT NULL,
  eigenvalue REAL NOT NULL,
  share      REAL,  -- of the total variance
  r2         REAL,  -- of the target on this component alone
  PRIMARY KEY (task_id, component)
) WITHOUT ROWID;

CREATE TABLE reduced_loadings (
  task_id   INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  component INTEGER NOT NULL,
  feature   INTEGER NOT NULL,
  name      TEXT NOT NULL,
  weight    REAL NOT NULL,  -- the entry of the unit eigenvector
  loading   REAL,           -- weight times the root of the eigenvalue
  PRIMARY KEY (task_id, component, feature)
) WITHOUT ROWID;

CREATE TABLE reduced_groups (
  task_id        INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  feature_group  INTEGER NOT NULL,
  feature        INTEGER NOT NULL,
  name           TEXT NOT NULL,
  representative INTEGER NOT NULL,  -- 1 for the feature that stands for the group
  tie            REAL,              -- its loading or, in a cluster, its correlation with that feature
  variance       REAL,              -- of the group's central factor
  PRIMARY KEY (task_id, feature_group, feature)
) WITHOUT ROWID;

-- The dendrogram of the features. A part is a feature or, if negative, an earlier step.
CREATE TABLE reduced_merges (
  task_id    INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  step       INTEGER NOT NULL,
  left_part  INTEGER NOT NULL,
  right_part INTEGER NOT NULL,
  height     REAL NOT NULL,     -- the mean of 1 - |r| between the parts
  size       INTEGER NOT NULL,  -- features in both
  PRIMARY KEY (task_id, step)
) WITHOUT ROWID;

-- The path of a selection. backward removes a feature at each step; the others add one.
CREATE TABLE reduced_steps (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  step    INTEGER NOT NULL,
  feature INTEGER NOT NULL,
  name    TEXT NOT NULL,
  size    INTEGER NOT NULL,  -- features after the step
  r2      REAL NOT NULL,
  PRIMARY KEY (task_id, step)
) WITHOUT ROWID;

-- The values of Pareto pruning.
CREATE TABLE reduced_values (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  round   INTEGER NOT NULL,
  kind    TEXT NOT NULL,     -- 'feature', 'interval' or 'class'
  rank    INTEGER NOT NULL,  -- 1 is the most valuable
  name    TEXT NOT NULL,
  value   REAL NOT NULL,
  kept    INTEGER NOT NULL,  -- 1 if at or above the mean
  PRIMARY KEY (task_id, round, kind, rank)
) WITHOUT ROWID;

-- The degree of the polynomial in each single feature that gives the target.
CREATE TABLE reduced_degrees (
  task_id    INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  feature    INTEGER NOT NULL,
  name       TEXT NOT NULL,
  classical  INTEGER NOT NULL,  -- the first local minimum of RSS / (n - m - 1)
  consistent INTEGER NOT NULL,  -- the least n ln(RSS / n) + (m + 1) ln n
  r2         REAL,              -- at the consistent degree
  PRIMARY KEY (task_id, feature)
) WITHOUT ROWID;

-- The first two coordinates of PCA and MDS, for up to 5,000 evenly spaced rows.
CREATE TABLE reduced_points (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  row     INTEGER NOT NULL,
  name    TEXT,
  class   TEXT,
  x       REAL NOT NULL,
  y       REAL,
  PRIMARY KEY (task_id, row)
) WITHOUT ROWID;

-- How often each reading of m* gave each estimate, for normal points in m0
-- dimensions with noise on the points (model 1) or on the distances (model 2).
CREATE TABLE bend_counts (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  model    INTEGER NOT NULL,
  m0       INTEGER NOT NULL,
  reading  TEXT NOT NULL,  -- 'largest bend', 'smallest bend', 'stress' or 'stress from 2'
  estimate INTEGER NOT NULL,
  draws    INTEGER NOT NULL,
  PRIMARY KEY (task_id, reading, estimate)
) WITHOUT ROWID;

-- The two readings of alpha(m), as means over the draws.
CREATE TABLE bend_means (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  model   INTEGER NOT NULL,
  m0      INTEGER NOT NULL,
  m       INTEGER NOT NULL,
  alpha   REAL NOT NULL,  -- the classical eigenvalues after the first m, over n - 1
  stress  REAL NOT NULL,  -- the least mean square of dissimilarity less distance
  PRIMARY KEY (task_id, m)
) WITHOUT ROWID;

-- How often each estimator gave each degree, for a parabola at n noisy points.
CREATE TABLE degree_counts (
  task_id   INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  n         INTEGER NOT NULL,
  estimator TEXT NOT NULL,  -- 'classical' or 'consistent'
  degree    INTEGER NOT NULL,
  draws     INTEGER NOT NULL,
  share     REAL NOT NULL,
  -- The share as n grows. The classical estimate passes each degree from 2 with
  -- probability P(|Z| > 1) = 0.317, which gives the paper's geometric law.
  limit_share REAL NOT NULL,
  PRIMARY KEY (task_id, estimator, degree)
) WITHOUT ROWID;
