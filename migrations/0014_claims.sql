-- The ledger of the papers' claims. This file says what each paper claims and what
-- would count as agreement. The next two measure each claim, under the same `id`,
-- and give no figure unless the stored run has the paper's design.
--
-- `published` is the paper's figure, or its word where it prints none. `test` is how
-- ours must compare with `bound`; '±' means within `bound` of the published figure.
-- `basis` says where the bound comes from. A note describes the paper or the test,
-- and never our result, which may change.
CREATE VIEW claim_ledger(position, study, id, source, claim, published, test, bound, basis, note) AS VALUES
(101, 'norms', 'three-tie', 'Tables 6-9', 'l0.5, l1 and l2 all tie with the best norm (of 36 tests)', 36, '=', 36, 'the paper says all',
 'The headline. The tests are Nemenyi''s, for 3 scalings, 3 indicators and 4 values of k, under the paper''s tie rule.'),
(102, 'norms', 'three-tie-shared', 'Tables 6-9', 'The three tie with the best without self-votes (of 36 tests)', 36, '=', 36, 'the paper says all',
 'The headline under the shared tie rule, which all of the paper''s conclusions are checked under.'),
(103, 'norms', 'norms-differ', 'Tables 6-9', 'The eight norms do not all perform alike (largest p)', '<0.0001', '<', 0.0001, 'the printed bound',
 'Friedman''s test, in each of the 36 settings.'),
(104, 'norms', 'best-is-middle', 'Section 6', 'The best norm is l0.5, l1 or l2 (of 36 tests)', 36, '=', 36, 'the paper says all', 'By mean rank.'),
(105, 'norms', 'l1-most-often', 'Section 6', 'l1 is the best norm most often (its lead, in tests)', 3, '>', 0, 'any lead',
 'The paper counts 18 tests for l1 and 15 for l0.5. Six of its 18 are one min-max block, printed three times.'),
(106, 'norms', 'extremes-lose', 'Tables 6-9', 'l0.01, l10 and linf never tie with the best (exceptions)', 0, '=', 0, 'the tables show none', 'In the 36 tests.'),
(107, 'norms', 'half-equals-one', 'Table 10', 'l0.5 and l1 never differ significantly (least p)', 0.1169, '>=', 0.05, 'the paper''s level', 'Nine Wilcoxon tests at k = 11.'),
(108, 'norms', 'l1-beats-l2', 'Table 10', 'l1 beats l2 significantly in most tests (of 9)', 7, '>=', 5, 'a majority', 'Wilcoxon tests at k = 11 and level 0.05.'),
(109, 'norms', 'scaling-idle', 'Table 11', 'Scaling makes no difference to l0.5 or l2 (least p)', 0.0644, '>=', 0.05, 'the paper''s level', '18 Wilcoxon tests at k = 11.'),
(110, 'norms', 'l1-gains-minmax', 'Section 6', 'l1 gains from min-max scaling (significant tests of 4)', 4, '=', 4, 'all four in the paper',
 'Accuracy and Se+Sp, against both other scalings. The paper''s tests rest on copied scores and on NaN distances.'),
(111, 'norms', 'l1-minmax-none', 'Table 11', 'l1''s accuracy differs between min-max and no scaling (p)', 0.0126, '<', 0.05, 'the paper''s level', 'The paper''s figure rests on copied scores and on NaN distances.'),
(112, 'norms', 'l1-minmax-zscore', 'Table 11', 'l1''s accuracy differs between min-max and z-scores (p)', 0.0091, '<', 0.05, 'the paper''s level', 'The paper''s figure rests on NaN distances.'),
(113, 'norms', 'contrast-idle', 'Section 7', 'The norm of most contrast is seldom the best (share)', 'seldom', '<', 0.5, 'a minority', 'By accuracy at k = 11, over tasks and scalings.'),
(121, 'norms', 'ranks-none', 'Tables 7-9', 'The unscaled best mean ranks at k < 11 (largest of 9 gaps)', 0, '<=', 0.00005, 'the printed digits',
 'On the 34 tasks that these tables cover: all but gisette and miniboone.'),
(122, 'norms', 'ranks-zscore', 'Tables 7-9', 'The z-scored best mean ranks at k < 11 (largest of 9 gaps)', 0, '<=', 0.12, 'one place on each of four coarse sets',
 'Once blood, ilpd, immunotherapy and spect are scaled, rounding decides their ties.'),
