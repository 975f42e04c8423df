-- every candidate for every unknown text
SELECT number, text, rank, author, distance, share, outside, marginal, is_foreign
FROM attributions WHERE study = :study ORDER BY number, rank;
