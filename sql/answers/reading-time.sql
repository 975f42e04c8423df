-- whether rows that are near in time were kept from voting for each other
SELECT title, argument, blocks, order_drifts FROM file_times WHERE study = :study;
