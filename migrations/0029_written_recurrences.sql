-- Whether the editorial and the explorer may stay open on a problem whose recurrence earns points.
ALTER TABLE assignments ADD COLUMN recurrence_help INTEGER NOT NULL DEFAULT 0;

-- Learners' recurrences and their reports take room, as programs do.
DROP TRIGGER work_takes_room;
CREATE TRIGGER work_takes_room AFTER INSERT ON submissions WHEN new.kind IN ('code', 'tests', 'recurrence') BEGIN
    UPDATE users SET stored_bytes = stored_bytes + length(CAST(new.work AS BLOB)) WHERE id = new.user_id;
END;

-- A rejudge is not the learner's doing, so only the first report counts.
DROP TRIGGER a_report_takes_room;
CREATE TRIGGER a_report_takes_room AFTER INSERT ON judgings BEGIN
    UPDATE users SET stored_bytes = stored_bytes + length(CAST(new.report AS BLOB))
    WHERE id = (SELECT user_id FROM submissions WHERE id = new.submission_id AND kind IN ('code', 'tests', 'recurrence'))
      AND NOT EXISTS (SELECT 1 FROM judgings WHERE submission_id = new.submission_id AND id != new.id);
END;
