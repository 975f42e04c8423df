-- the verdict
SELECT measure, settings, f.n AS rows, coalesce(scored_rows, f.n) AS scored_rows, corrected_score, chance_score, gain, chance_p, p_value,
       coalesce(gain_from_scaling, 0.0) AS gain_from_scaling, coalesce(gain_from_learning, 0.0) AS gain_from_learning,
       coalesce(gain_from_p, 0.0) AS gain_from_p, coalesce(gain_from_k, 0.0) AS gain_from_k
FROM verdicts JOIN files f USING (study) WHERE study = :study AND f.variant = '';
