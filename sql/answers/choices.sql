-- the flags that shaped a command's result, and the notes on its table
SELECT coalesce((SELECT group_concat(value, ' ') FROM json_each(r.call, '$.choices')), '') AS flags,
       coalesce((SELECT notes FROM files WHERE study = :study AND variant = ''), '') AS notes
FROM current_runs c JOIN runs r ON r.id = c.run WHERE c.study = :study;
