//! `/metrics` and the admin's status page.

use reqwest::Method;
use serde_json::json;

use crate::support::{Api, Reply, Site, wait_for};

const TOKEN: &str = "a-token-for-tests";

fn scrape(site: &Site) -> Reply {
    site.api_with_token(TOKEN).client().get("/metrics").expect(200)
}

#[track_caller]
fn reading(metrics: &Reply, series: &str) -> f64 {
    let prefix = format!("counterplay_{series} ");
    let value = metrics.text.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok());
    value.unwrap_or_else(|| panic!("no {series} in {}", metrics.text))
}

/// The server's own worker shows its languages only once it has tried them.
fn scrape_until(site: &Site, series: &str, expected: f64) -> Reply {
    wait_for(&format!("{series} is {expected}"), || {
        Some(scrape(site)).filter(|metrics| reading(metrics, series) == expected)
    })
}

fn submit(api: &Api, source: &str) -> String {
    let body = json!({"problem": "stone-game", "kind": "code", "language": "python", "source": source});
    api.post("/submissions", body).expect(201).json()["id"].as_str().unwrap().to_owned()
}

#[test]
fn metrics_are_for_the_token_and_for_admins_only() {
    let open = Site::builder().args(&["--sandbox", "none", "--metrics-token", TOKEN]).start();
    let closed = Site::builder().args(&["--sandbox", "none"]).start();
    for (site, with_token, refused) in [(&open, 200, 401), (&closed, 404, 404)] {
        site.add_user("instructor-1", "instructor");
        site.admin("admin-1").get("/metrics").expect(refused);
        for (api, status) in [
            (site.anonymous_api(), refused),
            (site.api_with_token(""), refused),
            (site.api_with_token(&TOKEN[1..]), refused),
            (site.api("instructor-1"), refused),
            (site.api_with_token(TOKEN), with_token),
            (site.api("admin-1"), 200),
        ] {
            api.client().get("/metrics").expect(status);
        }
    }
    assert!(!open.log().contains(TOKEN));
    assert!(open.command(&["serve", "--metrics-token", " "]).failure().contains("expected ASCII letters"));
}

#[test]
fn requests_are_counted_by_pattern_so_that_visitors_add_no_series() {
    let site = Site::builder().args(&["--sandbox", "none", "--metrics-token", TOKEN]).start();
    let visitor = site.visitor();
    for index in 0..3 {
        visitor.get(&format!("/problems/made-up-{index}")).expect(404);
        let method = Method::from_bytes(format!("MADE-UP-{index}").as_bytes()).unwrap();
        visitor.send(visitor.request(method, &format!("/api/made-up-{index}"))).expect(404);
    }
    let metrics = scrape(&site);
    for series in [
        r#"http_requests_total{method="GET",route="/problems/{slug}",status="404"}"#,
        r#"http_requests_total{method="other",route="unknown",status="404"}"#,
        r#"http_request_duration_seconds_count{route="/problems/{slug}"}"#,
    ] {
        assert_eq!(reading(&metrics, series), 3.0);
    }
    assert!(!metrics.text.to_lowercase().contains("made-up") && metrics.text.ends_with("# EOF\n"));
    assert_eq!(reading(&metrics, "workers"), 0.0);
    assert!(site.admin("admin-1").get("/admin/status").text_of("#sandbox").contains("Code judging is off"));
}

#[test]
fn the_page_and_the_metrics_follow_the_queue_and_show_judge_errors() {
    let mut site = Site::builder().args(&["--slots", "1", "--metrics-token", TOKEN]).start();
    site.set_clock("2027-03-01T10:00:00Z");
    let admin = site.admin("admin-1");
    let api = site.api("learner-1");
    let id = submit(&api, "def stoneGame(piles:\n");
    api.get(&format!("/submissions/{id}?wait=100")).expect(200);
    scrape_until(&site, r#"worker_slots{language="python"}"#, 1.0);
    let metrics = scrape_until(&site, "jobs_done_total", 1.0);
    assert!(reading(&metrics, r#"job_run_seconds{statistic="max"}"#) > 0.0);
    assert_eq!(reading(&metrics, "judge_errors"), 0.0);

    site.sql("UPDATE judgings SET verdict = 'judge_error'");
    for _ in 0..3 {
        submit(&api, "import time\ntime.sleep(1000)\n");
    }
    site.set_clock("2027-03-01T10:00:45Z");
    let metrics = scrape_until(&site, r#"jobs{state="waiting"}"#, 2.0);
    let series = [r#"jobs{state="running"}"#, "oldest_job_age_seconds", "judge_errors"];
    assert_eq!(series.map(|series| reading(&metrics, series)), [1.0, 45.0, 1.0]);

    let page = admin.get("/admin/status").expect(200);
    let shown = ["#waiting", "#longest-wait", "#running", "#done"].map(|figure| page.text_of(figure));
    assert_eq!(shown, ["2", "45.0 s", "1", "1"]);
    assert!(page.text_of("#workers").contains("of 1") && page.text_of("#workers").contains("Python"), "{page:?}");
    assert_eq!(page.select("#times tbody tr").len(), 2);
    assert_eq!(page.first("#judge-errors a").attr("href"), Some(&*format!("/submissions/{id}")));
    site.stop();
}