(123, 'norms', 'ranks-table6', 'Table 6', 'The z-scored best mean ranks at k = 11 (largest of 3 gaps)', 0, '<=', 0.12, 'one place on each of four coarse sets',
 'This table covers all 36 tasks, so it needs gisette and miniboone.'),
(131, 'norms', 'tasks', 'Section 4.1', 'The 25 data sets hold 37 tasks', 37, '=', 37, 'a count',
 'The 37th would be LFW, which has no kNN results and is not at UCI. A skipped gisette or miniboone counts as one task.'),
(132, 'norms', 'copied-scores', 'the authors'' scores', 'Unscaled and z-scored TNNSC are equal at k = 11 (of 10 sets)', 10, '=', 10, 'a count',
 'The authors'' unscaled scores of these ten sets, and of miniboone, are copies of their z-scored ones.'),
(133, 'norms', 'nan-scores', 'the authors'' scores', 'The accuracy of l1 on ionosphere under min-max scaling', 0.359, '±', 0.02, 'what rounding of ties can move',
 'The authors'' scaling divides by zero on the constant columns of ionosphere and gisette, which makes distances NaN.'),
(134, 'norms', 'repeated-block', 'Tables 7-9', 'The min-max ranks are the same for k = 3, 5 and 7 (spread)', 0, '<=', 0.00005, 'the printed digits',
 'Tables 7 to 9 print one min-max block three times, and so do Tables A1 to A3.'),
(135, 'norms', 'tie-rule', 'implied', 'Ties and copies of rows leave accuracy alone (largest change)', 'implied', '<', 0.01, 'the paper''s least effect of interest',
 'The paper states no tie rule. Under the one it used, the order of rows breaks ties, and a duplicated row can vote for itself.'),
(136, 'norms', 'printed-level', 'Equations 11-13', 'The printed level gives Table A1''s near-best counts (sum)', 228, '=', 228, 'a count',
 'The row for unscaled TNNSC. Equations 11 and 12 are misprinted; norms-tablea1 has the level that was used.'),
(141, 'norms', 'pca-counts', 'Table 2', 'The counts of attributes and components (equal, of 92)', 92, '=', 92, 'counts', 'On the 23 sets other than gisette, miniboone and LFW.'),
(142, 'norms', 'sepd', 'Table 2', 'The separability dimensions (largest gap)', 0, '<', 0.1, 'the paper cuts to one decimal', 'On the 23 sets other than gisette, miniboone and LFW.'),
(143, 'norms', 'fracd', 'Table 2', 'The fractal dimensions (largest gap)', 0, '<', 0.1, 'the paper cuts to one decimal',
 'The paper says that its regression has no intercept. Its figures need one, so ours has one.'),
(144, 'norms', 'fewer-dimensions', 'Section 1', 'SepD is at most half the attributes in most sets (of 23)', 'most', '>=', 12, 'a majority', 'Our reading of "far from the number of attributes".'),
(145, 'norms', 'kaiser-follows', 'Table 3', 'The correlation of PCA-K with the number of attributes', 0.998, '±', 0.0005, 'the printed digits',
 'Table 3 and the slopes take the paper''s row for LFW, and for a skipped gisette or miniboone.'),
(146, 'norms', 'sepd-follows', 'Table 3', 'The correlation of SepD with PCA-CN', 0.992, '±', 0.0005, 'the printed digits', 'Over the 26 rows of Table 2.'),
(147, 'norms', 'two-groups', 'Table 3', 'Two groups of estimators are unrelated (largest r)', 0.154, '±', 0.0005, 'the printed digits', 'Attributes, PCA-K and PCA-BS are one group; PCA-CN and SepD the other.'),
(148, 'norms', 'two-groups-trimmed', 'implied', 'The two groups stay so without gisette and madelon (largest r)', 'low', '<', 0.5, 'a weak correlation', 'These two rows are far larger than the other 24.'),
(149, 'norms', 'slope pca-k', 'Equation 17', 'PCA-K as a multiple of the number of attributes', 0.29, '±', 0.005, 'the printed digits', 'A line through the origin.'),
(150, 'norms', 'slope pca-bs', 'Equation 17', 'PCA-BS as a multiple of the number of attributes', 0.027, '±', 0.0005, 'the printed digits', 'A line through the origin.'),
(151, 'norms', 'slope sepd', 'Equation 21', 'SepD as a multiple of PCA-CN', 1.17, '±', 0.005, 'the printed digits', 'A line through the origin.'),
(152, 'norms', 'slope fracd', 'Equation 21', 'FracD as a multiple of PCA-CN', 0.052, '±', 0.0005, 'the printed digits', 'A line through the origin.'),
(153, 'norms', 'copies musk1', 'Table 4', 'Copies of columns inflate Musk''s counts (equal, of 26)', 26, '=', 26, 'counts', 'PCA-K and PCA-BS, for up to 10,000 copies.'),
(154, 'norms', 'copies gisette', 'Table 4', 'Copies of columns inflate Gisette''s counts (equal, of 26)', 26, '=', 26, 'counts',
 'It needs gisette. Without copies this table has 1456 and 131, where Table 2 has 1465 and 133.'),
