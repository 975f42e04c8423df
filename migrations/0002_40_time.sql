-- Whether rows that are near in time were kept from voting for each other. A table
-- about which there is nothing to say has no row.
CREATE TABLE time_uses (
  task_id      INTEGER PRIMARY KEY REFERENCES tasks(id) ON DELETE CASCADE,
  title        TEXT NOT NULL,     -- the column or the file's order; '' if there is no time to respect
  argument     TEXT NOT NULL,     -- the column's name in advice; '' if the user chose it
  blocks       INTEGER NOT NULL,  -- 0 where none were made
  order_drifts INTEGER NOT NULL   -- 1 if only the file's order shows that neighbours are near in time
);
