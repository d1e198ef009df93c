//! The pages of a game against the engine.

use crate::answers::stones_margin;
use crate::support::{Client, Reply, Site, texts};

const START: &str = "/problems/stone-game/play";

fn start(learner: &Client, path: &str, fields: &[(&str, &str)]) -> String {
    learner.post(path, fields).expect(303).location().to_owned()
}

fn press(learner: &Client, game: &str, action: &str) -> Reply {
    let revision = learner.get(game).field("revision");
    learner.post(game, &[("revision", &revision), ("action", action)]).expect(303).follow()
}

fn on_the_table(page: &Reply) -> Vec<i64> {
    texts(page, ".felt [data-position]").iter().map(|value| value.parse().unwrap()).collect()
}

#[test]
fn a_review_prices_each_move_and_a_retry_returns_to_the_first_mistake() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let game = start(&learner, START, &[("row", "3 9 1 2")]);
    let midway = press(&learner, &game, "left-1");
    assert_eq!(midway.text_of("#latest"), "You took the 3 from the left. The engine took the 9 from the left.");
    assert!(!midway.has(".review, .margin-plot, .hinted"), "an open game gives nothing away");

    let review = press(&learner, &game, "right-1");
    assert_eq!(review.text_of("h1"), "You lost by 5");
    assert_eq!(texts(&review, ".review .cost"), ["Cost 12", "Best", "Best", "Best"]);
    assert!(review.text_of(".better").starts_with("Better: take the 2 from the right."));
    assert_eq!(texts(&review, ".margin-plot circle"), ["7", "-5", "-5", "-5", "-5"]);
    assert_eq!(review.text_of("#standing"), "This game was practice: the row was chosen, not dealt.");
    assert_eq!(on_the_table(&press(&learner, &game, "retry")), [3, 9, 1, 2]);
}

#[test]
fn the_second_player_sees_the_margin_from_their_own_side() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let game = start(&learner, START, &[("row", "3 9 1 2"), ("seat", "second"), ("engine", "greedy")]);
    press(&learner, &game, "left-1");
    let review = press(&learner, &game, "left-1");
    assert_eq!(review.text_of("h1"), "You won by 5");
    assert_eq!(texts(&review, ".margin-plot circle"), ["-7", "5", "5", "5", "5"]);
    assert!(review.text_of("#summary").ends_with("The engine gave away 12."));
}

#[test]
fn a_repeated_or_illegal_move_changes_nothing_and_says_so() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let game = start(&learner, START, &[("row", "3 9 1 2")]);
    press(&learner, &game, "left-1");
    for (revision, action, status, cause) in [
        ("1", "left-1", 409, "changed nothing"),
        ("2", "left-2", 422, "not a legal move"),
        ("2", "up", 422, "not a move"),
    ] {
        let page = learner.post(&game, &[("revision", revision), ("action", action)]).expect(status);
        assert!(page.alert().contains(cause), "{}", page.alert());
        assert_eq!(on_the_table(&page), [1, 2]);
    }
    let tab = learner.get("/problems/stone-game?kind=play");
    assert_eq!(tab.first(".games a").attr("href"), Some(game.as_str()));
}

#[test]
fn a_refused_row_comes_back_with_every_choice() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let row = "7 ".repeat(41);
    let page = learner.post(START, &[("row", row.trim()), ("seat", "second"), ("engine", "greedy")]).expect(422);
    assert!(page.alert().contains("40"), "{}", page.alert());
    assert_eq!(page.field("row"), row.trim());
    assert!(page.has("[value=second][checked]") && page.has("[value=greedy][selected]"));
}

#[test]
fn best_play_on_a_dealt_row_is_accepted_and_its_result_links_back() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let game = start(&learner, START, &[("row", " ")]);
    let mut page = learner.get(&game);
    while let row @ [first, ..] = on_the_table(&page).as_slice() {
        let left_is_best = first - stones_margin(&row[1..]) == stones_margin(row);
        page = press(&learner, &game, if left_is_best { "left-1" } else { "right-1" });
    }
    assert!(page.text_of("#standing").starts_with("This game solves the problem by play."));
    let result = learner.get(page.first("#standing a").attr("href").unwrap());
    assert_eq!(result.text_of("h1"), "Accepted");
    assert!(result.has(&format!("a[href='{game}']")));
}

#[test]
fn every_legal_move_has_a_button_where_the_two_ends_meet() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    for (row, labels) in
        [("1 2 3", vec!["left-1", "left-2", "right-1", "right-2"]), ("1 2", vec!["left-1", "right-1", "left-2"])]
    {
        let page = learner.get(&start(&learner, "/problems/two-ends/play", &[("row", row)]));
        let buttons = page.select("button[data-from]");
        assert_eq!(buttons.iter().filter_map(|button| button.attr("value")).collect::<Vec<_>>(), labels);
    }
}
