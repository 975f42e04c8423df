-- the verdict, and the table that it is about
SELECT measure, settings, corrected_score, chance_score, gain, chance_p, p_value, significant,
       c.class AS majority, 1.0 * c.n / f.n AS majority_share
FROM verdicts JOIN files f USING (study) JOIN file_classes c USING (study)
WHERE study = :study AND f.variant = '' AND c.variant = ''
ORDER BY c.n DESC, CAST(c.class AS REAL), c.class LIMIT 1;
