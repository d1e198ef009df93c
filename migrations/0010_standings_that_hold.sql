-- What keeps a contest's standings right through a reveal, a disqualification, the final judging and an erasure.

-- The cells that the reveal has opened. `contests.revealed` is the number of the latest step.
CREATE TABLE revealed_cells (
    team_id INTEGER NOT NULL REFERENCES teams ON DELETE CASCADE,
    problem_id INTEGER NOT NULL REFERENCES problems,
    step INTEGER NOT NULL,
    PRIMARY KEY (team_id, problem_id)
) STRICT, WITHOUT ROWID;

-- Set on an erased user's work that is kept for the standings: it has a result, but no source to judge or show.
ALTER TABLE submissions ADD COLUMN erased INTEGER NOT NULL DEFAULT 0;

-- The problem of which the contest has a copy. Null where it took the problem itself.
ALTER TABLE contest_problems ADD COLUMN original_id INTEGER REFERENCES problems ON DELETE SET NULL;
-- A copy's slug is the start of its original's, and six hexadecimal digits.
UPDATE contest_problems SET original_id = (
    SELECT min(original.id) FROM problems copy, problems original
    WHERE copy.id = contest_problems.problem_id AND original.id < copy.id
      AND copy.slug GLOB rtrim(substr(original.slug, 1, 40), '-') || '-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]');

ALTER TABLE rejudges ADD COLUMN is_final_judging INTEGER NOT NULL DEFAULT 0;
UPDATE rejudges SET is_final_judging = 1 WHERE contest_id IS NOT NULL AND scope GLOB 'Final judging of *';

-- The successful hacks that a final judging has dealt with.
CREATE TABLE hack_tests (
    hack_id INTEGER NOT NULL PRIMARY KEY REFERENCES hacks ON DELETE CASCADE,
    -- The first version known to have the case among its tests. Null if the problem's validator refused it.
    version_id INTEGER REFERENCES problem_versions
) STRICT;

-- The outcome that is due to each hack that broke its target. Of those that broke one program, or one team's problem,
-- the first received is the success, whichever was judged first. A disqualified team's takes it from no other team.
CREATE VIEW hack_precedence AS
SELECT h.id AS hack_id, s.problem_id, CASE WHEN EXISTS (
    SELECT 1 FROM submissions alike JOIN hacks earlier ON earlier.target_id = alike.id
    LEFT JOIN teams t ON t.id = earlier.team_id
    WHERE (alike.id = s.id OR alike.team_id = s.team_id AND alike.problem_id = s.problem_id)
      AND earlier.id < h.id AND earlier.class_id IS h.class_id AND earlier.outcome IN ('successful', 'duplicate')
      AND (t.id IS NULL OR t.id = h.team_id OR NOT t.disqualified)
) THEN 'duplicate' ELSE 'successful' END AS due
FROM hacks h JOIN submissions s ON s.id = h.target_id WHERE h.outcome IN ('successful', 'duplicate');

UPDATE hacks SET outcome = (SELECT due FROM hack_precedence WHERE hack_id = hacks.id)
WHERE outcome = 'duplicate'
  AND team_id IN (SELECT t.id FROM teams t JOIN contests c ON c.id = t.contest_id WHERE c.finalized_at IS NULL);

-- What SQL alone cannot bring up to date. The server empties both tables when it starts, before it takes any work.
CREATE TABLE reports_to_regroup (judging_id INTEGER, rejudge_id INTEGER, submission_id INTEGER) STRICT;
INSERT INTO reports_to_regroup (judging_id)
SELECT id FROM judgings WHERE json_array_length(report, '$.code.groups') > 0;
INSERT INTO reports_to_regroup (rejudge_id, submission_id)
SELECT rejudge_id, submission_id FROM rejudge_results WHERE json_array_length(report, '$.code.groups') > 0;

CREATE TABLE reveals_to_replay (contest_id INTEGER NOT NULL PRIMARY KEY) STRICT;
INSERT INTO reveals_to_replay SELECT id FROM contests WHERE revealed > 0 AND thawed_at IS NULL;
