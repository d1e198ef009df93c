//! Bodies that never end, large ones in parallel, and connections that stay open.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

use serde_json::json;

use super::at_once;
use crate::limits::{capped_site, session_header};
use crate::support::{Contest, Site, flood};

const TESTS: &str = "/problems/stone-game/tests";

/// Whether the server has neither closed it nor, if `may_speak` is false, replied.
fn is_held(mut stream: &TcpStream, may_speak: bool) -> bool {
    stream.set_nonblocking(true).unwrap();
    let mut said = Vec::new();
    let is_open = stream.read_to_end(&mut said).is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
    is_open && (may_speak || said.is_empty())
}

#[test]
fn unfinished_posts_are_dropped_and_others_at_their_address_go_on() {
    let site = capped_site(&["--sandbox", "none"]);
    let cookie = session_header(&site, "learner-1", "learner");
    let csrf = site.visitor().with_header("cookie", cookie.trim_start_matches("cookie: ")).csrf();
    let body = format!("csrf={csrf}&cases=1+%3D%3E+true%0A%23{}", "a".repeat(2 << 20));
    let mut slow = flood::open(&site, &format!("POST {TESTS} HTTP/1.1\r\n{cookie}\r\ncontent-length: {}", body.len()));
    let (start, end) = body.as_bytes().split_at(body.len() - 1);
    slow.write_all(start).unwrap();

    let mut posts: Vec<_> = (0..300).map(|_| flood::unfinished_sign_in(&site)).collect();
    let mut refusal = [0; 12];
    posts[0].read_exact(&mut refusal).unwrap();
    assert_eq!(&refusal, b"HTTP/1.1 429");
    site.learner("learner-2").post(TESTS, &[("cases", "1 => true")]).expect(303);
    let held = posts[1..].iter().filter(|post| is_held(post, false)).count();
    assert!(held <= 32, "{held} are still being read");

    slow.write_all(end).unwrap();
    let mut reply = String::new();
    slow.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 303"), "{reply}");
}

#[test]
fn one_users_large_bodies_are_all_taken_in_turn() {
    let site = capped_site(&["--sandbox", "none"]);
    let api = site.api("learner-1");
    let suite = json!({"problem": "stone-game", "kind": "tests", "cases": [{"input": "1", "expected": "true"}]});
    let body = format!("{suite}{}", " ".repeat(3 << 20));
    assert_eq!(at_once(16, |_| api.post_raw("/submissions", "application/json", body.clone()).status), [201; 16]);
}

#[test]
fn past_the_bound_on_connections_whoever_has_most_loses_their_oldest() {
    let mut site = Site::builder().args(&["--sandbox", "none"]).stopped();
    site.restart_under(&["prlimit", "--nofile=400"]);
    let events = Contest::new(site.instructor("instructor-1"), &[]).path("/events");
    let listen = |cookie: &str| {
        let mut stream = flood::open(&site, &format!("GET {events} HTTP/1.1\r\n{cookie}"));
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 200");
        stream
    };
    let bystander = listen(&session_header(&site, "admin-1", "admin"));
    let cookie = session_header(&site, "admin-2", "admin");
    let streams: Vec<_> = (0..400).map(|_| listen(&cookie)).collect();

    site.learner("learner-1").post(TESTS, &[("cases", "1 => true")]).expect(303);
    assert_eq!([&streams[0], &streams[399], &bystander].map(|stream| is_held(stream, true)), [false, true, true]);
}

#[test]
fn few_connections_that_carry_an_unread_body_stay_open() {
    let site = Site::builder().args(&["--sandbox", "none"]).start();
    let events = Contest::new(site.instructor("instructor-1"), &[]).path("/events");
    let cookie = session_header(&site, "admin-1", "admin");
    let streams = [(); 17].map(|()| {
        let mut stream = flood::open(&site, &format!("GET {events} HTTP/1.1\r\n{cookie}\r\ncontent-length: 1000000"));
        stream.read_exact(&mut [0; 1]).unwrap();
        stream
    });
    assert_eq!([is_held(&streams[0], true), is_held(&streams[1], true)], [false, true]);
}

#[test]
fn waiting_for_verdicts_does_not_hold_up_a_users_other_requests() {
    let site = Site::builder().args(&["--sandbox", "none"]).start();
    site.add_user("learner-1", "learner");
    let token = site.command(&["token", "create", "learner-1"]).success();
    let id = "00000000-0000-4000-8000-000000000001";
    site.sql(&format!(
        r#"INSERT INTO submissions (public_id, user_id, problem_id, kind, language, created_at, work)
           SELECT '{id}', id, 1, 'code', 'c', 0, '{{"kind": "code", "language": "c", "source": ""}}' FROM users"#
    ));
    let head = format!("GET /api/v1/submissions/{id}?wait=600 HTTP/1.1\r\nauthorization: Bearer {}", token.trim());
    let waits: Vec<_> = (0..20).map(|_| flood::open(&site, &head)).collect();
    assert!(
        site.api_with_token(token.trim()).get(&format!("/submissions/{id}")).expect(200).json()["verdict"].is_null()
    );
    assert!(waits.iter().all(|wait| is_held(wait, false)));
}
