-- what the reduction keeps
SELECT method, d, dims, explained, stress1, target, r2 FROM reductions WHERE study = :study;
