-- Exactly one row.
CREATE TABLE leaderboard (
    id INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    enabled INTEGER NOT NULL,
    -- The last judging that `leaderboard_points` takes into account. Setting it to 0 has them all counted again.
    counted_judging INTEGER NOT NULL
) STRICT;
INSERT INTO leaderboard (id, enabled, counted_judging) VALUES (1, 1, 0);

-- In how many ways each user has solved each problem: a copy of what their judgings say.
CREATE TABLE leaderboard_points (
    user_id INTEGER NOT NULL REFERENCES users,
    problem_id INTEGER NOT NULL REFERENCES problems,
    ways INTEGER NOT NULL,
    PRIMARY KEY (user_id, problem_id)
) STRICT, WITHOUT ROWID;

-- Learners who chose to stay out.
CREATE TABLE leaderboard_absences (
    user_id INTEGER NOT NULL PRIMARY KEY REFERENCES users
) STRICT;
