-- What keeps a learner one person from one roster to the next, and in the systems to which grades go.

-- Canvas's own number for the person, the name with which they sign in to their platform, and the address that
-- Moodle's own list gave. Each is empty where the class has none.
ALTER TABLE members ADD COLUMN canvas_id TEXT NOT NULL DEFAULT '';
ALTER TABLE members ADD COLUMN login TEXT NOT NULL DEFAULT '';
ALTER TABLE members ADD COLUMN moodle_email TEXT NOT NULL DEFAULT '';
-- 1 once a roster has given the record. Until then its name is only what someone typed.
ALTER TABLE members ADD COLUMN listed INTEGER NOT NULL DEFAULT 0;
-- 1 for staff who were learners of this class, and so need not be asked before they are again.
ALTER TABLE members ADD COLUMN was_learner INTEGER NOT NULL DEFAULT 0;

-- The records of removed learners, by which a roster finds them again. They give the class no hold on an account.
CREATE TABLE former_members (
    class_id INTEGER NOT NULL REFERENCES classes,
    user_id INTEGER NOT NULL REFERENCES users,
    full_name TEXT NOT NULL DEFAULT '',
    email TEXT NOT NULL DEFAULT '',
    student_id TEXT NOT NULL DEFAULT '',
    section TEXT NOT NULL DEFAULT '',
    canvas_id TEXT NOT NULL DEFAULT '',
    login TEXT NOT NULL DEFAULT '',
    moodle_email TEXT NOT NULL DEFAULT '',
    listed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (class_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX former_members_by_user ON former_members (user_id);
CREATE TRIGGER a_member_is_not_former AFTER INSERT ON members BEGIN
    DELETE FROM former_members WHERE class_id = new.class_id AND user_id = new.user_id;
END;

-- Accounts that a merge took out of a class, each with the one that stayed.
CREATE TABLE merged_accounts (
    user_id INTEGER NOT NULL PRIMARY KEY REFERENCES users,
    into_id INTEGER NOT NULL REFERENCES users
) STRICT;
CREATE INDEX merged_accounts_by_into ON merged_accounts (into_id);

-- An instructor's answer to which column is which. Headings are kept as digests, since they may be a learner's row.
CREATE TABLE roster_layouts (
    id INTEGER NOT NULL PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users,
    headings TEXT NOT NULL,
    -- Those up to the last column that is read. A gradebook gains columns after them.
    leading_headings TEXT NOT NULL,
    -- JSON: the field of each column that is read.
    layout TEXT NOT NULL,
    UNIQUE (user_id, headings)
) STRICT;

-- The previews that were applied, so that sending one again is known for a repeat.
CREATE TABLE applied_rosters (
    class_id INTEGER NOT NULL REFERENCES classes,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (class_id, fingerprint)
) STRICT, WITHOUT ROWID;

-- Until now, only the audit log knew how someone came and went.
UPDATE members SET listed = 1
WHERE role = 'learner' AND (class_id, user_id) NOT IN (
    SELECT class_id, subject_id FROM audit_log
    WHERE text = 'Joined with the code, as a learner.' AND class_id IS NOT NULL AND subject_id IS NOT NULL);

UPDATE members SET was_learner = 1
WHERE role != 'learner' AND (class_id, user_id) IN (
    SELECT class_id, subject_id FROM audit_log
    WHERE text IN ('Joined with the code, as a learner.', 'Accepted the invitation, as a learner.'));

INSERT INTO former_members (class_id, user_id, email)
SELECT a.class_id, a.subject_id, coalesce(u.roster_email, '')
FROM audit_log a JOIN users u ON u.id = a.subject_id
WHERE a.class_id IS NOT NULL AND u.role = 'learner'
  AND NOT EXISTS (SELECT 1 FROM members WHERE class_id = a.class_id AND user_id = a.subject_id)
GROUP BY a.class_id, a.subject_id
HAVING max(a.text = 'Removed from the class.') AND NOT max(a.text LIKE 'Made an % of the class.');
