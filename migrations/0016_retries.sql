-- A job that fails through a fault of the judge stays, out of the line, and is tried again at `retry_at`.
ALTER TABLE jobs ADD COLUMN retry_at INTEGER;
ALTER TABLE jobs ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN cause TEXT;
CREATE INDEX failed_jobs ON jobs (retry_at) WHERE retry_at IS NOT NULL;

-- Submissions whose judge error is not their last word. Grades and standings show them as waiting.
CREATE VIEW retried_submissions AS
SELECT s.id AS submission_id, job.id AS job_id, job.user_id, job.cause
FROM jobs job CROSS JOIN submissions s ON s.public_id = job.payload ->> '$.submission'
WHERE job.retry_at IS NOT NULL
  AND EXISTS (SELECT 1 FROM judgings WHERE submission_id = s.id AND current AND verdict = 'judge_error');

-- A submission that has ever had one takes no attempt.
CREATE INDEX judge_errors ON judgings (submission_id) WHERE verdict = 'judge_error';
