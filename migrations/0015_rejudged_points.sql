-- The points of each of the new result's groups, as a JSON array. Set when the rejudge is closed and the report dropped.
ALTER TABLE rejudge_results ADD COLUMN kept_points TEXT;

-- What applying does to each submission. The preview and the applying both read this, so they cannot disagree.
-- An IOI contest counts each group's points, which can change while the verdict and the score stay.
DROP VIEW rejudge_effects;
CREATE VIEW rejudge_effects AS
SELECT *,
    CASE
        WHEN verdict IS NULL OR old_id IS NULL THEN 'waiting'
        WHEN verdict = 'judge_error' THEN 'failed'
        WHEN old_version_id > version_id THEN 'overtaken'
        WHEN old_verdict != verdict OR old_score != score OR old_points != points THEN 'changed'
        ELSE 'same'
    END AS effect
FROM (
    SELECT r.*, j.id AS old_id, j.version_id AS old_version_id, j.verdict AS old_verdict, j.score AS old_score,
        CASE WHEN c.id IS NOT NULL THEN
            (SELECT json_group_array(round(value ->> 'points', 6)) FROM json_each(j.report, '$.code.groups'))
        END AS old_points,
        CASE WHEN c.id IS NOT NULL AND r.report IS NOT NULL THEN
            (SELECT json_group_array(round(value ->> 'points', 6)) FROM json_each(r.report, '$.code.groups'))
        ELSE r.kept_points END AS points
    FROM rejudge_results r
    JOIN rejudges ON rejudges.id = r.rejudge_id
    LEFT JOIN contests c ON c.id = rejudges.contest_id AND c.scoring = 'ioi'
    LEFT JOIN judgings j
        ON j.id = coalesce(r.compared_with, (SELECT id FROM judgings WHERE submission_id = r.submission_id AND current))
);
