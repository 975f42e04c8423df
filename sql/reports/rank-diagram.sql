-- rank-diagram: the points and bars of a critical-difference diagram for `rank FILE`
-- One row per method, best first. A higher mean rank is better. Where bar_to is
-- set, a bar runs from the method's mean rank down to it, and joins methods that
-- Nemenyi's test cannot tell apart. One bar joins all where Friedman's test finds
-- no difference.
--
-- :study  the run, such as "rank scores.csv" (default: the latest)
--
-- [figure]
-- mark = "ranks"
-- x = { label = "mean rank (higher is better)" }
-- note = "A bar joins methods that cannot be told apart at level {alpha}. {tasks} data sets; Friedman p = {friedman_p:2}."
WITH chosen AS (
  SELECT * FROM method_ranks
  WHERE study = coalesce(:study, (SELECT study FROM method_ranks ORDER BY run DESC LIMIT 1))
), reach AS (
  SELECT a.position, max(b.position) AS last, min(b.mean_rank) AS lowest
  FROM chosen a JOIN chosen b ON b.position >= a.position
   AND (a.friedman_p >= a.alpha OR a.mean_rank - b.mean_rank <= a.critical_difference)
  GROUP BY a.position
)
SELECT method, mean_rank,
       iif(last > max(position, lag(last, 1, 0) OVER (ORDER BY position)), lowest, NULL) AS bar_to,
       critical_difference, friedman_p, alpha, datasets AS tasks, study
FROM chosen JOIN reach USING (position)
ORDER BY position;
