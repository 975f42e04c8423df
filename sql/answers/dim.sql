-- the size of the table whose dimension was estimated
SELECT n, d, distinct_rows FROM dimension_sets WHERE study = :study;
