-- claims-notes: each claim's place in its paper, the reason for its rule, and a note
-- The rows are those of claims. The note of one that is `not run` says what it needs.
--
-- :study    one study, such as norms or concentration (default all)
-- :verdict  holds, differs or 'not run' (default all)
SELECT paper, source, claim, published, reproduced, verdict, rule, basis, note, study
FROM claims
WHERE study = coalesce(:study, study) AND verdict = coalesce(:verdict, verdict)
ORDER BY position;