(161, 'concentration', 'l1-contrast', 'Table 1', 'How often l1 has more contrast than l2 (largest of 24 gaps)', 0, '<=', 0.048, 'three standard errors', 'The error is that of two runs of 1,000 draws at a share of 0.85.'),
(162, 'concentration', 'cv-200', 'Figure 3', 'The CV of l2 in 200 dimensions', 0.0418, '±', 0.0013, 'three standard errors', 'The published figure is from the authors'' data. The error is that of two runs of 10,000 points.'),
(163, 'concentration', 'all-concentrate', 'Figure 3', 'Under every norm, CV falls as dimension grows (of 8 norms)', 8, '=', 8, 'the paper says all', 'At every step from 1 to 200 dimensions.'),
(164, 'concentration', 'rc-ordered', 'Section 7', 'RC almost always falls as p grows (share of pairs of norms)', 'almost all', '>=', 0.95, 'our reading of "almost always"', 'Over 2 to 200 dimensions.'),
(165, 'concentration', 'cv-ordered', 'Section 7', 'CV almost always falls as p grows (share of pairs of norms)', 'almost all', '>=', 0.95, 'our reading of "almost always"', 'Over 2 to 200 dimensions.'),
(166, 'concentration', 'cv-linf-least', 'Section 2', 'CV falls with p to the end (linf less l10, in 200 dimensions)', 'below 0', '<', 0, 'its sign',
 'The authors'' own data have 0.0308 for l10 and 0.0348 for linf.'),
(167, 'concentration', 'gap-decays', 'Section 7', 'The CV gap of l0.01 over l2 decays (at d = 200 over d = 10)', 0.26, '<', 1, 'any decay', 'The published figure is from the authors'' data.'),

(201, 'stylometry', 'l1-beats-l2', 'Section 5', 'l1 beats l2 on most curves (of 30)', 'most', '>=', 16, 'a majority', 'Ten numbers of words on each of three corpora. The paper sets the fourth aside as easy.'),
(202, 'stylometry', 'high-p-loses', 'Section 5', 'High p is worse: l10 is below l2 (of 30 curves)', 30, '=', 30, 'the paper says always', 'Ten numbers of words on each of three corpora.'),
(203, 'stylometry', 'fractions-win', 'Section 5', 'With 1,000 words, the best p is below 1 (of 3 corpora)', 3, '=', 3, 'the paper says that the three behave alike', 'By macro F1.'),
(204, 'stylometry', 'best-p novels-en', 'Section 5', 'The best p for the English novels', 0.3, '=', 0.3, 'a point of the grid', 'The authors'' own curves peak at 0.2, with 0.871 against 0.866 at 0.3.'),
(205, 'stylometry', 'best-p novels-pl', 'Section 5', 'The best p for the Polish novels', 0.1, '=', 0.1, 'a point of the grid', 'This is the least p that the paper tries.'),
(206, 'stylometry', 'peak novels-en', 'Figure 1', 'The highest macro F1 on the English novels', 0.871, '±', 0.01, 'three standard errors', 'The published figure is from the authors'' curves. The error is that of two runs of 100 draws.'),
(207, 'stylometry', 'peak novels-pl', 'Figure 2', 'The highest macro F1 on the Polish novels', 0.836, '±', 0.01, 'three standard errors', 'The published figure is from the authors'' curves. The error is that of two runs of 100 draws.'),
(208, 'stylometry', 'more-words', 'Section 5', '1,000 words beat 100, each at its best p (of 3 corpora)', 3, '=', 3, 'the paper says that the three behave alike', 'By macro F1.'),
(209, 'stylometry', 'more-sensitive', 'Section 5', 'p matters more with 1,000 words than with 100 (of 3 corpora)', 3, '=', 3, 'the paper says that the three behave alike', 'By the variance of macro F1 over p.'),
(210, 'stylometry', 'easy-corpus', 'Section 5', 'p matters least on the fourth corpus (its place of 4)', 1, '=', 1, 'a place', 'By the variance of macro F1 over p, with 1,000 words.'),
(211, 'stylometry', 'texts', 'Section 4', 'The English and Polish corpora have 99 novels each', 99, '=', 99, 'a count', 'In each of the authors'' tables one author has a single text, which cannot be attributed.'),

