//! A running server with a port and a data folder of its own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, RwLock, mpsc};
use std::thread;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Row};
use tempfile::TempDir;

use super::{Api, Client, Finished, PATIENCE, counterplay, run, wait_for};

/// The password of every user that the harness adds.
pub const PASSWORD: &str = "a password for tests";

const READY: &str = "Counterplay is listening on ";

/// The server's `http://host:port`, shared with its clients so that they outlive a restart.
#[derive(Clone, Default)]
pub(super) struct Origin(Arc<RwLock<String>>);

impl Origin {
    /// Puts a path on the server. A full URL loses its own origin, so no test leaves the machine.
    pub(super) fn url(&self, target: &str) -> String {
        let path = match target.strip_prefix("http://").or_else(|| target.strip_prefix("https://")) {
            Some(rest) => rest.find('/').map_or("/", |start| &rest[start..]),
            None => target,
        };
        assert!(path.is_empty() || path.starts_with('/'), "{target:?} is not a path on the site");
        format!("{}{path}", self.0.read().unwrap())
    }
}

/// Extra flags and variables for `counterplay serve`.
#[derive(Default)]
pub struct SiteBuilder {
    args: Vec<String>,
    env: Vec<(String, String)>,
    wrapper: Vec<String>,
}

impl SiteBuilder {
    pub fn args(mut self, args: &[&str]) -> Self {
        self.args.extend(args.iter().map(|arg| arg.to_string()));
        self
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Turns on the search for suspect lines, with time enough for a debug build on a busy machine.
    pub fn repairing(self) -> Self {
        self.args(&["--repair-seconds", "60"])
    }

    pub fn start(self) -> Site {
        let mut site = self.stopped();
        site.launch();
        site
    }

    /// A site with no data folder yet, which [`Site::restart`] starts.
    pub fn stopped(self) -> Site {
        let folder = TempDir::new().expect("a temporary folder");
        Site { settings: self, folder, origin: Origin::default(), server: None, banner: String::new() }
    }
}

/// Dropping it kills the server, removes its data and, if the test failed, prints its log.
pub struct Site {
    settings: SiteBuilder,
    folder: TempDir,
    origin: Origin,
    server: Option<Child>,
    /// What the latest start printed on standard output, up to its "listening" line.
    banner: String,
}

impl Site {
    pub fn start() -> Self {
        Self::builder().start()
    }

    pub fn builder() -> SiteBuilder {
        SiteBuilder::default()
    }

    /// Stops the server if it runs, and starts it again on the same data.
    pub fn restart(&mut self) {
        if self.server.is_some() {
            let status = self.stop();
            assert!(status.success(), "the server did not stop cleanly: {status}");
        }
        self.launch();
    }

    /// Restarts the server as the last arguments of `wrapper`, a command that ends by becoming them.
    pub fn restart_under(&mut self, wrapper: &[&str]) {
        self.settings.wrapper = wrapper.iter().map(|word| word.to_string()).collect();
        self.restart();
    }

    pub fn process_id(&self) -> u32 {
        self.server.as_ref().expect("the server is running").id()
    }

    /// Sends SIGTERM and waits for the server to end.
    pub fn stop(&mut self) -> ExitStatus {
        let server = self.server.as_mut().expect("the server is running");
        // The shell's own `kill`: a minimal system has no program of that name.
        run(Command::new("sh").args(["-c", "kill -TERM $0", &server.id().to_string()]), "").success();
        let status = wait_for("the server heeds SIGTERM", || server.try_wait().expect("the server can be waited for"));
        self.server = None;
        status
    }

    /// Ends the server with no chance to tidy up, as a crash would.
    pub fn kill(&mut self) {
        if let Some(mut server) = self.server.take() {
            server.kill().and_then(|()| server.wait()).ok();
        }
    }

    pub fn url(&self, path: &str) -> String {
        self.origin.url(path)
    }

    pub fn data_dir(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Stops the server's clock at an RFC 3339 instant. Sessions age by that clock too.
    pub fn set_clock(&self, instant: &str) {
        let draft = self.folder.path().join("clock.new");
        fs::write(&draft, instant).and_then(|()| fs::rename(draft, self.clock_path())).expect("the clock is set");
    }

    fn clock_path(&self) -> PathBuf {
        self.folder.path().join("clock")
    }

    /// The `/setup/TOKEN` path that the latest start printed, if it printed one.
    pub fn setup_path(&self) -> Option<String> {
        let start = self.banner.find("/setup/")?;
        self.banner[start..].split_whitespace().next().map(String::from)
    }

    /// Standard error of every start so far.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log_path()).unwrap_or_default()).into_owned()
    }

