-- A name is on the leaderboard only by its owner's choice, and a link opens no more than its maker already runs.

-- Nobody was asked before, so everyone starts outside.
ALTER TABLE users ADD COLUMN on_leaderboard INTEGER NOT NULL DEFAULT 0;
DROP TABLE leaderboard_absences;

-- The totals and ranks now come from one cached query.
DROP TRIGGER total_follows_new_points;
DROP TRIGGER total_follows_lost_points;
DROP TRIGGER total_follows_account;
DROP TRIGGER totals_follow_publishing;
DROP VIEW leaderboard_refresh;
DROP TABLE leaderboard_totals;
DROP TABLE leaderboard_tiers;

-- The maker of a waiting link is in the audit log: a reset link lasts a day, and a roster's 14 days.
ALTER TABLE reset_links ADD COLUMN maker_id INTEGER REFERENCES users;
UPDATE reset_links SET maker_id = (
    SELECT actor_id FROM (
        SELECT actor_id, abs(created_at + 86400000 - reset_links.expires_at) AS gap FROM audit_log
        WHERE subject_id = reset_links.user_id AND text = 'Made a password reset link.'
        UNION ALL
        SELECT actor_id, abs(created_at + 14 * 86400000 - reset_links.expires_at) FROM audit_log
        WHERE class_id IN (SELECT class_id FROM members WHERE user_id = reset_links.user_id)
          AND (text LIKE 'Imported a roster:%' OR text LIKE 'Made new sign-in links:%'))
    WHERE gap < 60000 ORDER BY gap LIMIT 1);
DELETE FROM reset_links WHERE maker_id IS NULL;

-- Whose link may set whose password. Whoever makes a link can use it, so an instructor's works only for a learner of
-- theirs whose account holds nothing from anyone else's class or contest. An account that nobody has signed in to
-- holds nothing by being listed as a learner. Staff get a link only from an admin, for their first password.
CREATE VIEW link_makers AS
SELECT maker.id AS maker_id, owner.id AS user_id FROM users maker, users owner
WHERE NOT maker.disabled AND NOT owner.disabled AND CASE maker.role
    WHEN 'admin' THEN owner.role = 'learner' OR NOT EXISTS (SELECT 1 FROM passwords WHERE user_id = owner.id)
    ELSE owner.role = 'learner'
        AND EXISTS (SELECT 1 FROM taught WHERE instructor_id = maker.id AND learner_id = owner.id)
        AND NOT EXISTS (
            SELECT class_id FROM members WHERE user_id = owner.id AND accepted
                AND (role != 'learner' OR EXISTS (SELECT 1 FROM passwords WHERE user_id = owner.id))
            UNION SELECT a.class_id FROM submissions s JOIN assignments a ON a.id = s.assignment_id
                WHERE s.user_id = owner.id
            UNION SELECT class_id FROM hacks WHERE user_id = owner.id AND class_id IS NOT NULL
            UNION SELECT a.class_id FROM grade_overrides o JOIN assignments a ON a.id = o.assignment_id
                WHERE o.user_id = owner.id
            EXCEPT SELECT class_id FROM members WHERE user_id = maker.id AND role = 'instructor')
        AND NOT EXISTS (
            SELECT contest_id FROM team_members WHERE user_id = owner.id
            UNION SELECT contest_id FROM jurors WHERE user_id = owner.id
            EXCEPT SELECT contest_id FROM jurors WHERE user_id = maker.id)
    END;
