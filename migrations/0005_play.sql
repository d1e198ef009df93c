-- A game against the engine. The engine replies in the same transaction, so an open game awaits its learner.
CREATE TABLE games (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    user_id INTEGER NOT NULL REFERENCES users,
    problem_id INTEGER NOT NULL REFERENCES problems,
    -- Holds the rules that the game is played by.
    version_id INTEGER NOT NULL REFERENCES problem_versions,
    row TEXT NOT NULL,
    dealt INTEGER NOT NULL,
    learner_first INTEGER NOT NULL,
    engine TEXT NOT NULL,
    moves TEXT NOT NULL,
    -- Set for good by an undo, a hint or a retry.
    assisted INTEGER NOT NULL,
    hint_shown INTEGER NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL,
    -- Rises with every change, so that a stale or repeated move is noticed.
    revision INTEGER NOT NULL DEFAULT 1,
    submission TEXT REFERENCES submissions (public_id),
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX games_by_user ON games (user_id, problem_id);
