-- A cached scoreboard holds its problems' titles.
CREATE TRIGGER contest_problem_renamed AFTER UPDATE OF title, slug ON problems BEGIN
    UPDATE contests SET revision = revision + 1 WHERE id = (SELECT contest_id FROM contest_problems WHERE problem_id = new.id);
END;
