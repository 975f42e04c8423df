-- the five best settings, and the baseline, whose rank is 0 if it was not among those tried
SELECT * FROM (
  SELECT rank, variant AS reduction, distance, scaling, learn, votes, k, score, score_low AS low, score_high AS high, is_default
  FROM rankings WHERE study = :study AND (rank <= 5 OR is_default)
  UNION ALL
  SELECT 0, '', default_distance, default_scaling, 'none', default_votes, default_k, default_score, default_low, default_high, 1
  FROM verdicts WHERE study = :study AND NOT EXISTS (SELECT 1 FROM rankings WHERE study = :study AND is_default)
) ORDER BY rank = 0, rank;
