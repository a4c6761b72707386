//! The messages between the judge and a launcher on their control socket.
//!
//! The judge sends the descriptor of the programs' standard input, and then a [`LauncherConfig`]. The launcher
//! confines itself and replies with its process ID or an error. After that it speaks the same protocol as a warm
//! server, which `docs/design.md` describes.

use std::ffi::{OsStr, OsString};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;

use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub(crate) const CONTROL_FD: i32 = 3;

const LENGTH_DIGITS: usize = 8;

/// The parts of a sandbox and a policy that the launcher needs. `server` is the command of a warm session.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LauncherConfig {
    pub abi: Option<u32>,
    pub read: Vec<OsString>,
    pub reads_own_process: bool,
    pub own_folders: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub memory: u64,
    pub stack: u64,
    pub disk: u64,
    pub compiler: bool,
    pub server: Option<Vec<OsString>>,
}

/// Sends the length of `body` in decimal digits, followed by `body`.
fn send(mut socket: &UnixStream, body: &[u8]) -> io::Result<()> {
    let length = format!("{:0LENGTH_DIGITS$}", body.len());
    if length.len() > LENGTH_DIGITS {
        return Err(io::ErrorKind::ArgumentListTooLong.into());
    }
    socket.write_all(&[length.as_bytes(), body].concat())
}

fn receive(mut socket: &UnixStream) -> io::Result<Vec<u8>> {
    let mut digits = [0; LENGTH_DIGITS];
    socket.read_exact(&mut digits)?;
    let length = String::from_utf8_lossy(&digits).parse();
    let mut body = vec![0; length.map_err(io::Error::other)?];
    socket.read_exact(&mut body)?;
    Ok(body)
}

pub(crate) fn send_json(socket: &UnixStream, value: &impl Serialize) -> io::Result<()> {
    send(socket, &serde_json::to_vec(value)?)
}

pub(crate) fn receive_json<T: DeserializeOwned>(socket: &UnixStream) -> io::Result<T> {
    Ok(serde_json::from_slice(&receive(socket)?)?)
}

pub(crate) fn send_words(socket: &UnixStream, words: &[OsString]) -> io::Result<()> {
    let mut body = Vec::new();
    for word in words {
        if word.as_bytes().contains(&0) {
            return Err(io::Error::other("an argument holds a NUL byte"));
        }
        body.extend(word.as_bytes());
        body.push(0);
    }
    send(socket, &body)
}

pub(crate) fn receive_words(socket: &UnixStream) -> io::Result<Vec<OsString>> {
    let without_nul = |word: &[u8]| OsStr::from_bytes(&word[..word.len() - 1]).to_owned();
    let body = receive(socket)?;
    let words = body.split_inclusive(|&byte| byte == 0);
    Ok(words.map(without_nul).collect())
}

/// Sends a descriptor, attached to one dummy byte.
pub(crate) fn send_descriptor(socket: &UnixStream, descriptor: BorrowedFd) -> io::Result<()> {
    let descriptors = [descriptor];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
    let data = [IoSlice::new(&[0])];
    rustix::net::sendmsg(socket, &data, &mut ancillary, SendFlags::empty())?;
    Ok(())
}

pub(crate) fn receive_descriptor(socket: &UnixStream) -> io::Result<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let mut byte = [0];
    let mut data = [IoSliceMut::new(&mut byte)];
    rustix::net::recvmsg(socket, &mut data, &mut ancillary, RecvFlags::empty())?;
    let descriptor = ancillary.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    });
    descriptor.ok_or_else(|| io::Error::other("no descriptor was attached"))
}
