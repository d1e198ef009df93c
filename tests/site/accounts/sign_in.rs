//! Registration, sessions, cookies and the throttle.

use super::{is_signed_in, race, try_sign_in};
use crate::support::{PASSWORD, Reply, Site};

fn session_cookie(reply: &Reply) -> &str {
    reply.cookies().into_iter().find(|cookie| cookie.contains("counterplay_session=")).expect("a session cookie")
}

/// The cookie as a browser sends it back.
fn sent_back(reply: &Reply) -> &str {
    session_cookie(reply).split(';').next().unwrap()
}

#[test]
fn a_learner_registers_stays_signed_in_over_a_restart_and_signs_out() {
    let mut site = Site::start();
    let browser = site.visitor();
    let name = "Élève <b>学生</b> 1";
    browser.post("/register", &[("name", name), ("password", PASSWORD), ("role", "admin")]).expect(303);
    site.restart();
    assert_eq!(browser.get("/account").text_of("h1"), name);
    browser.get("/admin/users").expect(403);

    browser.post("/logout", &[]).expect(303);
    assert!(!is_signed_in(&browser));
    try_sign_in(&browser, " éLÈVE <B>学生</B>  １ ", PASSWORD).expect(303);
    assert!(is_signed_in(&browser));
}

#[test]
fn a_session_ends_after_thirty_days() {
    let site = Site::start();
    site.set_clock("2027-01-01T10:00:30Z");
    let browser = site.learner("learner-1");
    site.set_clock("2027-01-31T09:59:59Z");
    assert!(is_signed_in(&browser));
    site.set_clock("2027-01-31T10:00:00Z");
    assert!(!is_signed_in(&browser));
}

#[test]
fn a_refused_registration_names_the_cause_and_keeps_the_name() {
    let site = Site::start();
    site.add_user("learner-1", "learner");
    let long_name = "n".repeat(65);
    let long_password = "p".repeat(257);
    for (name, password, status, cause) in [
        ("ＬＥＡＲＮＥＲ-1", PASSWORD, 409, "is taken"),
        ("", PASSWORD, 422, "letter or digit"),
        ("learner\u{202E}2", PASSWORD, 422, "U+202E"),
        (&long_name, PASSWORD, 422, "at most 64"),
        ("\"learner-2\"", "1234567", 422, "at least 8"),
        ("learner-2", &long_password, 422, "at most 256"),
    ] {
        let reply = site.visitor().post("/register", &[("name", name), ("password", password)]).expect(status);
        assert!(reply.alert().contains(cause), "{reply:?}");
        assert_eq!((reply.field("name").as_str(), reply.field("password").as_str()), (name, ""));
    }
    site.visitor().post("/register", &[("name", &long_name[1..]), ("password", &long_password[1..])]).expect(303);
}

#[test]
fn a_name_goes_to_one_of_those_who_ask_at_once() {
    let site = Site::start();
    let register = |_| site.visitor().post("/register", &[("name", "learner-1"), ("password", PASSWORD)]);
    assert_eq!(race(4, register), [303, 409, 409, 409]);
}

#[test]
fn a_wrong_password_and_an_unknown_name_get_the_same_reply() {
    let site = Site::start();
    site.add_user("learner-1", "learner");
    let browser = site.visitor();
    let [known, unknown] = ["learner-1", "learner-2"].map(|name| try_sign_in(&browser, name, "a guess").expect(422));
    assert_eq!(known.steady_text().replace("learner-1", "learner-2"), unknown.steady_text());
    assert_eq!(known.field("name"), "learner-1");
    assert!(!is_signed_in(&browser));
}

#[test]
fn signing_in_returns_only_to_a_page_of_this_site() {
    let site = Site::start();
    site.add_user("learner-1", "learner");
    let form = site.visitor().get("/admin/users?search=a&page=2").follow();
    assert_eq!(form.field("next"), "/admin/users?search=a&page=2");
    let register = site.visitor().get(form.first("main a[href^='/register']").attr("href").unwrap());
    assert_eq!(register.field("next"), form.field("next"));

    let landing = |next| {
        let fields = [("name", "learner-1"), ("password", PASSWORD), ("next", next)];
        site.visitor().post("/login", &fields).expect(303).location().to_owned()
    };
    assert_eq!(landing("/account?from=here"), "/account?from=here");
    for next in ["https://other.invalid", "//other.invalid", "/\\other.invalid", "/\t/other.invalid", "/a\r\nb: c", ""]
    {
        assert_eq!(landing(next), "/problems", "{next:?}");
    }
}

#[test]
fn the_headers_links_lead_back_to_the_page_that_one_was_on() {
    let site = Site::start();
    let browser = site.visitor();
    let leads_to = |page: Reply, form: &str| {
        browser.get(page.first(&format!("header a[href^='{form}']")).attr("href").unwrap()).field("next")
    };
    for page in ["/problems/stone-game?kind=code", "/problems/stone-game/explore?row=1%2C2", "/no-such-page?a=1&b=2"] {
        assert_eq!(leads_to(browser.get(page), "/login"), page);
        assert_eq!(leads_to(browser.get(page), "/register"), page);
    }
    assert_eq!(leads_to(browser.get("/login?next=/contests"), "/register"), "/contests");
    assert_eq!(leads_to(browser.get("/reset/a-secret"), "/login"), "/problems");

    let tab = "/problems/stone-game?kind=tests";
    for (referrer, expected) in [(site.url(tab), tab), (format!("https://other.invalid{tab}"), "/problems")] {
        let sender = browser.with_header("referer", &referrer);
        let refused = sender.post("/problems/stone-game/tests", &[("cases", "[1, 2] => true")]).expect(401);
        assert_eq!(leads_to(refused, "/login"), expected);
    }
}

