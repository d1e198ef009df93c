-- Rises within a contest whenever a clarification is made or answered, so that watchers need read only this index.
ALTER TABLE clarifications ADD COLUMN serial INTEGER NOT NULL DEFAULT 0;
DROP INDEX clarifications_by_contest;
CREATE INDEX clarifications_by_contest ON clarifications (contest_id, serial);
