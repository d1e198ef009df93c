-- A due time or a cut-off takes in the whole of its minute.
UPDATE assignments SET due_at = due_at / 60000 * 60000 + 59999, closes_at = closes_at / 60000 * 60000 + 59999;
UPDATE extensions SET due_at = due_at / 60000 * 60000 + 59999, closes_at = closes_at / 60000 * 60000 + 59999;

-- Points for test cases that nobody has earned any of, and that nobody can, come off their assignment's total.
-- One that has closed is history, and an override may have made up for them, so both stay as they are.
CREATE TEMP TABLE unearnable AS
SELECT part.assignment_id, part.problem_id, part.points
FROM assignment_parts part JOIN problem_versions v ON v.problem_id = part.problem_id
WHERE part.kind = 'tests' AND part.points > 0
  AND part.assignment_id IN (SELECT assignment_id FROM open_spans WHERE closes_at >= unixepoch() * 1000)
  AND part.assignment_id NOT IN (SELECT assignment_id FROM grade_overrides)
  AND v.number = (SELECT max(number) FROM problem_versions WHERE problem_id = part.problem_id)
  AND v.spec ->> '$.game' IS NULL
  AND NOT (
      coalesce(json_array_length(v.spec, '$.validators'), 0) > 0
      AND v.spec ->> '$.checker.interactor' IS NULL
      AND EXISTS (SELECT 1 FROM json_each(v.spec, '$.solutions') WHERE value ->> 'permitted' = '["accepted"]')
      AND EXISTS (SELECT 1 FROM json_each(v.spec, '$.solutions')
                  WHERE json_array_length(value, '$.required') > 0
                    AND value ->> 'folder' NOT IN ('time_limit_exceeded', 'brute_force')))
  AND NOT EXISTS (
      SELECT 1 FROM submissions s JOIN judgings j ON j.submission_id = s.id AND j.current
      WHERE s.assignment_id = part.assignment_id AND s.problem_id = part.problem_id AND s.kind = 'tests' AND j.score > 0);

INSERT INTO audit_log (created_at, topic, class_id, text)
SELECT unixepoch() * 1000, 'grades', a.class_id,
       printf('Changed “%s”: %s (Test cases) from %g to 0 points, since nobody can earn them.',
              a.title, p.title, u.points / 100.0)
FROM unearnable u JOIN assignments a ON a.id = u.assignment_id JOIN problems p ON p.id = u.problem_id;

UPDATE assignment_parts SET points = 0
WHERE kind = 'tests' AND (assignment_id, problem_id) IN (SELECT assignment_id, problem_id FROM unearnable);
DROP TABLE unearnable;

-- One right answer for an assignment now solves its problem, so every learner's solved ways are counted again.
UPDATE leaderboard SET counted_judging = 0;

-- JSON: the assignments that took the learner's work on the problem when the row was dealt. It counts for no other.
ALTER TABLE questions ADD COLUMN dealt_during TEXT NOT NULL DEFAULT '[]';
UPDATE questions SET dealt_during = (
    SELECT json_group_array(a.id) FROM assignments a
    JOIN members m ON m.class_id = a.class_id AND m.user_id = questions.user_id
    LEFT JOIN window_starts w ON w.assignment_id = a.id AND w.user_id = questions.user_id
    WHERE a.id IN (SELECT assignment_id FROM assignment_parts WHERE problem_id = questions.problem_id)
      AND max(a.opens_at, a.created_at) <= questions.created_at
      AND (a.window_minutes IS NULL OR w.started_at <= questions.created_at))
WHERE open;
