-- what was read from a command's table
SELECT n, d, used_columns, filled_cells, unlabelled_rows, "groups", label_guessed,
       coalesce(copies, 0) AS copies, coalesce(copies_grouped, 0) AS grouped, coalesce(copies_policy, '') AS policy
FROM files WHERE study = :study AND variant = '';
