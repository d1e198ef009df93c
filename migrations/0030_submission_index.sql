-- A problem's page reads one learner's work on that problem, however long their history.
CREATE INDEX submissions_by_user_and_problem ON submissions (user_id, problem_id);
