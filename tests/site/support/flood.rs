//! What one sender can do to a site in bulk.

use std::io::Write;
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{PATIENCE, Site};

const VISITOR_LIMIT: usize = 1 << 20;

/// Sends a request's head, given without its last line break, and leaves the connection open.
pub fn open(site: &Site, head: &str) -> TcpStream {
    let mut stream = TcpStream::connect(site.url("").trim_start_matches("http://")).expect("the server accepts");
    stream.set_read_timeout(Some(PATIENCE)).expect("a timeout can be set");
    stream.write_all(format!("{head}\r\nhost: a\r\nconnection: close\r\n\r\n").as_bytes()).expect("the head is sent");
    stream
}

/// The largest form that a visitor may send, but for its last byte.
pub fn unfinished_sign_in(site: &Site) -> TcpStream {
    let mut stream = open(site, &format!("POST /login HTTP/1.1\r\ncontent-length: {VISITOR_LIMIT}"));
    // The server may have refused it already.
    stream.write_all(&vec![b'a'; VISITOR_LIMIT - 1]).ok();
    stream
}

/// A legal suite of nearly 4 MiB. Its claim is wrong, so its report holds the row too.
pub fn suite_of_one_long_row() -> Value {
    let cases = [json!({"input": "100 ".repeat(1_000_000), "expected": "7"})];
    json!({"problem": "stone-game-linear", "kind": "tests", "cases": cases})
}
