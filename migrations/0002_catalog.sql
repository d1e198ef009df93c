CREATE TABLE problems (
    id INTEGER NOT NULL PRIMARY KEY,
    slug TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    statement TEXT NOT NULL,
    editorial TEXT NOT NULL,
    -- JSON: the statement's images and attachments, by name.
    assets TEXT NOT NULL DEFAULT '{}',
    published INTEGER NOT NULL,
    -- Rises with every change, so that a cached copy is known to be current.
    revision INTEGER NOT NULL DEFAULT 1,
    -- The revision that last changed the text. A form opened before it is stale.
    prose_revision INTEGER NOT NULL DEFAULT 1,
    created_at INTEGER NOT NULL
) STRICT;

-- What decides verdicts. A version never changes; the highest number is the current one.
CREATE TABLE problem_versions (
    id INTEGER NOT NULL PRIMARY KEY,
    problem_id INTEGER NOT NULL REFERENCES problems,
    number INTEGER NOT NULL,
    spec TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (problem_id, number)
) STRICT;

-- Each built-in problem as it was last shipped. Where the stored problem differs, an instructor has edited it.
CREATE TABLE shipped_problems (
    problem_id INTEGER NOT NULL PRIMARY KEY REFERENCES problems,
    title TEXT NOT NULL,
    statement TEXT NOT NULL,
    editorial TEXT NOT NULL,
    spec TEXT NOT NULL
) STRICT;
