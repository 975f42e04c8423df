-- what each reduction does to the best p, if several were tried
SELECT variant AS reduction, distance_before, distance_after, score_before, score_after, gain FROM reduction_moves
WHERE study = :study AND (SELECT count(DISTINCT p) FROM rankings WHERE study = :study) > 1 ORDER BY variant;
