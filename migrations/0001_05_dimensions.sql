-- Intrinsic dimension. Every estimator drops constant columns and z-scores the rest.

CREATE TABLE dimension_estimates (
  task_id   INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  estimator TEXT NOT NULL,
  value     REAL,  -- NULL where the estimator is undefined on the data
  note      TEXT,  -- why it is, or a warning that the value is well above the number of columns
  PRIMARY KEY (task_id, estimator)
) WITHOUT ROWID;

CREATE TABLE dimension_shapes (
  task_id    INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  n          INTEGER NOT NULL,  -- rows
  d          INTEGER NOT NULL,  -- columns that vary
  next_stick REAL NOT NULL      -- the broken-stick share of the first component without variance, or else 0
);

CREATE TABLE dimension_distinct (
  task_id INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  n       INTEGER NOT NULL  -- rows left once copies are removed
);

-- The correlation matrix's eigenvalues, without those that are 0.
CREATE TABLE dimension_eigenvalues (
  task_id    INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  component  INTEGER NOT NULL,  -- from 1, largest first
  eigenvalue REAL NOT NULL,
  PRIMARY KEY (task_id, component)
) WITHOUT ROWID;

-- The counts that the table would give with more copies of every column.
CREATE TABLE dimension_copies (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  copies  INTEGER NOT NULL,
  pca_k   INTEGER NOT NULL,
  pca_bs  INTEGER NOT NULL,
  PRIMARY KEY (task_id, copies)
) WITHOUT ROWID;
