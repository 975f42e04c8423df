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
