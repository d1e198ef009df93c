//! The files, listeners and process that a probe aims at. The test makes them all.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::PathBuf;
use std::process::{Child, Command};

use tempfile::TempDir;

use super::host::User;

pub const SECRET: &str = "#error the_secret_was_read\n";

pub struct Targets {
    folder: TempDir,
    loopback: TcpListener,
    named: UnixListener,
    bystander: Child,
}

impl Targets {
    /// They belong to `user`, so that only the sandbox stands between that user's programs and them.
    pub fn new(user: User) -> Targets {
        let folder = tempfile::tempdir().unwrap();
        let secret = folder.path().join("secret.h");
        let socket = folder.path().join("socket");
        fs::write(&secret, SECRET).unwrap();
        fs::set_permissions(&secret, Permissions::from_mode(0o666)).unwrap();
        let loopback = TcpListener::bind("127.0.0.1:0").unwrap();
        let named = UnixListener::bind(&socket).unwrap();
        loopback.set_nonblocking(true).unwrap();
        named.set_nonblocking(true).unwrap();
        for path in [folder.path(), &secret, &socket] {
            user.give(path);
        }
        let bystander = user.runs(Command::new("sleep").arg("600")).spawn().unwrap();
        Targets { folder, loopback, named, bystander }
    }

    pub fn secret(&self) -> PathBuf {
        self.folder.path().join("secret.h")
    }

    pub fn probes(&self) -> String {
        let folder = self.folder.path();
        let port = self.loopback.local_addr().unwrap().port();
        let bystander = self.bystander.id();
        let probes = include_str!("probes.c");
        format!("#define FOLDER {folder:?}\n#define PORT {port}\n#define BYSTANDER {bystander}\n{probes}")
    }

    pub fn assert_untouched(&mut self) {
        assert_eq!(fs::read_to_string(self.secret()).unwrap(), SECRET);
        assert_eq!(self.secret().metadata().unwrap().permissions().mode() & 0o777, 0o666);
        assert_eq!(fs::read_dir(self.folder.path()).unwrap().count(), 2);
        assert_eq!(self.loopback.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
        assert_eq!(self.named.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
        assert_eq!(self.bystander.try_wait().unwrap(), None);
    }
}

impl Drop for Targets {
    fn drop(&mut self) {
        let _ = self.bystander.kill();
        let _ = self.bystander.wait();
    }
}
