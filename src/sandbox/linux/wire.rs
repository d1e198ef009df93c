//! Messages between the server and its launcher: a length that carries any descriptors, then JSON.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cgroup::ControllerDirs;
use crate::sandbox::{Limits, Role, WorkDir};

/// What is used besides Landlock and seccomp.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Protection {
    pub namespaces: bool,
    pub cgroups: Option<ControllerDirs>,
}

/// The launcher's second argument.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub protection: Protection,
    /// A scratch folder for the launcher's own use.
    pub home: PathBuf,
    pub hidden: Vec<PathBuf>,
}

/// A `Run`. Its three streams travel beside it, and then the shared file of its interaction.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub readable: Vec<PathBuf>,
    pub work: WorkDir,
    pub limits: Limits,
    pub role: Option<Role>,
}

pub fn send(mut socket: &UnixStream, message: &impl Serialize, streams: &[BorrowedFd]) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let length = body.len().to_ne_bytes();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !streams.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(streams));
    }
    let packet = [&length[..], &body].concat();
    let sent = retry_on_intr(|| sendmsg(socket, &[IoSlice::new(&packet)], &mut control, SendFlags::NOSIGNAL))?;
    socket.write_all(&packet[sent..])
}

/// Fails with `UnexpectedEof` once the other side has gone.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = 0usize.to_ne_bytes();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received =
        retry_on_intr(|| recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::CMSG_CLOEXEC))?;
    let mut streams = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(descriptors) = message {
            streams.extend(descriptors);
        }
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, streams))
}
