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

CREATE VIEW feature_bootstrap AS
SELECT c.study, c.dataset, b.features, b.share, b.distance,
       CASE WHEN b.distance = 'linf' THEN 9e999 WHEN b.distance GLOB 'l*' THEN CAST(substr(b.distance, 2) AS REAL) END AS p,
       b.draws, b.macro_f1, b.sd, b.accuracy,
       b.macro_f1 - (
         SELECT l1.macro_f1 FROM feature_bootstrap_results l1
         WHERE (l1.task_id, l1.task, l1.share, l1.features, l1.distance) = (b.task_id, b.task, b.share, b.features, 'l1')
       ) AS gain,  -- over l1
       b.gain_sd, b.task, c.scaling
FROM current_tasks c CROSS JOIN feature_bootstrap_results b ON b.task_id = c.task_id WHERE c.stage = 'feature_bootstrap';

-- The study that the stylometry reports show unless told another.
CREATE VIEW stylometry_default AS
SELECT study FROM current_tasks WHERE stage = 'feature_bootstrap' ORDER BY study = 'stylometry' DESC, run DESC LIMIT 1;

-- The best point of each curve. Of several, it is the one nearest to p = 1.
CREATE VIEW feature_bootstrap_best AS
SELECT * FROM (
  SELECT *, row_number() OVER (curve ORDER BY round(macro_f1, 12) DESC, abs(p - 1) NULLS LAST, distance) AS place,
         count(*) OVER (curve ORDER BY round(macro_f1, 12) DESC) AS tied  -- distances with this score
  FROM feature_bootstrap WINDOW curve AS (PARTITION BY study, dataset, task, scaling, share, features)
) WHERE place = 1;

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

-- The rows of knn_scores that attribute made, with their features and rank.
CREATE VIEW attribution_scores AS
SELECT s.study, s.dataset, s.task, s.scaling, s.ties, s.k, s.distance, s.p, s.n, s.tnnsc, s.accuracy, s.ci_low, s.ci_high,
       s.sensitivity, s.specificity, s.balanced_accuracy, s.macro_f1, s.tied_rows, r.features, r.rank
FROM current_tasks c
CROSS JOIN attribution_ranks r ON r.task_id = c.task_id
JOIN knn_scores s ON s.study = c.study AND s.distance = r.distance AND s.variant = CAST(r.asked AS TEXT);

-- distance and features are those of the best setting.
CREATE VIEW attribution_verdicts AS
SELECT c.study, c.dataset, r.distance, r.features, v.texts, v.authors, v.settings, v.tied, v.accuracy, v.corrected_accuracy,
       v.usual_features, v.usual_accuracy, v.usual_p, v.chance_p
FROM current_tasks c
CROSS JOIN attribution_choices v ON v.task_id = c.task_id
JOIN attribution_ranks r ON r.task_id = c.task_id AND r.rank = 1;

CREATE VIEW attributions AS
SELECT c.study, c.dataset, a.number, a.text, a.rank, a.author, a.distance, a.share, a.outside, a.reach, a.is_foreign
FROM current_tasks c CROSS JOIN attribution_claims a ON a.task_id = c.task_id;

-- Each pair of texts once.
CREATE VIEW text_distances AS
SELECT c.study, c.dataset, p.a, p.b, a.text AS text_a, b.text AS text_b, a.author AS author_a, b.author AS author_b, p.distance
FROM current_tasks c
CROSS JOIN attribution_pairs p ON p.task_id = c.task_id
JOIN attribution_texts a ON a.task_id = c.task_id AND a.number = p.a
JOIN attribution_texts b ON b.task_id = c.task_id AND b.number = p.b;
