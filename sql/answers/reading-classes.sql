-- the classes and their sizes
SELECT class AS name, n AS "rows" FROM file_classes WHERE study = :study AND variant = '' ORDER BY CAST(class AS REAL), class;
