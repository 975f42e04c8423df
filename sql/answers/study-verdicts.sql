-- sentences that sum up a study's tests, on each data set and across them
SELECT printf('The best setting beats the plain default by more than luck on %d of %d tasks.', sum(significant), count(*))
FROM verdicts WHERE study = :study AND variant = '' HAVING count(*) > 0
UNION ALL
SELECT * FROM (
  SELECT printf('Across %d tasks, the distances differ in %d of %d Friedman tests at level 0.05.', max(tasks), sum(p_value < 0.05), count(*))
  FROM (SELECT DISTINCT scaling, ties, k, indicator, tasks, p_value FROM friedman WHERE study = :study) HAVING count(*) > 0
  UNION ALL
  SELECT printf('None of the tests can tell these from the best: %s.', group_concat(distance, ', '))
  FROM (SELECT distance FROM friedman WHERE study = :study GROUP BY distance HAVING min(tied_with_best) ORDER BY p NULLS LAST, distance)
  HAVING count(*) > 0
);
