-- Set on a job that only adds to a stored result. It has no place in the line, and the lowest rank is taken first.
ALTER TABLE jobs ADD COLUMN follow_up_rank INTEGER;
CREATE INDEX follow_up_jobs ON jobs (follow_up_rank) WHERE follow_up_rank IS NOT NULL;

-- A judging awaits its explanation for as long as there is a job that names it.
ALTER TABLE jobs ADD COLUMN explained_judging INTEGER AS (payload ->> '$.explanation.judging_id');
CREATE INDEX explanation_jobs ON jobs (explained_judging) WHERE explained_judging IS NOT NULL;
