-- the columns that the best setting's reduction keeps
SELECT feature, name FROM refit_columns WHERE study = :study ORDER BY position;
