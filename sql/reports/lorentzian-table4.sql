-- lorentzian-table4: each classifier's accuracy, beside the paper's (Table 4)
-- `paper` is the printed figure, from one split. Ours are means over the splits:
-- `published` tunes on the test rows, as the paper does; `nested` on the training
-- rows; `all_columns` uses no pairs. `control` is LDCMF with the Euclidean distance.
-- The paper does not name its SVM's kernel, so its figure stands beside both.
--
-- :study  the study (default lorentzian, or else the latest that classifies)
SELECT dataset, method,
       -- The paper's SVM has no stated kernel, so it stands beside both.
       CASE method WHEN 'ldcmf' THEN p.ldcmf WHEN 'bayes' THEN p.bayes WHEN 'knn' THEN p.knn WHEN 'control' THEN NULL ELSE p.svm END AS paper,
       max(iif(tuning = 'published', accuracy, NULL)) AS published, max(iif(tuning = 'nested', accuracy, NULL)) AS nested,
       max(iif(tuning = 'all', accuracy, NULL)) AS all_columns, study
FROM classifier_sets JOIN split_scores USING (task_id) LEFT JOIN lorentzian_paper p USING (dataset, n)
WHERE study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)
GROUP BY dataset, method
ORDER BY figure NULLS LAST, dataset, method <> 'ldcmf', method <> 'control', method;
