-- The rank command: how each method fares in a user's table of scores.

CREATE TABLE rank_methods (
  task_id    INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  position   INTEGER NOT NULL,       -- from 1: by mean rank, then mean score, then name
  method     TEXT NOT NULL,
  datasets   INTEGER NOT NULL,       -- those with a score for every method
  alpha      REAL NOT NULL,          -- the level of the tests
  lower_is_better INTEGER NOT NULL,
  mean_score REAL NOT NULL,
  mean_rank  REAL NOT NULL,          -- higher is better, whichever way the scores run
  friedman_p REAL NOT NULL,
  critical_difference REAL NOT NULL, -- Nemenyi's
  tied_with_best INTEGER NOT NULL,   -- 1 for all where Friedman's test finds nothing
  wins       INTEGER,                -- data sets on which it beats the best method,
  losses     INTEGER,                -- and loses to it; these four are NULL for the best
  wilcoxon_p REAL,                   -- two-sided, against the best
  holm_p     REAL,                   -- the same, corrected for the number of other methods
  PRIMARY KEY (task_id, position)
) WITHOUT ROWID;
