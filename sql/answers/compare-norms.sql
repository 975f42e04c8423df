-- the norms, and which cannot be told from the best
SELECT distance, scaling, tied_with_best FROM norm_scores WHERE study = :study ORDER BY p;
