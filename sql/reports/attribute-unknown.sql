-- attribute-unknown: the candidate authors of each unknown text, nearest first
-- `share` is that of the draws of half the features which chose the author. `outside`
-- is 1 where even the nearest lies beyond `reach`, the limit that known texts set when
-- each is held out. The text is measured anew in their place for that, so `distance`
-- is only a guide to it. Under a cosine, delta must agree that one is near.
-- It is also 1 for a foreign text, which has few of the commonest features. A text
-- much shorter than the known ones has a test of its own, in which `reach` has no part.
--
-- :study  the run, such as 'attribute novels' (default the latest)
SELECT text, rank, author, distance, share, outside, reach, is_foreign, study
FROM attributions
WHERE study = coalesce(:study, (SELECT study FROM current_tasks WHERE stage = 'attribute' ORDER BY run DESC LIMIT 1))
ORDER BY number, rank;
