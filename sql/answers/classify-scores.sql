-- each classifier's accuracy on the test rows
-- Nested tuning picks pairs of columns on the training rows, published tuning picks
-- them on the test rows, and "all" uses every column.
SELECT method, tuning, accuracy, sd FROM classifier_scores
WHERE study = :study ORDER BY tuning = 'published', accuracy DESC, method, tuning;
