use tempfile::TempDir;

use super::author::Placing;
use super::*;
use crate::problem::{Difficulty, Problem, Test, TestData, builtin};

const SLUG: &str = "stone-game";

fn shipped() -> Problem {
    builtin::find(SLUG).unwrap().clone()
}

/// A catalog with connections and a cache of its own, as another process would have.
async fn start(folder: &TempDir, problem: &Problem) -> (Editor, Arc<StoredProblem>) {
    let catalog = Catalog::new(Db::open(folder.path()).await.unwrap());
    catalog.install(&[problem]).await.unwrap();
    let stored = catalog.find(SLUG).await.unwrap();
    (Editor { catalog, id: stored.id }, stored)
}

fn upgraded(edition: &str) -> Problem {
    let mut problem = shipped();
    problem.description = Description::new(edition, edition, edition);
    let mut task = problem.spec.row_game().unwrap().clone();
    task.bounds.max_len += 1;
    problem.spec.definition = task.into();
    problem.spec.tests.pop();
    problem.spec.tests.iter_mut().for_each(|test| test.explanation = edition.into());
    let data = TestData::Rows(vec![vec![7]]);
    problem.spec.tests.push(Test { sample: true, explanation: edition.into(), ..Test::hidden("new", data) });
    problem
}

#[tokio::test]
async fn builtins_are_stored_once_in_order() {
    let folder = TempDir::new().unwrap();
    let catalog = Catalog::new(Db::open(folder.path()).await.unwrap());
    catalog.install_builtins().await.unwrap();
    catalog.install_builtins().await.unwrap();
    let listed = catalog.list().await.unwrap();
    assert_eq!(listed.len(), builtin::all().count());
    for (stored, shipped) in listed.iter().zip(builtin::all()) {
        assert_eq!(
            (&stored.slug, &stored.description, &stored.spec),
            (&shipped.slug, &shipped.description, &shipped.spec)
        );
        assert_eq!((stored.revision, stored.version, stored.published), (1, 1, true));
    }
    assert!(matches!(catalog.find("absent").await, Err(Error::NotFound("problem"))));
}

#[tokio::test]
async fn an_untouched_problem_follows_an_upgrade_and_keeps_its_old_version() {
    let folder = TempDir::new().unwrap();
    let (_, before) = start(&folder, &shipped()).await;
    let new = upgraded("second");
    let (catalog, after) = start(&folder, &new).await;
    assert_eq!((&after.description, &after.spec, after.version), (&new.description, &new.spec, 2));
    assert_eq!(*catalog.version(before.version_id).await.unwrap(), shipped().spec);
}

#[tokio::test]
async fn a_problem_stored_before_code_was_judged_gains_its_signature_and_hidden_tests() {
    let folder = TempDir::new().unwrap();
    let mut old = shipped();
    old.spec.tests.retain(|test| test.sample);
    let mut stored = serde_json::to_value(&old.spec).unwrap();
    stored.as_object_mut().unwrap().retain(|key, _| key == "game" || key == "tests");
    stored["game"].as_object_mut().unwrap().remove("workload");
    old.spec = serde_json::from_value(stored).unwrap();
    start(&folder, &old).await;
    assert_eq!(start(&folder, &shipped()).await.1.spec, shipped().spec);
}

#[tokio::test]
async fn upgrades_keep_every_edit_and_update_the_rest() {
    let folder = TempDir::new().unwrap();
    let (catalog, first) = start(&folder, &shipped()).await;
    let edited = Description { statement: "Our own words.".into(), ..first.description.clone() };
    catalog.save_description(first.revision, &edited).await.unwrap();
    catalog.hide().await.unwrap();
    catalog.add_test("9 9 1".into(), Placing::default()).await.unwrap();
    catalog.remove_test(&first.spec.tests[0].name, None).await.unwrap();
    let before = catalog.get(first.id).await.unwrap();
    let added = before.spec.tests.last().unwrap();

    let (_, restarted) = start(&folder, &shipped()).await;
    assert_eq!((restarted.revision, &restarted.description, &restarted.spec), (before.revision, &edited, &before.spec));

    for edition in ["second", "third"] {
        let new = upgraded(edition);
        let (_, after) = start(&folder, &new).await;
        assert_eq!(after.description, Description::new(edition, "Our own words.", edition));
        assert_eq!(after.spec.definition, new.spec.definition);
        assert_eq!(after.spec.tests, [&new.spec.tests[1..], std::slice::from_ref(added)].concat());
        assert!(!after.published);
    }
}