(301, 'exponent', 'q cube-1', 'Table 1', 'The exponent of a cube of 1 dimension', 1, '±', 0.05, '5%, about the rounding of the printed 9', 'The paper judges its exponents by a plot, and calls them approximate.'),
(302, 'exponent', 'q cube-5', 'Table 1', 'The exponent of a cube of 5 dimensions', 4.8, '±', 0.24, '5%, about the rounding of the printed 9', 'The paper calls it approximate.'),
(303, 'exponent', 'q cube-10', 'Table 1', 'The exponent of a cube of 10 dimensions', 9, '±', 0.45, '5%, about the rounding of the printed 9', 'The paper calls it approximate.'),
(304, 'exponent', 'q cube-20', 'Table 1', 'The exponent of a cube of 20 dimensions', 15.6, '±', 0.78, '5%, about the rounding of the printed 9', 'The paper calls it approximate.'),
(305, 'exponent', 'q cube-40', 'Table 1', 'The exponent of a cube of 40 dimensions', 28, '±', 1.4, '5%, about the rounding of the printed 9', 'The paper calls it approximate.'),
(306, 'exponent', 'q sierpinski', 'Section IV.D', 'On a fractal, the exponent is its dimension', 1.585, '±', 0.079, '5%, about the rounding of the printed 9', 'Our control: Sierpinski''s triangle.'),
(307, 'exponent', 'not-edges', 'Section VI', 'Edges do not lower the exponent (torus less cube, d = 5)', 0, '±', 0.1, 'sampling error, at 2% of q', 'Our control: the torus is the same cube without its boundary.'),
(308, 'exponent', 'erlang torus-5', 'Theorem', 'Powered distances are Erlang on a torus (Kolmogorov distance)', 0, '<=', 0.016, 'the test at 0.001', 'The largest of ten orders. The bound counts half of the 32,000 points, since neighbours share distances.'),
(309, 'exponent', 'erlang cube-20', 'Figure 2', 'Powered distances are Erlang in cube-20 (Kolmogorov distance)', 0, '<=', 0.016, 'the test at 0.001',
 'The paper pools a cube''s points, though the law''s rate varies with position. exponent-laws also has a test that is free of the rate.'),

(401, 'lorentzian', 'leads published', 'Table 4', 'LDCMF beats Bayes, kNN and SVM on the pairs (of 5 sets)', 5, '=', 5, 'the paper says all', 'Tuned on the test rows, as in the paper. Ours are means over the splits.'),
(402, 'lorentzian', 'leads nested', 'implied', 'LDCMF beats them when tuned on the training rows (of 5 sets)', 5, '=', 5, 'the paper says all', 'The paper picks a, b and the number of pairs by their score on the test rows.'),
(403, 'lorentzian', 'leads all', 'Section 6', 'LDCMF beats Bayes, kNN and SVM on all columns (of 5 sets)', 5, '=', 5, 'the paper says all', 'LDCMF is tuned on the test rows here too; its rivals are not tuned.'),
(404, 'lorentzian', 'leads control', 'implied', 'The Lorentzian metric beats the Euclidean one (of 5 sets)', 5, '=', 5, 'the paper says all',
 'Our control is LDCMF with a plus sign, and both are tuned on the training rows. The paper''s Lorentzian criterion for pairs equals the Euclidean one.'),
(411, 'lorentzian', 'accuracy gesture', 'Table 4', 'The accuracy of LDCMF on GESTURE', 0.9664, '±', 0.021, 'two standard errors of one split', 'The paper does not say which 448 rows or which two classes it used.'),
(412, 'lorentzian', 'accuracy seeds', 'Table 4', 'The accuracy of LDCMF on SEEDS', 0.9787, '±', 0.03, 'two standard errors of one split', 'The paper''s split cannot be recovered.'),
(413, 'lorentzian', 'accuracy magic', 'Table 4', 'The accuracy of LDCMF on TELESCOPE', 0.6842, '±', 0.057, 'two standard errors of one split', 'The paper does not say which 400 rows it used.'),
(414, 'lorentzian', 'accuracy wine', 'Table 4', 'The accuracy of LDCMF on WINE', 0.9884, '±', 0.023, 'two standard errors of one split', 'The paper''s split cannot be recovered.'),
(415, 'lorentzian', 'accuracy wpbc', 'Table 4', 'The accuracy of LDCMF on WISCONSIN', 0.803, '±', 0.069, 'two standard errors of one split', 'The paper''s split cannot be recovered.'),
(421, 'lorentzian', 'shapes', 'Table 1', 'The numbers of features and training rows (equal, of 5 sets)', 5, '=', 5, 'counts', 'We train on a third of each class.'),
(422, 'lorentzian', 'training-share', 'Section 5.1', 'The share of the rows that is for training', 0.3, '±', 0.005, 'the printed digits', 'The paper''s text says 30%, but its Table 1 has a third, which we follow.'),

