-- A problem's page reads one learner's work on that problem, however long their history.
CREATE INDEX submissions_by_user_and_problem ON submissions (user_id, problem_id);

-- These two hold all that a grade depends on, so that a large gradebook reads neither table.
DROP INDEX submissions_by_assignment;
CREATE INDEX submissions_by_assignment
    ON submissions (assignment_id, user_id, problem_id, kind, created_at, public_id) WHERE assignment_id IS NOT NULL;
CREATE INDEX current_results ON judgings (submission_id, verdict, score, current) WHERE current;
