-- dimension-table4: how copies of every column inflate two of the counts (Table 4)
-- Copies add no information, yet pca-k and pca-bs grow with them towards the table's
-- rank; pca-cn does not move. `attributes` counts the columns that vary, and their
-- copies. The paper's Musk is musk1.
--
-- :dataset  one data set (default the paper's two, or all if the study has neither)
-- :study  the study (default norms, or else the latest; a single file's comes last)
WITH sets AS MATERIALIZED (SELECT * FROM dimension_sets WHERE variant = '' AND study = coalesce(:study, study) AND (is_default OR :study IS NOT NULL)),
papers AS (SELECT dataset FROM sets WHERE dataset IN (SELECT dataset FROM dimension_published_copies))
SELECT dataset, copies, (copies + 1) * d AS attributes, c.pca_k AS "pca-k", c.pca_bs AS "pca-bs",
       p.pca_k AS "published pca-k", p.pca_bs AS "published pca-bs", study
FROM sets JOIN dimension_copies c USING (task_id) LEFT JOIN dimension_published_copies p USING (dataset, copies)
WHERE iif(:dataset IS NULL, dataset IN papers OR NOT EXISTS (SELECT 1 FROM papers), dataset = :dataset)
ORDER BY d, dataset, copies;
