-- Work that is waiting or being done. A job is deleted in the transaction that stores its result.
CREATE TABLE jobs (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users,
    payload TEXT NOT NULL,
    -- The job's place in the shared line. Null while an earlier job of the same user is waiting.
    place INTEGER,
    -- Names one worker's hold on the job. Only that worker's result is taken.
    lease TEXT,
    lease_until INTEGER,
    attempts INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX jobs_by_place ON jobs (place);
CREATE INDEX jobs_by_user ON jobs (user_id, place);

-- A run on the learner's own input. It counts for nothing, and only the latest few are kept.
CREATE TABLE trials (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    user_id INTEGER NOT NULL REFERENCES users,
    problem_id INTEGER NOT NULL REFERENCES problems,
    created_at INTEGER NOT NULL,
    report TEXT,
    typed_input TEXT NOT NULL,
    program_input TEXT NOT NULL,
    code TEXT NOT NULL
) STRICT;
CREATE INDEX trials_by_user ON trials (user_id);
