-- the best setting's reduction, fitted to all rows
SELECT method, dims FROM refits WHERE study = :study;