#[test]
fn a_cookie_is_worth_nothing_from_before_signing_in_or_after_signing_out() {
    let site = Site::start();
    site.add_user("learner-1", "learner");
    let works = |reply: &Reply| is_signed_in(&site.visitor().with_header("cookie", sent_back(reply)));
    let browser = site.visitor();
    let before = browser.get("/login");
    let signed_in = try_sign_in(&browser, "learner-1", PASSWORD);
    assert!(!works(&before) && works(&signed_in));
    browser.post("/logout", &[]).expect(303);
    assert!(!works(&signed_in));
}

#[test]
fn a_form_without_this_browsers_token_changes_nothing() {
    let site = Site::start();
    let learner = site.learner("learner-1");
    let visitor = site.visitor();
    visitor.post_raw("/login", &[("name", "learner-1"), ("password", PASSWORD)]).expect(403);
    learner.post_raw("/logout", &[]).expect(403);
    learner.post_raw("/logout", &[("csrf", &visitor.csrf())]).expect(403);
    assert!(is_signed_in(&learner) && !is_signed_in(&visitor));
}

#[test]
fn cookies_are_secure_exactly_when_users_reach_the_site_by_https() {
    let plain = Site::builder().args(&["--trusted-proxy", "127.0.0.1"]).start();
    let proxied = Site::builder().args(&["--public-url", "https://judge.invalid"]).start();
    plain.add_user("learner-1", "learner");
    proxied.add_user("learner-1", "learner");
    for (site, scheme, secure) in [(&plain, "http", false), (&plain, "https", true), (&proxied, "http", true)] {
        // The test's own connection is plain, so it carries the cookies by hand, as the proxy would.
        let browser = || site.visitor().with_header("x-forwarded-proto", scheme);
        let form = browser().get("/login");
        let fields = [("csrf", &*form.field("csrf")), ("name", "learner-1"), ("password", PASSWORD)];
        let signed_in = browser().with_header("cookie", sent_back(&form)).post_raw("/login", &fields).expect(303);
        for cookie in [session_cookie(&form), session_cookie(&signed_in)] {
            let flags: Vec<&str> = cookie.split("; ").collect();
            assert!(["HttpOnly", "SameSite=Lax", "Path=/"].iter().all(|flag| flags.contains(flag)), "{cookie}");
            assert_eq!((flags.contains(&"Secure"), cookie.starts_with("__Host-")), (secure, secure), "{cookie}");
        }
        assert!(is_signed_in(&browser().with_header("cookie", sent_back(&signed_in))));
    }
}

#[test]
fn account_pages_allow_no_inline_script_no_framing_and_no_caching() {
    let site = Site::start();
    let setup = site.visitor().get(&site.setup_path().unwrap());
    let account = site.learner("learner-1").get("/account");
    for page in [setup, account, site.visitor().get("/login"), site.visitor().get("/reset/unknown")] {
        let policy = page.header("content-security-policy").unwrap();
        for rule in ["default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "form-action 'self'"] {
            assert!(policy.contains(rule), "{policy}");
        }
        assert!(!policy.contains("unsafe") && !page.has("[style], style, script:not([src])"), "{page:?}");
        assert_eq!(page.header("cache-control"), Some("no-store"));
    }
}

#[test]
fn no_secret_reaches_the_data_folder_or_the_log() {
    let mut site = Site::start();
    let setup = site.setup_path().unwrap();
    site.visitor().get(&setup).expect(200);
    site.add_user("learner-1", "learner");
    let signed_in = try_sign_in(&site.visitor(), "learner-1", PASSWORD);
    let token = super::create_token(&site, "learner-1");
    let admin = site.admin("admin-1");
    let reset = admin.post(&format!("{}/reset", super::user_path(&admin, "learner-1")), &[]).field("link");
    site.visitor().get(&reset).expect(200);
    site.stop();

    let mut written = site.log();
    for file in std::fs::read_dir(site.data_dir()).unwrap().map(|entry| entry.unwrap().path()) {
        if file.is_file() {
            written += &String::from_utf8_lossy(&std::fs::read(file).unwrap());
        }
    }
    assert!(written.contains("$argon2id$"));
    for carrier in [PASSWORD, &setup, sent_back(&signed_in), &token, &reset] {
        let secret = carrier.rsplit(['/', '=', '_']).next().unwrap();
        assert!(!written.contains(secret), "{carrier} was written down");
    }
}

#[test]
fn guesses_sent_together_are_throttled_without_locking_out_anyone_else() {
    let site = Site::builder().args(&["--trusted-proxy", "127.0.0.1"]).start();
    site.add_user("learner-1", "learner");
    site.add_user("learner-2", "learner");
    let from = |address| site.visitor().with_header("x-forwarded-for", address);
    let statuses = race(16, |index| try_sign_in(&from("192.0.2.1"), "learner-1", &format!("guess {index}")));
    assert_eq!(statuses, [[422; 10].as_slice(), &[429; 6]].concat());

    let refused = try_sign_in(&from("192.0.2.1"), "Learner-1", PASSWORD).expect(429);
    assert!(refused.alert().contains("Try again in") && refused.header("retry-after").is_some(), "{refused:?}");
    try_sign_in(&from("192.0.2.1"), "learner-2", PASSWORD).expect(303);
    try_sign_in(&from("192.0.2.2"), "learner-1", PASSWORD).expect(303);
}

#[test]
fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
    let site = Site::start();
    let guess = |index| {
        let browser = site.visitor().with_header("x-forwarded-for", &format!("192.0.2.{index}"));
        try_sign_in(&browser, "nobody", "a guess")
    };
    assert_eq!(race(11, guess).last(), Some(&429));
}
