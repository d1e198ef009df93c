//! Standings that stay right: by a problem's groups, through the final judging and the reveal, and after an erasure.

mod final_judging;
pub mod groups;
pub mod points;
mod upgrade;

use crate::support::{Client, Contest};

/// The lines of the CSV, without its heading.
fn table(reader: &Client, contest_path: &str) -> Vec<String> {
    let file = reader.get(&format!("{contest_path}/standings.csv")).expect(200).text.replace('"', "");
    file.lines().skip(1).map(String::from).collect()
}

/// Disqualifies, reinstates or removes the team of this name.
pub fn decide(contest: &Contest, name: &str, action: &str) {
    let page = contest.juror.get(&contest.path("/teams"));
    let index = page.select("tbody th bdi").iter().position(|team| team.text == name).expect("a team of this name");
    let teams = page.select("input[name=team]");
    let fields = [("team", teams[index].attr("value").unwrap()), ("action", action)];
    contest.juror.post(&contest.path("/teams"), &fields).expect(303);
}
