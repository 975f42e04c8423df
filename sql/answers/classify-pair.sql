-- the best pair of columns
SELECT first, second, share FROM classifier_pairs WHERE study = :study AND rank = 1 AND second IS NOT NULL;
