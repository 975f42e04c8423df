-- the Lorentzian classifier's gain over each rival
-- The intervals are at 95%. The verdict gives adjusted_p, which allows for picking
-- the best of the standard methods that are ahead. Wins and losses count splits.
SELECT tuning, rival, rival_tuning, gain, ci_low, ci_high, p_value, adjusted_p, wins, losses
FROM classifier_tests WHERE study = :study ORDER BY tuning, gain, rival;
