//! Request rates under load, measured with `wrk`.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::measure::{Timing, rounds};
use crate::support::{PASSWORD, Site};

const CONNECTIONS: &str = "32";
const SECONDS: &str = "3s";

/// Signs `name` in afresh, and returns the session as a `Cookie` header's value.
pub fn session_cookie(site: &Site, name: &str) -> anyhow::Result<String> {
    let reply = site.visitor().post("/login", &[("name", name), ("password", PASSWORD)]).expect(303);
    let pairs = reply.cookies().into_iter().filter_map(|line| line.split(';').next());
    let session = pairs.map(String::from).find(|pair| pair.starts_with("counterplay_session="));
    session.context("signing in gave no session")
}

/// For each path, one over its median rate, and the page as that session sees it. The paths take turns.
pub fn time_per_request<const N: usize>(site: &Site, cookie: &str, paths: [&str; N]) -> anyhow::Result<[Timing; N]> {
    // `wrk` takes a redirect for a success, so each page is seen to be served first.
    let pages = paths.map(|path| site.visitor().with_header("cookie", cookie).get(path).expect(200).text);
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..rounds()? {
        for (path, times) in paths.iter().zip(&mut times) {
            times.push(Duration::from_secs_f64(requests_per_second(&site.url(path), cookie)?.recip()));
        }
    }
    Ok(std::array::from_fn(|index| Timing { output: pages[index].clone(), ..Timing::median_of(times[index].clone()) }))
}

pub fn requests_per_second(url: &str, cookie: &str) -> anyhow::Result<f64> {
    let mut command = Command::new("wrk");
    command.args(["-t", "1", "-c", CONNECTIONS, "-d", SECONDS, "-H", &format!("Cookie: {cookie}"), url]);
    let output = command.output().context("cannot start wrk. Is it installed?")?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success(), "wrk failed: {}", String::from_utf8_lossy(&output.stderr));
    ensure!(!text.contains("Non-2xx") && !text.contains("Socket errors"), "some requests failed:\n{text}");
    let rate = text.lines().find_map(|line| line.strip_prefix("Requests/sec:")).context("wrk printed no rate")?;
    let rate: f64 = rate.trim().parse()?;
    ensure!(rate > 0.0, "{url} served nothing");
    Ok(rate)
}
