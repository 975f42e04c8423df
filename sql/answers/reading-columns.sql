-- the columns that are not simply complete columns of numbers
SELECT number, name, role, coded, coalesce(filled, 0) AS filled FROM file_columns WHERE study = :study AND variant = '' ORDER BY number;
