-- the verdict, for JSON
SELECT measure, score, corrected_score, gain, gain_low, p_value, significant, chance_score, chance_p, settings, scored_rows,
       gain_from_scaling, gain_from_learning, gain_from_p, gain_from_k, default_distance, default_scaling, default_votes, default_k, default_score
FROM verdicts WHERE study = :study;
