mod editorials;
mod recurrences;

use crate::support::{Class, Reply, Site, texts};

fn explore(site: &Site, slug: &str, row: &str, rest: &str) -> Reply {
    let query = serde_urlencoded::to_string([("row", row)]).unwrap();
    site.visitor().get(&format!("/problems/{slug}/explore?{query}{rest}"))
}

#[test]
fn the_address_chooses_the_step_and_its_working() {
    let site = Site::start();
    let at = |rest| explore(&site, "stone-game", "5 3 4 5", rest).expect(200);
    let filled = |rest| texts(&at(rest), ".value:not(.off)").join(" ");
    assert_eq!(filled("&step=0"), "");
    assert_eq!(filled("&step=7"), "5 3 4 5 2 1 1");
    for rest in ["", "&step=soon", "&step=999"] {
        assert_eq!(filled(rest), "5 3 4 5 2 1 1 4 4 1", "{rest}");
    }
    let last_cell = at("&step=10");
    assert_eq!(texts(&last_cell, ".working:not(.off) .sum"), ["5 − d[1][3] = 5 − 4 = 1", "5 − d[0][2] = 5 − 4 = 1"]);
    assert_eq!(last_cell.select(".focus:not(.off) .arrow").len(), 2);
    assert!(last_cell.has(".game-tree"));
    assert!(at("&step=999").text_of(".scene:not(.off)").contains("First has 9, second has 8. The first player wins."));
}

#[test]
fn a_game_played_from_the_left_shows_gap_and_totals_on_any_values() {
    let site = Site::start();
    let page = explore(&site, "coins-in-a-line-ii", "[1, 2, 4]", "").expect(200);
    assert_eq!(texts(&page, ".value"), ["4", "6", "−1", "4", "6", "3"]);
    let totals_moves = texts(&page, ".panel + .panel .working:not(.off) .action");
    assert_eq!(totals_moves, ["take 1; the best reply takes 2", "take 2; the best reply takes 1 ✓ best"]);
    let huge = explore(&site, "coins-in-a-line-ii", &"1000000000000000000 ".repeat(20), "").expect(200);
    assert_eq!(texts(&huge, ".value").last().unwrap(), "10000000000000000000");
}

#[test]
fn a_long_row_gets_its_result_and_a_bad_one_comes_back() {
    let site = Site::start();
    let long = explore(&site, "stone-game", &"7 ".repeat(13), "&view=projector").expect(200);
    assert!(long.text_of(".aside").contains("at most 12 values") && !long.has(".explorer"));
    assert!(long.text_of(".explore-result").contains("The margin is 7."));
    for (row, cause) in [("1.5 <b>", "1.5"), ("[]", "empty")] {
        let refused = explore(&site, "stone-game", row, "").expect(422);
        assert!(refused.alert().contains(cause), "{}", refused.alert());
        assert_eq!(refused.field("row"), row);
    }
    assert!(explore(&site, "stone-game", &"7 ".repeat(10_001), "").expect(413).alert().contains("at most 10,000"));
    assert!(explore(&site, "two-ends", &"7 ".repeat(1001), "").expect(413).alert().contains("at most 1,000"));
}

#[test]
fn the_form_takes_a_row_too_long_for_an_address_and_gives_a_short_one_its_address() {
    let site = Site::start();
    let visitor = site.visitor();
    let form = visitor.get("/problems/stone-game/explore").first("main form[method=post]");
    let send = |row: &str| visitor.post(form.attr("action").unwrap(), &[("row", row)]);
    assert_eq!(send("5 3").expect(303).location(), "/problems/stone-game/explore?row=5+3");
    let row = |len| vec!["1000000"; len].join(", ");
    assert!(send(&row(9_001)).expect(200).text_of(".explore-result").contains("The margin is 1"));
    let too_long = send(&row(10_001)).expect(413);
    assert!(too_long.alert().contains("at most 10,000") && too_long.field("row") == row(10_001));

    Class::new(site.instructor("instructor-1"), "UTC").assign(&[("points.stone-game.code", "5")]);
    let locked = send(&row(9_000)).expect(409);
    assert!(locked.alert().contains("needs an account") && locked.field("row") == row(9_000));
}

#[test]
fn an_editorial_draws_its_worked_row_from_the_solver() {
    let site = Site::start();
    let page = site.instructor("instructor-1").get("/problems/stone-game/editorial").expect(200);
    assert!(page.has(".prose .explorer .value") && !page.has(".value.off, .language-explorer"));
}

#[test]
fn a_visitor_is_offered_only_an_open_explorer_and_is_told_why_another_needs_an_account() {
    let site = Site::start();
    let class = Class::new(site.instructor("instructor-1"), "UTC");
    class.assign(&[("points.coins-in-a-line-ii.answer", "5")]);
    let visitor = site.visitor();
    let offered = visitor.get("/").first(".invitation a").attr("href").unwrap().to_owned();
    assert!(visitor.get(&offered).expect(200).has(".explorer"));
    let sign_in = visitor.get("/problems/coins-margin/explore?row=7").expect(303).follow();
    assert!(sign_in.text_of(".notice").contains("needs an account"));
    assert_eq!(sign_in.field("next"), "/problems/coins-margin/explore?row=7");
}
