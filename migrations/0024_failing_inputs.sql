-- What explanations have found, for the next search and for the problem's author.

-- One row for each judging whose report shows an input, or an exchange, on which the program fails.
CREATE TABLE failing_inputs (
    judging_id INTEGER NOT NULL PRIMARY KEY REFERENCES judgings,
    problem_id INTEGER NOT NULL REFERENCES problems,
    -- The input as a test case is typed. Null unless it is worth trying on other programs.
    lead TEXT
) STRICT;
CREATE INDEX leads_by_problem ON failing_inputs (problem_id) WHERE lead IS NOT NULL;

INSERT INTO failing_inputs (judging_id, problem_id)
SELECT j.id, s.problem_id FROM submissions s JOIN judgings j ON j.submission_id = s.id
WHERE s.kind = 'code' AND json_type(j.report, '$.counterexample') = 'object';

CREATE INDEX suites_by_problem ON submissions (problem_id) WHERE kind = 'tests';

-- Until when nothing in a submission may reach another learner: the last close of its assignment, or the end of its
-- contest, with the hacking phase or by a virtual team's own clock. Asking `open_spans` for each submission would read
-- every assignment.
CREATE VIEW embargoes AS
SELECT s.id AS submission_id, max(
    coalesce((SELECT max(max(a.closes_at, coalesce(e.due_at, 0), coalesce(e.closes_at, 0)))
              FROM assignments a JOIN classes c ON c.id = a.class_id LEFT JOIN extensions e ON e.assignment_id = a.id
              WHERE a.id = s.assignment_id AND NOT c.archived), 0),
    coalesce((SELECT max(c.ends_at + c.hack_minutes * 60000, coalesce(t.virtual_start + c.ends_at - c.starts_at, 0))
              FROM teams t JOIN contests c ON c.id = t.contest_id WHERE t.id = s.team_id), 0)
) AS ends_at
FROM submissions s;

-- Legal inputs on which a problem's accepted solutions disagree. Only those who edit the problem see them.
CREATE TABLE disagreements (
    id INTEGER NOT NULL PRIMARY KEY,
    version_id INTEGER NOT NULL REFERENCES problem_versions,
    input TEXT NOT NULL,
    -- JSON: each solution's path, and what it printed or how it failed.
    results TEXT NOT NULL,
    UNIQUE (version_id, input)
) STRICT;

-- Set where the trial's input is the one that this submission's report shows.
ALTER TABLE trials ADD COLUMN rerun_of TEXT;
