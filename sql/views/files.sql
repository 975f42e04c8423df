-- One row for each file of a study. variant is 'new' for rows to predict or query,
-- and copies is NULL where none were looked for.
CREATE VIEW files AS
SELECT t.study, t.dataset, t.variant, l.n, l.d, l.numeric_columns, l.text_columns, l.used_columns,
  l.missing_cells, l.filled_cells, l.unlabelled_rows, l.classes, l."groups",
  c.copies, c.grouped AS copies_grouped,
  replace(replace(l.notes, char(0xFDD0), '--'), char(0xFDD1), '') AS notes,  -- with its options as flags
  l.label_guessed, c.policy AS copies_policy
FROM current_tasks t CROSS JOIN loaded l USING (task_id)
LEFT JOIN run_tasks r ON r.run = t.run AND r.stage = 'copies' AND r.name = t.name
LEFT JOIN copy_counts c ON c.task_id = r.task_id;

CREATE VIEW file_columns AS
SELECT t.study, t.dataset, t.variant, c.number, c.name, c.role, c.features, c.missing, c.coded, c.filled
FROM current_tasks t CROSS JOIN loaded_columns c USING (task_id);

CREATE VIEW file_classes AS
SELECT t.study, t.dataset, t.variant, c.class, c.n
FROM current_tasks t CROSS JOIN loaded_classes c USING (task_id);

CREATE VIEW file_times AS
SELECT t.study, t.dataset, u.title, u.argument, u.blocks, u.order_drifts
FROM current_tasks t CROSS JOIN time_uses u USING (task_id);
