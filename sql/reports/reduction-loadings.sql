-- reduction-loadings: every feature's loading on each kept principal component
-- weight is the entry of the unit eigenvector. loading is that times the root of the
-- component's variance, which for z-scored features is their correlation.
--
-- :study  the study, such as 'reduce cells.csv' (default: the latest that has such rows)
SELECT dataset, variant, component, feature, name, weight, loading, scaling, study
FROM reduction_loadings
WHERE study = coalesce(:study, (SELECT study FROM current_runs WHERE study IN (SELECT study FROM reduction_loadings) ORDER BY run DESC LIMIT 1))
ORDER BY dataset, scaling, variant, component, feature;