    /// Runs `counterplay ARGS --data DIR` on this site's data.
    pub fn command(&self, args: &[&str]) -> Finished {
        self.command_with_input(args, "")
    }

    pub fn command_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Finished {
        run(counterplay().args(args).arg("--data").arg(self.data_dir()), input)
    }

    /// Runs SQL on the database, which is made if it is missing, and returns the first column of each row as text.
    pub fn sql(&self, statements: &str) -> Vec<String> {
        let options =
            SqliteConnectOptions::new().filename(self.data_dir().join("counterplay.db")).create_if_missing(true);
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let mut connection = options.connect().await.expect("the database opens");
            let rows = sqlx::raw_sql(AssertSqlSafe(statements)).fetch_all(&mut connection).await.expect("the SQL runs");
            connection.close().await.expect("the database closes");
            // As a command does, so that the server drops what it has kept.
            if let Ok(lock) = File::options().write(true).open(self.data_dir().join("server.lock")) {
                lock.set_modified(std::time::SystemTime::now()).expect("the lock file takes a time");
            }
            rows.iter().map(|row| row.get_unchecked(0)).collect()
        })
    }

    /// Adds a user whose password is [`PASSWORD`].
    pub fn add_user(&self, name: &str, role: &str) {
        self.command_with_input(&["user", "add", name, "--role", role, "--password-stdin"], PASSWORD).success();
    }

    /// A browser with no cookies.
    pub fn visitor(&self) -> Client {
        Client::new(self.origin.clone())
    }

    /// A new browser, signed in as a user who exists already.
    pub fn sign_in(&self, name: &str) -> Client {
        let client = self.visitor();
        client.post("/login", &[("name", name), ("password", PASSWORD)]).expect(303);
        client
    }

    /// Adds a learner and signs them in.
    pub fn learner(&self, name: &str) -> Client {
        self.add_user(name, "learner");
        self.sign_in(name)
    }

    /// Adds an instructor and signs them in.
    pub fn instructor(&self, name: &str) -> Client {
        self.add_user(name, "instructor");
        self.sign_in(name)
    }

    /// Adds an admin and signs them in.
    pub fn admin(&self, name: &str) -> Client {
        self.add_user(name, "admin");
        self.sign_in(name)
    }

    /// An API client with a new token for `name`, who is added as a learner if there is no such user.
    pub fn api(&self, name: &str) -> Api {
        let mut created = self.command(&["token", "create", name]);
        if !created.status.success() {
            self.add_user(name, "learner");
            created = self.command(&["token", "create", name]);
        }
        self.api_with_token(created.success().trim())
    }

    pub fn api_with_token(&self, token: &str) -> Api {
        Api::new(self.visitor().with_header("authorization", &format!("Bearer {token}")))
    }

    /// An API client that sends no token.
    pub fn anonymous_api(&self) -> Api {
        Api::new(self.visitor())
    }

    fn log_path(&self) -> PathBuf {
        self.folder.path().join("server.log")
    }

    fn server_command(&self) -> Command {
        let plain = counterplay();
        let Some((program, args)) = self.settings.wrapper.split_first() else { return plain };
        let mut wrapped = Command::new(program);
        wrapped.args(args).arg(plain.get_program());
        for (name, value) in plain.get_envs() {
            match value {
                Some(value) => wrapped.env(name, value),
                None => wrapped.env_remove(name),
            };
        }
        wrapped
    }

    fn launch(&mut self) {
        let log = File::options().create(true).append(true).open(self.log_path()).expect("a log file");
        let server = self
            .server_command()
            .args(["serve", "--listen", "127.0.0.1:0", "--data"])
            .arg(self.data_dir())
            .args(&self.settings.args)
            .env("COUNTERPLAY_TEST_CLOCK", self.clock_path())
            .envs(self.settings.env.iter().cloned())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn();
        let server = self.server.insert(server.expect("the server starts"));
        let stdout = BufReader::new(server.stdout.take().expect("standard output is piped"));

        // The thread reads to the end, so that the server never writes to a closed pipe.
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || stdout.lines().map_while(Result::ok).for_each(|line| drop(sender.send(line))));

        self.banner.clear();
        loop {
            let line = lines.recv_timeout(PATIENCE).expect("the server says that it is listening");
            self.banner.extend([line.as_str(), "\n"]);
            if let Some(origin) = line.strip_prefix(READY) {
                *self.origin.0.write().unwrap() = origin.trim().to_string();
                return;
            }
        }
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            eprintln!("---- server output ----\n{}{}", self.banner, self.log());
        }
    }
}