#[test]
fn every_builtin_has_a_full_guide_that_its_editor_would_accept() {
    for Problem { slug, guide, .. } in builtin::all() {
        assert!(!guide.summary.is_empty() && !guide.tags.is_empty() && guide.hints.len() >= 3, "{slug}");
        guide.check().unwrap();
    }
}

#[tokio::test]
async fn a_guide_arrives_with_an_upgrade_and_later_ones_keep_its_edited_parts() {
    let folder = TempDir::new().unwrap();
    start(&folder, &Problem { guide: Guide::default(), ..shipped() }).await;
    let (catalog, stored) = start(&folder, &shipped()).await;
    assert_eq!((&stored.guide, stored.version), (&shipped().guide, 1));

    let hints = vec!["Our own hint.".to_owned()];
    catalog.save_guide(stored.revision, &Guide { hints: hints.clone(), ..shipped().guide }).await.unwrap();
    let new = vec!["new".to_owned()];
    let guide = Guide {
        summary: "New".into(),
        difficulty: Difficulty::Hard,
        tags: new.clone(),
        hints: new,
        teaches: "Something new".into(),
    };
    let (_, after) = start(&folder, &Problem { guide: guide.clone(), ..shipped() }).await;
    assert_eq!(after.guide, Guide { hints, ..guide });
}

#[tokio::test]
async fn a_new_builtin_leaves_a_problem_with_its_slug_alone() {
    let folder = TempDir::new().unwrap();
    let db = Db::open(folder.path()).await.unwrap();
    let own = upgraded("own");
    let mut transaction = db.write().await.unwrap();
    store::insert(&mut transaction, &own, None).await.unwrap();
    transaction.commit().await.unwrap();
    let (_, stored) = start(&folder, &shipped()).await;
    assert_eq!((&stored.description, &stored.spec), (&own.description, &own.spec));

    let (catalog, stored) = start(&folder, &upgraded("See [it](/problems/stone-game).")).await;
    assert_eq!((&stored.description, stored.revision), (&own.description, 1));
    let moved = catalog.find("stone-game-builtin").await.unwrap();
    assert_eq!((moved.description.statement.as_str(), moved.version), ("See [it](/problems/stone-game-builtin).", 2));
    let games = &catalog.tracks().await.unwrap()[0];
    assert_eq!(games.problems.iter().map(|problem| problem.id).collect::<Vec<_>>(), [moved.id]);
}

#[tokio::test]
async fn the_cache_is_used_until_another_process_edits() {
    let folder = TempDir::new().unwrap();
    let _lock = crate::db::lock_for_serving(folder.path()).unwrap();
    let (server, cached) = start(&folder, &shipped()).await;
    let (other, _) = start(&folder, &shipped()).await;
    assert!(Arc::ptr_eq(&cached, &server.find(SLUG).await.unwrap()));
    other.save_description(cached.revision, &Description::new("Title", "*New*", "")).await.unwrap();
    assert_eq!(server.find(SLUG).await.unwrap().statement_html(), "<p><em>New</em></p>\n");
}

#[tokio::test]
async fn tests_added_at_once_are_all_kept() {
    let folder = TempDir::new().unwrap();
    let (catalog, first) = start(&folder, &shipped()).await;
    let additions = (1..=5).map(|value| catalog.add_test(value.to_string(), Placing::default()));
    futures_util::future::try_join_all(additions).await.unwrap();
    let after = catalog.get(first.id).await.unwrap();
    assert_eq!((after.version, after.spec.tests.len()), (6, first.spec.tests.len() + 5));
}

#[test]
fn a_full_problem_refuses_another_test() {
    let many = (1..=200).map(|value| vec![value]).collect();
    for rows in [many, vec![vec![1; 1_999_999]]] {
        let test = |row| Test::hidden("a", TestData::Rows(vec![row]));
        let mut full = shipped();
        full.spec.tests = rows.into_iter().map(test).collect();
        let refusal = author::rows::check_room_for(&[1, 2], &full.spec).unwrap_err().to_string();
        assert!(refusal.contains("200 tests, with 2,000,000 values"), "{refusal}");
    }
}

#[tokio::test]
async fn a_published_game_keeps_its_last_test() {
    let folder = TempDir::new().unwrap();
    let (catalog, problem) = start(&folder, &shipped()).await;
    let (last, others) = problem.spec.tests.split_last().unwrap();
    for test in others {
        catalog.remove_test(&test.name, None).await.unwrap();
    }
    let refusal = catalog.remove_test(&last.name, None).await.unwrap_err();
    assert!(refusal.to_string().contains("needs a test"), "{refusal}");
}
