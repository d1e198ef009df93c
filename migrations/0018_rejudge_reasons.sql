-- What the learners whose results change are told. It may be empty.
ALTER TABLE rejudges ADD COLUMN reason TEXT NOT NULL DEFAULT '';
-- Sentences for whoever started it, as a JSON array: what went to others, and what was left out.
ALTER TABLE rejudges ADD COLUMN remarks TEXT NOT NULL DEFAULT '[]';
CREATE INDEX open_rejudges ON rejudges (user_id) WHERE state = 'open';

-- The name of the test that the new result fails. It outlasts the report.
ALTER TABLE rejudge_results ADD COLUMN failed_test TEXT;
UPDATE rejudge_results SET failed_test = (
    SELECT value ->> 'name' FROM json_each(report, '$.code.tests') WHERE value ->> 'verdict' != 'accepted'
    ORDER BY key LIMIT 1)
WHERE report IS NOT NULL;
