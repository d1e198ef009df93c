-- A stored problem knows its contest, and is cached by revision.
CREATE TRIGGER problem_joins_contest AFTER INSERT ON contest_problems BEGIN
    UPDATE problems SET revision = revision + 1 WHERE id = new.problem_id;
END;
CREATE TRIGGER problem_leaves_contest AFTER DELETE ON contest_problems BEGIN
    UPDATE problems SET revision = revision + 1 WHERE id = old.problem_id;
END;
