CREATE TABLE contests (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    entry TEXT NOT NULL CHECK (entry IN ('open', 'class', 'invitation')),
    class_id INTEGER REFERENCES classes,
    -- 1 where everyone competes alone.
    team_size INTEGER NOT NULL CHECK (team_size >= 1),
    scoring TEXT NOT NULL CHECK (scoring IN ('icpc', 'ioi')),
    penalty_minutes INTEGER NOT NULL,
    starts_at INTEGER NOT NULL,
    ends_at INTEGER NOT NULL,
    -- Null where the scoreboard never freezes.
    freezes_at INTEGER,
    -- The hacking phase follows the end. 0 where there is none.
    hack_minutes INTEGER NOT NULL,
    hack_points INTEGER NOT NULL,
    -- How many steps of the reveal have been shown.
    revealed INTEGER NOT NULL DEFAULT 0,
    thawed_at INTEGER,
    finalized_at INTEGER,
    -- Rises with anything that the standings depend on. The triggers below keep it.
    revision INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    CHECK (starts_at < ends_at AND (entry = 'class') = (class_id IS NOT NULL))
) STRICT;

CREATE TABLE jurors (
    contest_id INTEGER NOT NULL REFERENCES contests,
    user_id INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (contest_id, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE contest_invitations (
    contest_id INTEGER NOT NULL REFERENCES contests,
    user_id INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (contest_id, user_id)
) STRICT, WITHOUT ROWID;

-- A problem is in one contest only, so that hiding it and adding hacks to its tests touch nothing else.
CREATE TABLE contest_problems (
    problem_id INTEGER NOT NULL PRIMARY KEY REFERENCES problems,
    contest_id INTEGER NOT NULL REFERENCES contests,
    position INTEGER NOT NULL
) STRICT;
CREATE INDEX contest_problems_by_contest ON contest_problems (contest_id, position);

-- Someone who competes alone is a team of one.
CREATE TABLE teams (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    contest_id INTEGER NOT NULL REFERENCES contests,
    name TEXT NOT NULL,
    join_code TEXT UNIQUE,
    disqualified INTEGER NOT NULL DEFAULT 0,
    -- Set for a team that runs the contest afterwards, on a clock of its own.
    virtual_start INTEGER,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX teams_by_contest ON teams (contest_id);

CREATE TABLE team_members (
    user_id INTEGER NOT NULL REFERENCES users,
    contest_id INTEGER NOT NULL REFERENCES contests,
    team_id INTEGER NOT NULL REFERENCES teams,
    PRIMARY KEY (user_id, contest_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX team_members_by_team ON team_members (team_id);

-- A team's question, or with no team and no question the jury's announcement.
CREATE TABLE clarifications (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    contest_id INTEGER NOT NULL REFERENCES contests,
    team_id INTEGER REFERENCES teams,
    asker_id INTEGER REFERENCES users,
    problem_id INTEGER REFERENCES problems,
    question TEXT,
    answer TEXT,
    public INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    answered_at INTEGER
) STRICT;
CREATE INDEX clarifications_by_contest ON clarifications (contest_id);

CREATE TABLE hacks (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    user_id INTEGER NOT NULL REFERENCES users,
    -- Null in practice.
    team_id INTEGER REFERENCES teams,
    target_id INTEGER NOT NULL REFERENCES submissions,
    -- Null until it is judged. Only the first hack that breaks a program is 'successful'.
    outcome TEXT,
    created_at INTEGER NOT NULL,
    report TEXT,
    input TEXT NOT NULL
) STRICT;
CREATE INDEX hacks_by_user ON hacks (user_id);
CREATE INDEX hacks_by_team ON hacks (team_id) WHERE team_id IS NOT NULL;
CREATE INDEX hacks_by_target ON hacks (target_id);

-- Whether classmates may hack each other's practice code.
ALTER TABLE classes ADD COLUMN hacks INTEGER NOT NULL DEFAULT 0;

-- Settled when the submission is received.
ALTER TABLE submissions ADD COLUMN team_id INTEGER REFERENCES teams;
CREATE INDEX submissions_by_team ON submissions (team_id) WHERE team_id IS NOT NULL;

-- Set if the rejudge covers work for this contest, and then it covers nothing else.
ALTER TABLE rejudges ADD COLUMN contest_id INTEGER REFERENCES contests;

CREATE TRIGGER contest_changed AFTER UPDATE ON contests WHEN new.revision = old.revision BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = new.id;
END;
CREATE TRIGGER contest_submission_insert AFTER INSERT ON submissions WHEN new.team_id IS NOT NULL BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = (SELECT contest_id FROM teams WHERE id = new.team_id);
END;
CREATE TRIGGER contest_submission_delete AFTER DELETE ON submissions WHEN old.team_id IS NOT NULL BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = (SELECT contest_id FROM teams WHERE id = old.team_id);
END;
CREATE TRIGGER contest_judging_insert AFTER INSERT ON judgings BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id =
        (SELECT contest_id FROM submissions s JOIN teams t ON t.id = s.team_id WHERE s.id = new.submission_id);
END;
CREATE TRIGGER contest_hack_update AFTER UPDATE ON hacks BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = (SELECT contest_id FROM teams WHERE id = new.team_id);
END;
CREATE TRIGGER contest_hack_delete AFTER DELETE ON hacks BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = (SELECT contest_id FROM teams WHERE id = old.team_id);
END;
CREATE TRIGGER contest_team_insert AFTER INSERT ON teams BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = new.contest_id;
END;
CREATE TRIGGER contest_team_update AFTER UPDATE ON teams BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = new.contest_id;
END;
CREATE TRIGGER contest_team_delete AFTER DELETE ON teams BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = old.contest_id;
END;
CREATE TRIGGER contest_problem_insert AFTER INSERT ON contest_problems BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = new.contest_id;
END;
CREATE TRIGGER contest_problem_update AFTER UPDATE ON contest_problems BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = new.contest_id;
END;
CREATE TRIGGER contest_problem_delete AFTER DELETE ON contest_problems BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = old.contest_id;
END;