(501, 'reduction', 'mstar 1', 'Section 6', 'm* finds the dimension of noisy points (share of draws)', 1, '>=', 0.95, 'a limit of 1, at a finite size', 'With m* read as the largest bend in the sum of the remaining eigenvalues.'),
(502, 'reduction', 'mstar 2', 'Section 6', 'm* finds the dimension from noisy distances (share of draws)', 1, '>=', 0.95, 'a limit of 1, at a finite size', 'With m* read as the largest bend in the sum of the remaining eigenvalues.'),
(503, 'reduction', 'mstar smallest bend', 'Section 6', 'm* as printed, the smallest bend, finds it (share of draws)', 1, '>=', 0.95, 'a limit of 1, at a finite size', 'The formula takes the minimum, where the paper''s reasoning needs the maximum.'),
(504, 'reduction', 'mstar stress', 'Section 6', 'm* from the least squared error finds it (share of draws)', 1, '>=', 0.95, 'a limit of 1, at a finite size', 'This is the curve as the paper defines it.'),
(506, 'reduction', 'degree classical', 'Section 7', 'The classical degree estimate is inconsistent (share right)', 'below 1', '<', 0.95, 'a limit below 1, at a finite size', 'For a parabola at 10,000 noisy points.'),
(507, 'reduction', 'geometric', 'Section 7', 'The classical degree has a geometric law (largest gap)', 0, '<=', 0.022, 'three standard errors', 'The paper gives no ratio; it is P(|Z| > 1) = 0.317. The error is that of 4,000 draws.'),
(508, 'reduction', 'degree consistent', 'Section 7', 'A consistent degree estimate exists (share right)', 1, '>=', 0.95, 'a limit of 1, at a finite size', 'The paper names none; ours is the Bayesian information criterion.');

-- A claim that has no figure is `not run`, and its note then starts with what it needs.
CREATE VIEW claims AS
WITH needs(study, paper, design) AS (VALUES
  ('norms', 'norms', 'its own grid and data sets, of which only gisette and miniboone may be skipped'),
  ('concentration', 'norms', 'its own norms and sizes'), ('stylometry', 'stylometry', 'its own grid and all four corpora'),
  ('exponent', 'exponent', 'its own sets and size'), ('lorentzian', 'lorentzian', 'its own splits, both tunings and all five data sets'),
  ('reduction', 'reduction', 'its own simulations')
), measured AS MATERIALIZED (
  SELECT 'norms' AS study, * FROM claim_knn UNION ALL SELECT 'norms', * FROM claim_dimension
  UNION ALL SELECT 'concentration', * FROM claim_concentration UNION ALL SELECT 'stylometry', * FROM claim_stylometry
  UNION ALL SELECT 'exponent', * FROM claim_exponent UNION ALL SELECT 'lorentzian', * FROM claim_lorentzian
  UNION ALL SELECT 'reduction', * FROM claim_reduction
)
SELECT paper, claim, published, value AS reproduced,
       CASE CASE test WHEN '±' THEN abs(value - published) <= bound WHEN '=' THEN value = bound WHEN '<' THEN value < bound
                      WHEN '<=' THEN value <= bound WHEN '>' THEN value > bound ELSE value >= bound END
            WHEN 1 THEN 'holds' WHEN 0 THEN 'differs' ELSE 'not run' END AS verdict,
       iif(value IS NULL, printf('Needs `whichnorm run %s` with %s. ', study, design), '') || note AS note,
       iif(test = '=', 'exact', test || ' ' || rtrim(rtrim(printf('%.5f', bound), '0'), '.')) AS rule,
       basis, source, study, id, position
FROM claim_ledger JOIN needs USING (study) LEFT JOIN measured USING (study, id)
ORDER BY position;
