-- How a block's columns are coded. A collector refuses a block whose format is later than its own.
ALTER TABLE blocks ADD format smallint NOT NULL DEFAULT 1;
