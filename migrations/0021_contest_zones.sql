-- The clock on which the jury types the start.
ALTER TABLE contests ADD COLUMN time_zone TEXT NOT NULL DEFAULT 'UTC';
