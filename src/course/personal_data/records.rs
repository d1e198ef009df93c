//! Everything stored about a user except their submissions' work and reports, which the policy must see first.
//! Hacks are read one at a time, as each may be large.

use serde_json::{Map, Value, json};

use crate::account::User;
use crate::db::{Db, PublicId, Time};
use crate::error::Result;

/// Oldest first.
pub async fn submission_ids(db: &Db, user: &User) -> Result<Vec<PublicId>> {
    let query = sqlx::query_scalar!(
        r#"SELECT public_id AS "id!: PublicId" FROM submissions WHERE user_id = ? ORDER BY submissions.id"#,
        user.id
    );
    Ok(query.fetch_all(db.read()).await?)
}

/// Oldest first.
pub async fn hack_ids(db: &Db, user: &User) -> Result<Vec<i64>> {
    Ok(sqlx::query_scalar!("SELECT id FROM hacks WHERE user_id = ? ORDER BY id", user.id).fetch_all(db.read()).await?)
}

pub async fn hack(db: &Db, id: i64) -> Result<Value> {
    let query = sqlx::query!(
        r#"SELECT public_id, input, outcome, created_at AS "created_at: Time" FROM hacks WHERE id = ?"#,
        id
    );
    let hack = query.fetch_one(db.read()).await?;
    Ok(json!({ "id": hack.public_id, "input": hack.input, "outcome": hack.outcome, "created_at": hack.created_at }))
}

