//! `deploy/nginx.conf`, run by a real nginx in front of the server, with curl as the browser.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::support::{BEFORE_START, Contest, PASSWORD, Site, at_minute, run, wait_until};

const HOST: &str = "judge.invalid";
/// All of 127/8 is loopback. nginx reaches the server from 127.0.0.1.
const NGINX: &str = "127.0.0.2";
const BROWSER: &str = "127.0.0.3";

struct Proxy {
    nginx: Child,
    folder: TempDir,
    http_port: u16,
    https_port: u16,
    /// The same ports on 127.0.0.1, held so that no other test is given them.
    _reserved: [TcpListener; 2],
}

impl Proxy {
    fn before(site: &Site) -> Self {
        let folder = TempDir::new().unwrap();
        let request = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout privkey.pem \
             -out fullchain.pem -subj /CN={HOST} -addext subjectAltName=DNS:{HOST}"
        );
        run(Command::new("openssl").args(request.split(' ')).current_dir(&folder), "").success();

        let reserved = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [http_port, https_port] = reserved.each_ref().map(|port| port.local_addr().unwrap().port());
        let mut servers = include_str!("../../deploy/nginx.conf").to_owned();
        for (shipped, here) in [
            ("/etc/letsencrypt/live/judge.example.edu", folder.path().display().to_string()),
            ("judge.example.edu", HOST.into()),
            ("127.0.0.1:8080", site.url("").replace("http://", "")),
            ("listen 80;", format!("listen {NGINX}:{http_port};")),
            ("listen 443 ", format!("listen {NGINX}:{https_port} ")),
            ("listen [::]", "# ".into()),
        ] {
            assert!(servers.contains(shipped), "deploy/nginx.conf no longer has {shipped}");
            servers = servers.replace(shipped, &here);
        }
        let temporary =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};"));
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {} {servers} }}",
            temporary.concat()
        );
        fs::write(folder.path().join("nginx.conf"), settings).unwrap();

        let path = format!("{}:/usr/sbin", std::env::var("PATH").unwrap());
        let mut nginx = Command::new("nginx");
        nginx.env("PATH", path).args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(folder.path());
        let nginx = nginx.spawn().expect("nginx is installed");
        let mut proxy = Self { nginx, folder, http_port, https_port, _reserved: reserved };
        wait_until("nginx listens", || {
            assert!(proxy.nginx.try_wait().unwrap().is_none(), "nginx refused its settings");
            TcpStream::connect((NGINX, https_port)).is_ok()
        });
        proxy
    }

    /// Checks the certificate, keeps cookies, and prints the reply's headers before its body.
    fn curl(&self, url: &str) -> Command {
        let mut curl = Command::new("curl");
        curl.args("-q -sS -i -N --noproxy * -m 120 --cacert fullchain.pem -b cookies -c cookies".split(' '));
        for port in [self.http_port, self.https_port] {
            curl.args(["--resolve", &format!("{HOST}:{port}:{NGINX}")]);
        }
        curl.args(["--interface", BROWSER, url]).current_dir(&self.folder);
        curl
    }

    fn url(&self, path: &str) -> String {
        format!("https://{HOST}:{}{path}", self.https_port)
    }

    fn fetch(&self, url: &str, options: &[&str]) -> String {
        run(self.curl(url).args(options), "").success()
    }

    fn sign_in(&self, url: &str, name: &str, password: &str, headers: &[&str]) -> String {
        let form = self.fetch(url, headers);
        let csrf = form.split(r#"name="csrf" value=""#).nth(1).and_then(|rest| rest.split('"').next()).unwrap();
        let fields = serde_urlencoded::to_string([("csrf", csrf), ("name", name), ("password", password)]).unwrap();
        self.fetch(url, &[headers, &["-d", fields.as_str()]].concat())
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.nginx.kill().and_then(|()| self.nginx.wait()).ok();
    }
}

/// With no `--public-url`, so that only the proxy's header can make cookies secure.
fn start() -> (Site, Proxy) {
    let site = Site::builder().args(&["--sandbox", "none", "--trusted-proxy", "127.0.0.1"]).start();
    let proxy = Proxy::before(&site);
    (site, proxy)
}

#[test]
fn users_sign_in_over_https_with_secure_cookies() {
    let (site, proxy) = start();
    site.add_user("learner-1", "learner");
    let plain = proxy.fetch(&format!("http://{HOST}:{}/login?next=/account", proxy.http_port), &[]);
    assert!(plain.contains(&format!("Location: https://{HOST}/login?next=/account")), "{plain}");

    let reply = proxy.sign_in(&proxy.url("/login"), "learner-1", PASSWORD, &[]);
    assert!(reply.starts_with("HTTP/2 303") && reply.contains("strict-transport-security"), "{reply}");
    let cookie = reply.lines().find(|line| line.starts_with("set-cookie: __Host-")).expect(&reply);
    assert!(cookie.contains("Secure"), "{cookie}");
    assert!(proxy.fetch(&proxy.url("/account"), &[]).contains("learner-1"));
}

#[test]
fn forwarded_headers_count_only_from_the_named_proxy() {
    let (site, proxy) = start();
    let claims = ["-H", "X-Forwarded-For: 192.0.2.1", "-H", "X-Forwarded-Proto: https"];
    for url in [proxy.url("/login"), site.url("/login")] {
        proxy.sign_in(&url, "nobody", "a wrong password", &claims);
    }
    let log = site.log();
    let guesses: Vec<_> = log.lines().filter(|line| line.contains("wrong password")).collect();
    assert!(guesses.len() == 2 && guesses.iter().all(|line| line.ends_with(BROWSER)), "{log}");

    fs::remove_file(proxy.folder.path().join("cookies")).unwrap();
    let direct = proxy.fetch(&site.url("/login"), &claims);
    assert!(direct.contains("set-cookie") && !direct.contains("__Host-"), "{direct}");
}

#[test]
fn live_events_arrive_while_their_stream_is_open() {
    let (site, proxy) = start();
    site.set_clock(BEFORE_START);
    let contest = Contest::new(site.instructor("instructor-1"), &[]);
    at_minute(&site, 1);
    proxy.sign_in(&proxy.url("/login"), "instructor-1", PASSWORD, &[]);

    // The stream never ends and these events fill no buffer, so a proxy that held them back would pass on none.
    let mut curl = proxy.curl(&proxy.url(&contest.path("/events"))).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(curl.stdout.take().unwrap()).lines().map_while(Result::ok);
    let opened = lines.any(|line| line == "event: ready");
    contest.contestant(&site, "learner-1");
    let updated = lines.any(|line| line == "event: board");
    curl.kill().and_then(|()| curl.wait()).unwrap();
    assert_eq!((opened, updated), (true, true));
}

#[test]
fn the_server_and_not_the_proxy_decides_what_is_too_large() {
    let (site, proxy) = start();
    site.add_user("learner-1", "learner");
    proxy.sign_in(&proxy.url("/login"), "learner-1", PASSWORD, &[]);
    fs::write(proxy.folder.path().join("body"), "x".repeat(14 << 20)).unwrap();
    let reply = proxy.fetch(&proxy.url("/problems/stone-game/tests"), &["--data-binary", "@body"]);
    assert!(reply.starts_with("HTTP/2 413") && reply.contains("at most 13 MiB"), "{reply}");
}
