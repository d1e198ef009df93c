-- Tells a learner that one judging of their work, or their team's, has replaced another.
CREATE TABLE notices (
    -- Never reused, since a page marks as read all up to the last that it showed.
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users,
    old_id INTEGER NOT NULL REFERENCES judgings ON DELETE CASCADE,
    new_id INTEGER NOT NULL REFERENCES judgings ON DELETE CASCADE,
    -- In the staff's words. It may be empty.
    reason TEXT NOT NULL,
    failed_test TEXT,
    -- Hundredths of a point in the submission's assignment. Null unless the grade changed.
    grade_before INTEGER,
    grade_after INTEGER,
    is_read INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX notices_by_user ON notices (user_id, is_read);
CREATE INDEX notices_by_old_judging ON notices (old_id);
CREATE INDEX notices_by_new_judging ON notices (new_id);
