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
SELECT c.study, c.dataset, a.number, a.text, a.rank, a.author, a.distance, a.share, a.outside, a.reach, a.is_foreign, a.marginal
FROM current_tasks c CROSS JOIN attribution_claims a ON a.task_id = c.task_id;

-- Each pair of texts once.
CREATE VIEW text_distances AS
SELECT c.study, c.dataset, p.a, p.b, a.text AS text_a, b.text AS text_b, a.author AS author_a, b.author AS author_b, p.distance
FROM current_tasks c
CROSS JOIN attribution_pairs p ON p.task_id = c.task_id
JOIN attribution_texts a ON a.task_id = c.task_id AND a.number = p.a
JOIN attribution_texts b ON b.task_id = c.task_id AND b.number = p.b;

CREATE VIEW corpus_options AS
SELECT t.study, t.dataset, c.counted, c.slice FROM current_tasks t CROSS JOIN corpora c USING (task_id);
