-- concentration-table1: how often l1 has more contrast than l2 (Table 1)
-- `share` is the fraction of random sets of so many points, uniform in a cube of
-- dimension d, in which the rows' mean relative contrast is higher under l1.
-- `published` is the norms paper's figure, and `aggarwal` the one that it quotes
-- from Aggarwal, Hinneburg and Keim (2001).
--
-- :study  the study (default concentration, or else the latest with these simulations)
SELECT points, d, share, published, aggarwal, draws, study
FROM concentration_table1 JOIN concentration_studies USING (study)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
ORDER BY points, d;
