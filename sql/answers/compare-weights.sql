-- the columns that matter most
SELECT name, learn, weight FROM column_weights WHERE study = :study ORDER BY weight DESC, position LIMIT 10;
