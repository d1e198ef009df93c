-- How much each user has stored in programs, test suites and hacks. What was there before counts for nothing, so that
-- an upgrade puts nobody past the limit.
ALTER TABLE users ADD COLUMN stored_bytes INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER work_takes_room AFTER INSERT ON submissions WHEN new.kind IN ('code', 'tests') BEGIN
    UPDATE users SET stored_bytes = stored_bytes + length(CAST(new.work AS BLOB)) WHERE id = new.user_id;
END;

-- A rejudge is not the learner's doing, so only the first report counts.
CREATE TRIGGER a_report_takes_room AFTER INSERT ON judgings BEGIN
    UPDATE users SET stored_bytes = stored_bytes + length(CAST(new.report AS BLOB))
    WHERE id = (SELECT user_id FROM submissions WHERE id = new.submission_id AND kind IN ('code', 'tests'))
      AND NOT EXISTS (SELECT 1 FROM judgings WHERE submission_id = new.submission_id AND id != new.id);
END;

CREATE TRIGGER a_hack_takes_room AFTER INSERT ON hacks BEGIN
    UPDATE users SET stored_bytes = stored_bytes + length(CAST(new.input AS BLOB)) WHERE id = new.user_id;
END;
