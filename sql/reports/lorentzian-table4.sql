-- lorentzian-table4: each classifier's accuracy, beside the paper's (Table 4)
-- `paper` is the printed figure, from one split. Ours are means over the splits:
-- `published` tunes on the test rows, as the paper does; `nested` on the training
-- rows; `all_columns` uses no pairs. `control` is LDCMF with the Euclidean distance.
-- The paper does not name its SVM's kernel, so its figure stands beside both.
--
-- :study  the study (default lorentzian, or else the latest that classifies)
SELECT dataset, method, paper, published, nested, all_columns, study
FROM lorentzian_scores c
WHERE iif(:study IS NULL, c.is_default, c.study = :study)
ORDER BY figure NULLS LAST, dataset, method <> 'ldcmf', method <> 'control', method;
