-- A cache of runs that someone has asked to step through. A row serves every reader whom the policy allows.
CREATE TABLE traces (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    -- A hash of the submission or trial, the problem's version and the input.
    run_key TEXT NOT NULL UNIQUE,
    -- Who asked first. It counts among the few that are kept for them.
    user_id INTEGER NOT NULL REFERENCES users,
    submission_id INTEGER REFERENCES submissions,
    trial_id INTEGER REFERENCES trials ON DELETE CASCADE,
    version_id INTEGER NOT NULL REFERENCES problem_versions,
    created_at INTEGER NOT NULL,
    -- Null until its job has ended.
    ended_at INTEGER,
    state TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'made', 'untraceable', 'failed')),
    -- All of standard input. Dropped when the job ends.
    input TEXT,
    trace TEXT,
    CHECK ((submission_id IS NULL) != (trial_id IS NULL))
) STRICT;
CREATE INDEX traces_by_user ON traces (user_id);
CREATE INDEX traces_by_submission ON traces (submission_id) WHERE submission_id IS NOT NULL;
CREATE INDEX traces_by_trial ON traces (trial_id) WHERE trial_id IS NOT NULL;
