//! What the judge and a launcher say to each other on the control socket.
//!
//! The judge sends a [`Plan`] with the programs' standard input attached; the launcher confines itself and
//! answers `confined PID`. From there on it speaks the warm protocol, as a warm server does: see
//! `docs/sandbox.md`.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::net::UnixStream;

use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use serde::{Deserialize, Serialize};

pub(crate) const CONTROL_FD: i32 = 3;
pub(crate) const CONFINED: &str = "confined ";
const LENGTH_DIGITS: usize = 8;

#[derive(Serialize, Deserialize)]
pub(crate) struct Plan {
    pub abi: Option<u32>,
    pub read: Vec<OsString>,
    pub pinned: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub memory: u64,
    pub stack: u64,
    pub disk: u64,
    pub compiler: bool,
    pub server: Option<Vec<OsString>>,
}

fn framed(body: &[u8]) -> io::Result<Vec<u8>> {
    let length = format!("{:0LENGTH_DIGITS$}", body.len());
    if length.len() > LENGTH_DIGITS {
        return Err(io::ErrorKind::ArgumentListTooLong.into());
    }
    Ok([length.as_bytes(), body].concat())
}

fn read_body(mut socket: &UnixStream, length: &[u8]) -> io::Result<Vec<u8>> {
    let length = String::from_utf8_lossy(length)
        .parse()
        .map_err(io::Error::other)?;
    let mut body = vec![0; length];
    socket.read_exact(&mut body)?;
    Ok(body)
}

pub(crate) fn send(
    mut socket: &UnixStream,
    body: &[u8],
    attached: Option<BorrowedFd>,
) -> io::Result<()> {
    let message = framed(body)?;
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    if attached.is_some() {
        ancillary.push(SendAncillaryMessage::ScmRights(attached.as_slice()));
    }
    let sent = rustix::net::sendmsg(
        socket,
        &[IoSlice::new(&message)],
        &mut ancillary,
        SendFlags::empty(),
    )?;
    socket.write_all(&message[sent..])
}

pub(crate) fn receive(mut socket: &UnixStream) -> io::Result<(Vec<u8>, Option<OwnedFd>)> {
    let mut length = [0; LENGTH_DIGITS];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let received = rustix::io::retry_on_intr(|| {
        rustix::net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut length)],
            &mut ancillary,
            RecvFlags::empty(),
        )
    })?;
    let attached = ancillary.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    });
    if let Some(descriptor) = &attached {
        rustix::io::fcntl_setfd(descriptor, rustix::io::FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    Ok((read_body(socket, &length)?, attached))
}

pub(crate) fn send_words(mut socket: &UnixStream, words: &[OsString]) -> io::Result<()> {
    if words.iter().any(|word| word.as_bytes().contains(&0)) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "an argument holds a NUL byte",
        ));
    }
    let body: Vec<u8> = words
        .iter()
        .flat_map(|word| word.as_bytes().iter().chain(&[0]))
        .copied()
        .collect();
    socket.write_all(&framed(&body)?)
}

pub(crate) fn receive_words(mut socket: &UnixStream) -> io::Result<Vec<OsString>> {
    let mut length = [0; LENGTH_DIGITS];
    socket.read_exact(&mut length)?;
    let body = read_body(socket, &length)?;
    let words = body.split_inclusive(|&byte| byte == 0);
    Ok(words
        .map(|word| OsString::from_vec(word[..word.len() - 1].to_vec()))
        .collect())
}
