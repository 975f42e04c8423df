-- the best setting, and how sure that choice is
SELECT distance, features, texts, authors, settings, tied, accuracy, corrected_accuracy,
       usual_features, usual_accuracy, usual_p, chance_p, counted, slice
FROM attribution_verdicts JOIN corpus_options USING (study) WHERE study = :study;
