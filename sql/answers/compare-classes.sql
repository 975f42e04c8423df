-- the largest class, and the class of which the best setting finds the least share
WITH classes AS MATERIALIZED (
  SELECT class, 1.0 * n / sum(n) OVER () AS share FROM file_classes WHERE study = :study AND variant = ''
), recalls AS (
  SELECT class, total(n * (class = predicted)) / sum(n) AS recall FROM confusion WHERE study = :study GROUP BY class
)
SELECT * FROM (SELECT class AS majority, share AS majority_share FROM classes ORDER BY share DESC, CAST(class AS REAL), class LIMIT 1),
  (SELECT class AS weakest, share AS weakest_share, recall FROM recalls JOIN classes USING (class) ORDER BY recall, share, class LIMIT 1);
