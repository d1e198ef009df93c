-- Set on background jobs. They have no place in the line, and are taken only when it is empty.
ALTER TABLE jobs ADD COLUMN batch INTEGER;
CREATE INDEX background_jobs ON jobs (id) WHERE batch IS NOT NULL;

CREATE INDEX judgings_by_submission ON judgings (submission_id);

CREATE TABLE rejudges (
    id INTEGER NOT NULL PRIMARY KEY,
    public_id TEXT NOT NULL UNIQUE,
    user_id INTEGER NOT NULL REFERENCES users,
    -- Which submissions were asked for, in words.
    scope TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'applied', 'discarded')),
    created_at INTEGER NOT NULL
) STRICT;

-- A submission's new result, null until it is known. It becomes a judging only when the rejudge is applied.
CREATE TABLE rejudge_results (
    rejudge_id INTEGER NOT NULL REFERENCES rejudges,
    submission_id INTEGER NOT NULL REFERENCES submissions,
    -- The judging that was current when the rejudge was closed.
    compared_with INTEGER REFERENCES judgings,
    version_id INTEGER REFERENCES problem_versions,
    verdict TEXT,
    score INTEGER,
    misconception TEXT,
    -- Dropped when the rejudge is closed.
    report TEXT,
    PRIMARY KEY (rejudge_id, submission_id)
) STRICT;

-- What applying does to each submission. The preview and the applying both read this, so they cannot disagree.
CREATE VIEW rejudge_effects AS
SELECT r.*, j.id AS old_id, j.verdict AS old_verdict, j.score AS old_score,
    CASE
        WHEN r.verdict IS NULL OR j.id IS NULL THEN 'waiting'
        WHEN r.verdict = 'judge_error' THEN 'failed'
        WHEN j.version_id > r.version_id THEN 'overtaken'
        WHEN j.verdict = r.verdict AND j.score = r.score THEN 'same'
        ELSE 'changed'
    END AS effect
FROM rejudge_results r
LEFT JOIN judgings j
    ON j.id = coalesce(r.compared_with, (SELECT id FROM judgings WHERE submission_id = r.submission_id AND current));
