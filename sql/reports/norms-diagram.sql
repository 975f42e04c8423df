-- norms-diagram: critical-difference diagrams of the distances, for each scaling
-- One row for each scaling and distance, best first. A higher mean rank is better. Where
-- bar_to is set, a bar runs from that mean rank down to it, and joins distances that
-- Nemenyi's test cannot tell apart. One bar joins all where Friedman's finds no difference.
--
-- :indicator  accuracy (default), tnnsc or se_sp
-- :k          the number of neighbours (default 11, or else the study's largest)
-- :ties       the tie rule: shared (default), or published, which the paper used
-- :study      the study (default norms, or else the latest with statistics)
--
-- [figure]
-- mark = "ranks"
-- x = { label = "mean rank by {indicator} (higher is better)" }
-- panel = "scaling {scaling}: Friedman p = {p_value:2}"
-- note = "A bar joins distances that cannot be told apart at level 0.05. {tasks} tasks, k = {k}, {ties} ties."
WITH ranks AS MATERIALIZED (
  SELECT f.* FROM friedman f JOIN stats_studies USING (study)
  WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL) AND ties = coalesce(:ties, default_ties)
    AND indicator = coalesce(:indicator, 'accuracy') AND k = coalesce(:k, k) AND p_value IS NOT NULL
), chosen AS MATERIALIZED (
  SELECT *, row_number() OVER (PARTITION BY scaling ORDER BY mean_rank DESC, p NULLS LAST, distance) AS position
  FROM ranks WHERE k = (SELECT k FROM ranks ORDER BY k = 11 DESC, k DESC LIMIT 1)
), reach AS (
  SELECT scaling, a.position, max(b.position) AS last, min(b.mean_rank) AS lowest
  FROM chosen a JOIN chosen b USING (scaling)
  WHERE b.position >= a.position AND (a.p_value >= 0.05 OR a.mean_rank - b.mean_rank <= a.critical_difference)
  GROUP BY scaling, a.position
)
SELECT scaling, distance AS method, mean_rank,
       iif(last > max(position, lag(last, 1, 0) OVER (PARTITION BY scaling ORDER BY position)), lowest, NULL) AS bar_to,
       critical_difference, p_value, indicator, tasks, k, ties, study
FROM chosen JOIN reach USING (scaling, position)
ORDER BY scaling <> 'none', scaling DESC, position;
