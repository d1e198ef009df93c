//! Waiting for what another process does in its own time.

use std::io::{BufRead, BufReader};
use std::thread;
use std::time::{Duration, Instant};

use reqwest::blocking::Response;

/// Only turns a hang into a failure; no test depends on how fast the server is.
pub const PATIENCE: Duration = Duration::from_secs(240);
const FIRST_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

/// Asks until `find` has something. `what` ends the sentence "gave up waiting until …".
#[track_caller]
pub fn wait_for<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    let mut pause = FIRST_PAUSE;
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// The lines of an event stream. Its keep-alives would put off the client's own timeout for ever.
pub fn stream_lines(response: Response) -> Box<dyn Iterator<Item = String>> {
    let deadline = Instant::now() + PATIENCE;
    let path = response.url().path().to_owned();
    Box::new(BufReader::new(response).lines().map(move |line| {
        assert!(Instant::now() < deadline, "gave up waiting for an event from {path}");
        line.expect("the stream can be read")
    }))
}
