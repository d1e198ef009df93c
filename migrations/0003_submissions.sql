-- A row dealt to one learner.
CREATE TABLE questions (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    user_id INTEGER NOT NULL REFERENCES users,
    problem_id INTEGER NOT NULL REFERENCES problems,
    kind TEXT NOT NULL CHECK (kind IN ('answer', 'table')),
    row TEXT NOT NULL,
    -- The misconception that the row was chosen to defeat.
    target TEXT,
    open INTEGER NOT NULL DEFAULT 1,
    created_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX one_open_question ON questions (user_id, problem_id, kind) WHERE open;
CREATE INDEX questions_by_user ON questions (user_id, problem_id);

-- What a learner sent. It never changes.
CREATE TABLE submissions (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    user_id INTEGER NOT NULL REFERENCES users,
    problem_id INTEGER NOT NULL REFERENCES problems,
    kind TEXT NOT NULL,
    language TEXT,
    question_id INTEGER UNIQUE REFERENCES questions,
    created_at INTEGER NOT NULL,
    -- JSON. Last, so that reading the other columns never walks through it.
    work TEXT NOT NULL
) STRICT;
CREATE INDEX submissions_by_user ON submissions (user_id);
CREATE INDEX submissions_by_problem ON submissions (problem_id);

-- Each time a submission was judged. The current one gives its result.
CREATE TABLE judgings (
    id INTEGER NOT NULL PRIMARY KEY,
    submission_id INTEGER NOT NULL REFERENCES submissions,
    version_id INTEGER NOT NULL REFERENCES problem_versions,
    current INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    score INTEGER NOT NULL CHECK (score BETWEEN 0 AND 100),
    misconception TEXT,
    created_at INTEGER NOT NULL,
    report TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX one_current_judging ON judgings (submission_id) WHERE current;

-- Learners who asked for an editorial before they had solved its problem.
CREATE TABLE editorial_openings (
    user_id INTEGER NOT NULL REFERENCES users,
    problem_id INTEGER NOT NULL REFERENCES problems,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (user_id, problem_id)
) STRICT, WITHOUT ROWID;
