//! The signed-in statement page, beside nginx serving the same bytes from a file.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::crowd::{Browser, PROBLEM, class_of, cookie};
use crate::load::requests_per_second;
use crate::measure::{Report, Timing, rounds};
use crate::support::wait_until;

/// At least a quarter of the rate.
const MOST_TIMES: f64 = 4.0;

pub fn run(report: &mut Report) -> anyhow::Result<()> {
    let (site, _class) = class_of(1, "")?;
    let path = format!("/problems/{PROBLEM}");
    let page = Browser::new(&site).page(1, &path)?;
    ensure!(page.contains("learner-1"), "the page is not a signed-in one");
    let nginx = Nginx::serving(&page)?;
    let mut times = [const { Vec::new() }; 2];
    for _ in 0..rounds()? {
        for (url, times) in [&site.url(&path), &nginx.url].into_iter().zip(&mut times) {
            times.push(Duration::from_secs_f64(requests_per_second(url, &cookie(1))?.recip()));
        }
    }
    let [ours, theirs] = times.map(Timing::median_of);
    report.at_most("time per request, statement / nginx", &ours, &theirs, MOST_TIMES);
    Ok(())
}

struct Nginx {
    process: Child,
    url: String,
    _folder: tempfile::TempDir,
}

impl Nginx {
    fn serving(page: &str) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir()?;
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let root = folder.path().display();
        let temporary =
            ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|use_| format!("{use_}_temp_path tmp;"));
        // `user` matters only under root, whose workers could not read the folder otherwise.
        let config = format!(
            "daemon off; user root; worker_processes auto; pid nginx.pid; error_log stderr; events {{}}
             http {{ access_log off; sendfile on; tcp_nopush on; keepalive_requests 10000000; {}
                     server {{ listen {address}; root {root}; }} }}",
            temporary.join(" ")
        );
        fs::write(folder.path().join("nginx.conf"), config)?;
        fs::write(folder.path().join("page.html"), page)?;
        let process = Command::new("nginx").arg("-p").arg(folder.path()).args(["-c", "nginx.conf"]).spawn();
        let process = process.context("cannot start nginx. Is it on PATH?")?;
        let nginx = Self { process, url: format!("http://{address}/page.html"), _folder: folder };
        wait_until("nginx listens", || TcpStream::connect(address).is_ok());
        Ok(nginx)
    }
}

impl Drop for Nginx {
    /// By SIGTERM, which also ends its workers.
    fn drop(&mut self) {
        Command::new("sh").args(["-c", "kill $0", &self.process.id().to_string()]).status().ok();
        self.process.wait().ok();
    }
}
