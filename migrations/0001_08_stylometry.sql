-- The feature bootstrap, and authorship attribution.

-- Leave-one-out scores of the nearest row's class, over random draws of the columns.
CREATE TABLE feature_bootstrap_results (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  task     INTEGER NOT NULL,  -- the label column, from 1
  share    REAL NOT NULL,     -- of the leading columns that each draw takes
  features INTEGER NOT NULL,  -- the number of leading columns
  distance TEXT NOT NULL,
  draws    INTEGER NOT NULL,
  macro_f1 REAL NOT NULL,     -- this and accuracy are means over the draws
  sd       REAL,              -- of macro F1 over the draws; NULL for one draw
  accuracy REAL NOT NULL,
  gain_sd  REAL,              -- of macro F1 less that of l1 in the same draw; NULL without l1
  PRIMARY KEY (task_id, task, share, features, distance)
) WITHOUT ROWID;

-- How sure the choice of a corpus's best setting is.
CREATE TABLE attribution_choices (
  task_id  INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  texts    INTEGER NOT NULL,  -- of known authors
  authors  INTEGER NOT NULL,
  settings INTEGER NOT NULL,  -- how many were tried
  tied     INTEGER NOT NULL,  -- how many have the best accuracy
  accuracy REAL NOT NULL,
  corrected_accuracy REAL NOT NULL,  -- the best accuracy, less the luck that helped it win
  usual_features  INTEGER NOT NULL,  -- the usual setting is delta on 100 features, or on all if fewer
  usual_accuracy  REAL NOT NULL,
  usual_p         REAL NOT NULL,     -- that the best beats it; both p-values allow for selection
  chance_p        REAL NOT NULL      -- that it beats the best under shuffled authors
);

CREATE TABLE attribution_ranks (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  rank     INTEGER NOT NULL,  -- from 1, by accuracy
  distance TEXT NOT NULL,
  asked    INTEGER NOT NULL,  -- the count of features that is the variant in knn_scores
  features INTEGER NOT NULL,  -- the count used, which is less where the corpus has fewer
  PRIMARY KEY (task_id, rank)
) WITHOUT ROWID;

-- The candidate authors of each unknown text, under the best setting.
CREATE TABLE attribution_claims (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  number   INTEGER NOT NULL,  -- of the unknown text, from 1
  text     TEXT NOT NULL,
  rank     INTEGER NOT NULL,  -- from 1, by distance
  author   TEXT NOT NULL,
  distance REAL NOT NULL,     -- to the author's nearest text
  share    REAL NOT NULL,     -- of the draws of half the features that chose the author
  outside  INTEGER,           -- 1 if no author is within reach or, under a cosine, within that of delta; or if foreign
  reach    REAL,              -- how far known texts lie from their own authors; NULL if too few share one
  is_foreign INTEGER NOT NULL,  -- 1 if the text has few of the known texts' commonest features
  PRIMARY KEY (task_id, number, rank)
) WITHOUT ROWID;

-- The table of distances under the best setting, for up to 300 texts.
CREATE TABLE attribution_texts (
  task_id INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  number  INTEGER NOT NULL,  -- from 1
  text    TEXT NOT NULL,
  author  TEXT,              -- NULL for an unknown text
  PRIMARY KEY (task_id, number)
) WITHOUT ROWID;

CREATE TABLE attribution_pairs (
  task_id  INTEGER NOT NULL REFERENCES tasks(id) ON DELETE CASCADE,
  a        INTEGER NOT NULL,  -- two numbers of attribution_texts, with a < b
  b        INTEGER NOT NULL,
  distance REAL NOT NULL,
  PRIMARY KEY (task_id, a, b)
) WITHOUT ROWID;
