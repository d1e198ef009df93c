-- The folder of a built-in problem. It is the slug too, unless the site already had a problem with that slug.
ALTER TABLE problems ADD COLUMN builtin TEXT;
UPDATE problems SET builtin = slug WHERE id IN (SELECT problem_id FROM last_packages WHERE origin = 'builtin');
CREATE UNIQUE INDEX problems_by_builtin ON problems (builtin) WHERE builtin IS NOT NULL;

-- Instructors' own tracks. The built-in ones are in the binary.
CREATE TABLE tracks (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    -- Null once its maker is erased, when it belongs to the admins.
    owner_id INTEGER REFERENCES users,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    audience TEXT NOT NULL CHECK (audience IN ('owner', 'classes', 'everyone')),
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE track_problems (
    track_id INTEGER NOT NULL REFERENCES tracks,
    problem_id INTEGER NOT NULL REFERENCES problems,
    position INTEGER NOT NULL,
    PRIMARY KEY (track_id, problem_id)
) STRICT, WITHOUT ROWID;

-- Markdown with maths.
ALTER TABLE assignments ADD COLUMN description TEXT NOT NULL DEFAULT '';
