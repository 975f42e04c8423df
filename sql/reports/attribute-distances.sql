-- attribute-distances: the distance between every two texts, under the best setting
-- One row for each pair, for corpora of up to 300 texts. a and b number the texts
-- from 1. An unknown text has no author.
--
-- :study  the run, such as 'attribute novels' (default the latest)
--
-- [figure]
-- mark = "dendrogram"
-- x = { label = "distance (average linkage)" }
-- legend = "author"
SELECT a, b, text_a, text_b, author_a, author_b, distance, study
FROM text_distances
WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'choose' ORDER BY run DESC LIMIT 1))
ORDER BY a, b;
