-- claims: which of the five papers' claims hold
-- `reproduced` is our figure. A claim holds if that meets `rule`: ± is a tolerance
-- about the published figure, and the others are bounds. A claim is `not run` until
-- its study has run with the paper's design. claims-notes explains each one.
--
-- :study    one study, such as norms or concentration (default all)
-- :verdict  holds, differs or 'not run' (default all)
SELECT paper, claim, published, reproduced, verdict, rule
FROM claims
WHERE study = coalesce(:study, study) AND verdict = coalesce(:verdict, verdict)
ORDER BY position;
