//! A real NATS server on a loopback port, and the workers and the site that use it.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::crashes::Traces;
use crate::support::{Site, counterplay, run, wait_until};

pub const PASSWORD: &str = "s3cret+&@/word";
const ESCAPED_PASSWORD: &str = "s3cret+&%40%2Fword";
pub const MAX_PAYLOAD: usize = 16 * 1024;

/// A process that logs to a file, can be started again, and ends with the test.
pub struct Party {
    command: Command,
    child: Option<Child>,
    folder: TempDir,
}

impl Party {
    fn start(mut command: Command, folder: TempDir) -> Self {
        let log = File::options().create(true).append(true).open(folder.path().join("log")).unwrap();
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
        let child = Some(command.spawn().unwrap_or_else(|error| panic!("{:?}: {error}", command.get_program())));
        Self { command, child, folder }
    }

    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }

    /// Starts a killed party again, and waits until it logs `ready` once more.
    pub fn revive(&mut self, ready: &str) {
        let before = self.count(ready);
        self.child = Some(self.command.spawn().unwrap());
        self.wait_for(ready, before + 1);
    }

    pub fn signal(&self, name: &str) {
        run(Command::new("sh").args(["-c", "kill -$0 $1", name, &self.id().to_string()]), "").success();
    }

    pub fn cache(&self) -> std::path::PathBuf {
        self.folder.path().join("cache")
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub fn count(&self, words: &str) -> usize {
        self.log().matches(words).count()
    }

    #[track_caller]
    pub fn wait_for(&self, words: &str, times: usize) {
        wait_until(&format!("{words:?} is logged {times} times"), || self.count(words) >= times);
    }

    /// A worker's sandboxed processes and scratch folders.
    pub fn traces(&self) -> Traces {
        Traces::of(self.id(), &self.folder.path().join("scratch"))
    }

    fn id(&self) -> u32 {
        self.child.as_ref().expect("it is running").id()
    }
}

impl Drop for Party {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("---- {:?} ----\n{}", self.command.get_program(), self.log());
        }
    }
}

pub struct Nats {
    pub server: Party,
    pub address: String,
    url_start: String,
    /// What a client needs beside the URL.
    flags: Vec<String>,
}

impl Nats {
    pub const READY: &str = "Server is ready";

    pub fn start() -> Self {
        let access = format!("authorization {{ user: judge, password: {PASSWORD:?} }}");
        Self::start_with(TempDir::new().unwrap(), &access, format!("nats://judge:{ESCAPED_PASSWORD}"), Vec::new())
    }

    /// With a token, and a throwaway certificate that is its own authority.
    pub fn start_with_tls() -> Self {
        let folder = TempDir::new().unwrap();
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
                       -days 1 -subj /CN=nats -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        run(Command::new("openssl").args(request.split_whitespace()).current_dir(folder.path()), "").success();
        let [certificate, key] = ["cert.pem", "key.pem"].map(|name| folder.path().join(name).display().to_string());
        let access =
            format!("authorization {{ token: \"s3cret\" }}\ntls {{ cert_file: {certificate:?}, key_file: {key:?} }}");
        Self::start_with(folder, &access, "tls://s3cret".into(), vec!["--nats-ca".into(), certificate])
    }

    fn start_with(folder: TempDir, access: &str, url_start: String, flags: Vec<String>) -> Self {
        let settings = folder.path().join("nats.conf");
        let store = folder.path().join("store");
        let configure = |address: &str| {
            let text = format!(
                "listen: \"{address}\"\nmax_payload: {MAX_PAYLOAD}\njetstream {{ store_dir: {store:?} }}\n{access}\n"
            );
            fs::write(&settings, text).unwrap();
        };
        configure("127.0.0.1:-1");
        let debian = "/usr/sbin/nats-server";
        let mut command = Command::new(if Path::new(debian).exists() { debian } else { "nats-server" });
        command.arg("--config").arg(&settings);
        let server = Party::start(command, folder);
        server.wait_for(Self::READY, 1);
        let log = server.log();
        let address = log.split_once("client connections on ").unwrap().1.lines().next().unwrap().to_owned();
        // It chose a free port, and must come back on the same one.
        configure(&address);
        Self { server, address, url_start, flags }
    }

    pub fn url(&self) -> String {
        format!("{}@{}", self.url_start, self.address)
    }

    /// It has no sandbox, so every verdict on a program is a worker's.
    pub fn site(&self, more: &[&str]) -> Site {
        let args = ["--nats", &self.url(), "--sandbox", "none", "--submissions-per-minute", "0"];
        let flags: Vec<_> = self.flags.iter().map(String::as_str).collect();
        Site::builder().args(&args).args(&flags).args(more).start()
    }

    /// One slot, and a cache of its own. The site knows of it by the time that this returns.
    pub fn worker(&self, languages: &str) -> Party {
        self.worker_with(languages, &[])
    }

    pub fn worker_with(&self, languages: &str, more: &[&str]) -> Party {
        let folder = TempDir::new().unwrap();
        let scratch = folder.path().join("scratch");
        fs::create_dir(&scratch).unwrap();
        let mut command = counterplay();
        command.args(["worker", "--nats", &self.url(), "--slots", "1", "--languages", languages, "--cache"]);
        command
            .arg(folder.path().join("cache"))
            .args(&self.flags)
            .args(more)
            .env("TMPDIR", scratch)
            .current_dir(folder.path());
        let worker = Party::start(command, folder);
        worker.wait_for(IN_TOUCH, 1);
        worker
    }
}

pub const IN_TOUCH: &str = "in touch with the server";
