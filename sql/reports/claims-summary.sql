-- claims-summary: how many of each paper's claims hold
-- A claim that differs may be a misprint or a main result; claims lists them.
--
-- :study  one study, such as norms or concentration (default all)
SELECT paper, count(*) AS claims, sum(verdict = 'holds') AS holds, sum(verdict = 'differs') AS differs,
       sum(verdict = 'not run') AS "not run"
FROM claims
WHERE study = coalesce(:study, study)
GROUP BY paper
ORDER BY min(position);
