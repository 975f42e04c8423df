-- lorentzian-pairs: the pairs of columns that separate the classes best
-- share is that of the splits that selected the pair, and score its mean criterion
-- J in them, where 2 means no separation. The rank is by their product.
--
-- :study  the study (default lorentzian, or else the latest that classifies)
SELECT dataset, s.rank, s.first, s.second, s.share, s.score, study
FROM classifier_sets c JOIN classifier_pairs s USING (study, dataset)
WHERE c.study = coalesce(:study, c.study) AND (c.is_default OR :study IS NOT NULL)
ORDER BY dataset, s.rank;
