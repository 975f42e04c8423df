-- lorentzian-table1: the data sets and their splits, beside the paper's (Table 1)
-- The paper's figures are given where a set has the paper's number of rows.
--
-- :study  the study (default lorentzian, or else the latest that classifies)
SELECT dataset, p.name AS paper_name, c.d AS features, p.d AS paper_features, c.classes, n AS "rows",
       c.train_rows AS train, p.train_rows AS paper_train, c.test_rows AS test, p.test_rows AS paper_test,
       c.splits, c.study
FROM classifier_sets c LEFT JOIN lorentzian_paper p USING (dataset, n)
WHERE c.study = coalesce(:study, c.study) AND (c.is_default OR :study IS NOT NULL)
ORDER BY p.figure NULLS LAST, dataset;
