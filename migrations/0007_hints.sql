-- A problem's summary, difficulty, tags and hints, as JSON.
ALTER TABLE problems ADD COLUMN guide TEXT NOT NULL DEFAULT '{}';
-- The revision that last changed the guide. A form opened before it is stale.
ALTER TABLE problems ADD COLUMN guide_revision INTEGER NOT NULL DEFAULT 1;
ALTER TABLE shipped_problems ADD COLUMN guide TEXT NOT NULL DEFAULT '{}';

-- Hints open in order, so a learner's numbers on a problem run from 1 without a gap.
CREATE TABLE hint_openings (
    user_id INTEGER NOT NULL REFERENCES users,
    problem_id INTEGER NOT NULL REFERENCES problems,
    number INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (user_id, problem_id, number)
) STRICT, WITHOUT ROWID;
