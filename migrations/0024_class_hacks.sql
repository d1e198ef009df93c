-- The class in which a practice hack was sent. Null in a contest.
ALTER TABLE hacks ADD COLUMN class_id INTEGER REFERENCES classes;
CREATE INDEX hacks_by_class ON hacks (class_id) WHERE class_id IS NOT NULL;
