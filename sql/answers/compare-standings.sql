-- the five best settings, and the plain default, whose rank is 0 if it was not among those tried
SELECT * FROM (
  SELECT rank, variant AS reduction, distance, scaling, k, score, score_low AS low, score_high AS high, is_default
  FROM rankings WHERE study = :study AND score_low IS NOT NULL
  UNION ALL
  SELECT 0, '', 'l2', 'zscore', default_k, default_score, default_low, default_high, 1
  FROM verdicts WHERE study = :study AND NOT EXISTS (SELECT 1 FROM rankings WHERE study = :study AND is_default)
) ORDER BY rank = 0, rank;
