-- Wrong programs in groups that share a bug, and what staff wrote on those groups.

-- One row for each wrong program, once its report is complete. A rejudge changes the row in place.
CREATE TABLE bug_members (
    submission_id INTEGER NOT NULL PRIMARY KEY REFERENCES submissions,
    problem_id INTEGER NOT NULL REFERENCES problems,
    version_id INTEGER NOT NULL REFERENCES problem_versions,
    -- Digests: of the source, of what its own report shows, and of what the first program of its group showed.
    program TEXT NOT NULL,
    signs TEXT NOT NULL,
    bug TEXT NOT NULL
) STRICT;
CREATE INDEX bug_members_by_program ON bug_members (problem_id, program);
CREATE INDEX bug_members_by_signs ON bug_members (problem_id, signs);
CREATE INDEX bug_members_by_bug ON bug_members (bug, problem_id);

CREATE TABLE bug_notes (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    problem_id INTEGER NOT NULL REFERENCES problems,
    bug TEXT NOT NULL,
    author_id INTEGER NOT NULL REFERENCES users,
    -- What its writer chose. `standing_notes` says whether that still holds.
    for_everyone INTEGER NOT NULL,
    written_at INTEGER NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (problem_id, bug, author_id)
) STRICT;

CREATE TABLE bug_note_reads (
    note_id INTEGER NOT NULL REFERENCES bug_notes ON DELETE CASCADE,
    user_id INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (note_id, user_id)
) STRICT, WITHOUT ROWID;

-- A note reaches everyone only for as long as its writer may edit the problem.
CREATE VIEW standing_notes AS
SELECT n.*, u.name AS author_name,
       n.for_everyone AND (u.role = 'admin' OR u.role = 'instructor' AND (p.owner_id IS u.id
           OR EXISTS (SELECT 1 FROM problem_shares WHERE problem_id = p.id AND user_id = u.id))) AS reaches_everyone
FROM bug_notes n JOIN users u ON u.id = n.author_id JOIN problems p ON p.id = n.problem_id;

-- Each member of a class's staff, assistants too, with each of its learners.
CREATE VIEW staffed AS
SELECT staff.user_id AS staff_id, learner.user_id AS learner_id, c.archived
FROM members learner JOIN members staff ON staff.class_id = learner.class_id JOIN classes c ON c.id = learner.class_id
WHERE staff.role != 'learner' AND staff.accepted AND learner.role = 'learner' AND learner.accepted;