/// Leaves out secrets, other people's names, and whatever would give an answer away.
pub async fn records(db: &Db, user: &User) -> Result<Map<String, Value>> {
    let query = sqlx::query_scalar!(
        r#"SELECT json_object(
            'account', json_object('id', u.public_id, 'name', u.name, 'role', u.role, 'created_at', u.created_at,
                'roster_email', u.roster_email,
                'has_password', json(iif(u.id IN (SELECT user_id FROM passwords), 'true', 'false')),
                'on_leaderboard', json(iif(u.on_leaderboard, 'true', 'false')),
                'reset_link_expires_at', (SELECT expires_at FROM reset_links WHERE user_id = u.id)),
            'sessions', json((SELECT json_group_array(json_object('expires_at', expires_at))
                FROM sessions WHERE user_id = u.id)),
            'api_tokens', json((SELECT json_group_array(json_object('label', label, 'created_at', created_at))
                FROM api_tokens WHERE user_id = u.id)),
            'classes', json((SELECT json_group_array(json_object('class', c.name, 'role', m.role,
                    'full_name', full_name, 'email', email, 'student_id', student_id, 'section', section,
                    'canvas_id', canvas_id, 'login', login, 'moodle_email', moodle_email,
                    'accepted', json(iif(accepted, 'true', 'false')), 'created_at', m.created_at))
                FROM members m JOIN classes c ON c.id = class_id WHERE user_id = u.id)),
            'former_classes', json((SELECT json_group_array(json_object('class', c.name,
                    'full_name', full_name, 'email', email, 'student_id', student_id, 'section', section,
                    'canvas_id', canvas_id, 'login', login, 'moodle_email', moodle_email))
                FROM former_members JOIN classes c ON c.id = class_id WHERE user_id = u.id)),
            'merges', json_object(
                'merged_into_another', json(iif(u.id IN (SELECT user_id FROM merged_accounts), 'true', 'false')),
                'accounts_merged_in', (SELECT count(*) FROM merged_accounts WHERE into_id = u.id)),
            'extensions', json((SELECT json_group_array(json_object('assignment', a.public_id, 'due_at', e.due_at,
                    'closes_at', e.closes_at, 'extra_minutes', extra_minutes))
                FROM extensions e JOIN assignments a ON a.id = assignment_id WHERE user_id = u.id)),
            'timed_windows', json((SELECT json_group_array(json_object('assignment', a.public_id, 'title', title,
                    'started_at', started_at))
                FROM window_starts JOIN assignments a ON a.id = assignment_id WHERE user_id = u.id)),
            'grade_overrides', json((SELECT json_group_array(json_object('assignment', a.public_id, 'title', title,
                    'points', points / 100.0, 'reason', reason, 'created_at', o.created_at))
                FROM grade_overrides o JOIN assignments a ON a.id = assignment_id WHERE user_id = u.id)),
            'comments_received', json((SELECT json_group_array(json_object('submission', s.public_id, 'text', text,
                    'created_at', c.created_at))
                FROM submissions s JOIN comments c ON c.submission_id = s.id WHERE s.user_id = u.id)),
            'comments_written', json((SELECT json_group_array(json_object('text', text, 'created_at', created_at))
                FROM comments WHERE author_id = u.id)),
            'notes_written', json((SELECT json_group_array(json_object('problem', slug, 'text', n.text,
                    'for_everyone', json(iif(for_everyone, 'true', 'false')), 'written_at', written_at))
                FROM bug_notes n JOIN problems p ON p.id = n.problem_id WHERE n.author_id = u.id)),
            'notes_read', json((SELECT json_group_array(json_object('problem', slug))
                FROM bug_note_reads r JOIN bug_notes n ON n.id = r.note_id JOIN problems p ON p.id = n.problem_id
                WHERE r.user_id = u.id)),
            'judgings', json((SELECT json_group_array(json_object('submission', s.public_id, 'verdict', verdict,
                    'score', score, 'created_at', j.created_at))
                FROM submissions s JOIN judgings j ON j.submission_id = s.id WHERE s.user_id = u.id)),
            'notices', json((SELECT json_group_array(json_object('submission', s.public_id,
                    'grade_before', grade_before / 100.0, 'grade_after', grade_after / 100.0,
                    'read', json(iif(is_read, 'true', 'false')), 'created_at', j.created_at))
                FROM notices n JOIN judgings j ON j.id = n.new_id JOIN submissions s ON s.id = j.submission_id
                WHERE n.user_id = u.id)),
            'questions', json((SELECT json_group_array(json_object('id', q.public_id, 'problem', slug, 'kind', kind,
                    'row', json(iif(json_valid(q.row), q.row, NULL)), 'input', iif(json_valid(q.row), NULL, q.row),
                    'created_at', q.created_at))
                FROM questions q JOIN problems p ON p.id = problem_id WHERE user_id = u.id)),
            'games', json((SELECT json_group_array(json_object('id', g.public_id, 'problem', slug, 'row', json(g.row),
                    'learner_first', json(iif(learner_first, 'true', 'false')), 'engine', engine,
                    'moves', json(moves), 'created_at', g.created_at,
                    'submission', (SELECT public_id FROM submissions WHERE id = g.submission_id)))
                FROM games g JOIN problems p ON p.id = problem_id WHERE user_id = u.id)),
            'trials', json((SELECT json_group_array(json_object('problem', slug, 'input', iif(rerun_of IS NULL, typed_input, NULL),
                    'rerun_of', rerun_of,
                    'code', json(code), 'created_at', t.created_at))
                FROM trials t JOIN problems p ON p.id = problem_id WHERE user_id = u.id)),
            'traces', json((SELECT json_group_array(json_object('created_at', t.created_at,
                    'submission', (SELECT public_id FROM submissions WHERE id = t.submission_id)))
                FROM traces t WHERE user_id = u.id)),
            'hints_opened', json((SELECT json_group_array(json_object('problem', slug, 'number', number,
                    'created_at', o.created_at))
                FROM hint_openings o JOIN problems p ON p.id = problem_id WHERE user_id = u.id)),
            'editorials_opened', json((SELECT json_group_array(json_object('problem', slug, 'created_at', o.created_at))
                FROM editorial_openings o JOIN problems p ON p.id = problem_id WHERE user_id = u.id)),
            'contests_entered', json((SELECT json_group_array(json_object('contest', c.title, 'team', t.name,
                    'disqualified', json(iif(disqualified, 'true', 'false')), 'virtual_start_at', virtual_start))
                FROM team_members m JOIN teams t ON t.id = m.team_id JOIN contests c ON c.id = m.contest_id
                WHERE m.user_id = u.id)),
            'contest_invitations', json((SELECT json_group_array(title)
                FROM contest_invitations JOIN contests c ON c.id = contest_id WHERE user_id = u.id)),
            'juries', json((SELECT json_group_array(title)
                FROM jurors JOIN contests c ON c.id = contest_id WHERE user_id = u.id)),
            'clarifications', json((SELECT json_group_array(json_object('contest', c.title, 'question', question,
                    'answer', answer, 'created_at', q.created_at))
                FROM clarifications q JOIN contests c ON c.id = q.contest_id WHERE asker_id = u.id)),
            'problems_owned', json((SELECT json_group_array(slug) FROM problems WHERE owner_id = u.id)),
            'problems_shared', json((SELECT json_group_array(slug)
                FROM problem_shares JOIN problems p ON p.id = problem_id WHERE user_id = u.id)),
            'tracks_owned', json((SELECT json_group_array(title) FROM tracks WHERE owner_id = u.id)),
            'roster_columns', json((SELECT json_group_array(json(layout)) FROM roster_layouts WHERE user_id = u.id)),
            'rejudges_started', json((SELECT json_group_array(json_object('id', public_id, 'created_at', created_at))
                FROM rejudges WHERE user_id = u.id)),
            'changes_concerning_you', json((SELECT json_group_array(json_object('topic', topic, 'text', text,
                    'created_at', created_at))
                FROM audit_log WHERE subject_id = u.id)),
            'changes_made', json((SELECT json_group_array(json_object('topic', topic, 'created_at', created_at))
                FROM audit_log WHERE actor_id = u.id))
        ) AS "records!: String" FROM users u WHERE u.id = ?"#,
        user.id
    );
    let mut records: Map<String, Value> = serde_json::from_str(&query.fetch_one(db.read()).await?)?;
    records.values_mut().for_each(spell_out_times);
    Ok(records)
}

fn spell_out_times(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(spell_out_times),
        Value::Object(fields) => {
            for (_, field) in fields.iter_mut().filter(|(name, _)| name.ends_with("_at")) {
                if let Some(Ok(time)) = field.as_i64().map(jiff::Timestamp::from_millisecond) {
                    *field = json!(Time(time));
                }
            }
        }
        _ => {}
    }
}
