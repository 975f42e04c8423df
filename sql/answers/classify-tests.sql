-- the Lorentzian classifier's gain over each rival
-- The intervals are at 95%. Unlike the verdict's, these p-values do not allow for
-- there being several rivals. Wins and losses count splits.
SELECT tuning, rival, rival_tuning, gain, ci_low, ci_high, p_value, wins, losses
FROM classifier_tests WHERE study = :study ORDER BY tuning, gain, rival;
