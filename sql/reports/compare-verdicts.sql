-- compare-verdicts: each data set's best setting, and whether it beats the baseline
-- The baseline is by default z-scores, l2 and k = 5. corrected_score and p_value allow for the
-- best having been picked from many; significant is 1 where it beats both the
-- baseline and chance at 0.05.
--
-- :study  one study, such as 'compare cells.csv' (default all)
SELECT dataset, task, variant, scaling, distance, k, measure, score, corrected_score,
       default_score, chance_score, gain, p_value, significant, learn, votes, study
FROM verdicts
WHERE study = coalesce(:study, study)
ORDER BY study, dataset, variant, task;
