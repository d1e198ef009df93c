//! `counterplay submit`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::{Finished, Site, counterplay, run};

const ALWAYS_TRUE: &str = "def firstWillWin(values):\n    return True\n";
const RIGHT: &str = "def firstWillWin(values):
    near, far, after = 0, 0, None
    for value in reversed(values):
        best = value - near if after is None else max(value - near, value + after - far)
        near, far, after = best, near, value
    return near > 0
";
const PROBLEM: &str = "coins-in-a-line-ii";

pub fn submit(server: &str, token: &str, problem: &str, source: &str, flags: &[&str]) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("solution.py");
    std::fs::write(&file, source).unwrap();
    let mut command = counterplay();
    command.args(["submit", problem]).arg(file).args(["--server", server]).args(flags);
    run(command.env("COUNTERPLAY_TOKEN", token).env("NO_PROXY", "*").env("no_proxy", "*"), "")
}

fn site_and_token() -> (Site, String) {
    let site = Site::start();
    site.add_user("learner-1", "learner");
    // With its line break, as a careless copy has.
    let token = site.command(&["token", "create", "learner-1"]).success();
    (site, token)
}

#[test]
fn the_verdict_is_awaited_and_only_accepted_code_gives_status_zero() {
    let (site, token) = site_and_token();
    let wrong = submit(&site.url("/"), &token, PROBLEM, ALWAYS_TRUE, &[]);
    assert_eq!(wrong.status.code(), Some(1));
    for part in ["Wrong answer\n", "Smallest failing row: [", "Best play ends", "Likely mistake"] {
        assert!(wrong.stdout.contains(part), "{part} is not in {wrong:?}");
    }

    let right = submit(&site.url(""), &token, PROBLEM, RIGHT, &["--json"]);
    let stderr = right.stderr.clone();
    let submission: serde_json::Value = serde_json::from_str(&right.success()).unwrap();
    assert_eq!(submission["verdict"], "accepted");
    let page = site.url(&format!("/submissions/{}", submission["id"].as_str().unwrap()));
    assert!(stderr.contains(&format!("Received as practice: {page}")), "{stderr}");
}

#[test]
fn each_way_of_failing_names_its_cause() {
    let (mut site, token) = site_and_token();
    let url = site.url("");
    let assignment = ["--assignment", "00000000-0000-4000-8000-000000000000"];
    for (token, problem, flags, cause) in [
        ("", PROBLEM, &[][..], "set COUNTERPLAY_TOKEN"),
        ("two words", PROBLEM, &[][..], "that no token has"),
        ("revoked", PROBLEM, &[][..], "does not accept the token"),
        (token.as_str(), "no-such-slug", &[][..], "There is no such problem."),
        (token.as_str(), PROBLEM, &assignment[..], "assignment"),
    ] {
        let message = submit(&url, token, problem, RIGHT, flags).failure();
        assert!(message.contains(cause), "{cause} is not in {message}");
    }
    site.stop();
    assert!(submit(&url, &token, PROBLEM, RIGHT, &[]).failure().contains(&format!("cannot reach {url}")));
}

#[test]
fn a_redirect_is_reported_and_not_followed() {
    let [front, elsewhere] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [url, target] = [&front, &elsewhere].map(|listener| format!("http://{}", listener.local_addr().unwrap()));
    let reply = format!("HTTP/1.1 302 Found\r\nlocation: {target}\r\ncontent-length: 0\r\n\r\n");
    std::thread::spawn(move || {
        let (mut stream, _) = front.accept().unwrap();
        let mut request = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
        request.find(String::is_empty);
        stream.write_all(reply.as_bytes()).unwrap();
        // Closing with the body unread would reset the connection.
        request.for_each(drop);
    });
    let message = submit(&url, "a-token", PROBLEM, RIGHT, &[]).failure();
    assert!(message.contains(&format!("redirects to {target}")), "{message}");
    elsewhere.set_nonblocking(true).unwrap();
    assert!(elsewhere.accept().is_err());
}
