-- How far an assignment's full feedback goes. Those that are set already mark no lines until their instructor says so.
ALTER TABLE assignments ADD COLUMN suspect_lines TEXT NOT NULL DEFAULT 'none'
    CHECK (suspect_lines IN ('none', 'lines', 'edit'));

-- Set on a follow-up that runs beside the slots and holds none. Such jobs are ranked among themselves.
ALTER TABLE jobs ADD COLUMN is_side INTEGER NOT NULL DEFAULT 0;
DROP INDEX follow_up_jobs;
CREATE INDEX follow_up_jobs ON jobs (is_side, follow_up_rank) WHERE follow_up_rank IS NOT NULL;

-- A judging awaits its suspect lines for as long as there is a job that names it.
ALTER TABLE jobs ADD COLUMN repaired_judging INTEGER AS (payload ->> '$.repair.judging_id');
CREATE INDEX repair_jobs ON jobs (repaired_judging) WHERE repaired_judging IS NOT NULL;
