//! A cell's standard streams. They last from run to run, so that a case costs no new descriptor.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek};
use std::os::unix::fs::FileExt;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{OFlags, fcntl_setfl};

use super::kernel;

/// How much of the start, and of the end, of standard error is kept.
pub const STDERR_KEPT: usize = 4096;
const CHUNK: usize = 64 << 10;

pub(crate) struct Streams {
    /// Input is a file, not a pipe: a program may ignore it, or write first, and nothing blocks.
    input_writer: File,
    pub input: File,
    pub stdout: Pipe,
    pub stderr: Pipe,
    buffer: Vec<u8>,
}

pub(crate) struct Pipe {
    pub reader: PipeReader,
    pub writer: PipeWriter,
    pub received: Vec<u8>,
}

impl Pipe {
    fn new() -> io::Result<Pipe> {
        let (reader, writer) = io::pipe()?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        Ok(Pipe {
            reader,
            writer,
            received: Vec::new(),
        })
    }

    /// Reads what is there now, but returns once it has more than `most` in hand.
    fn drain(&mut self, buffer: &mut [u8], most: usize) -> io::Result<()> {
        while self.received.len() <= most {
            match self.reader.read(buffer) {
                Ok(length) => {
                    self.received.extend_from_slice(&buffer[..length]);
                    if length < buffer.len() {
                        break;
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Streams {
    pub(crate) fn new() -> io::Result<Streams> {
        let (input_writer, input) = kernel::input_file()?;
        Ok(Streams {
            input_writer,
            input,
            stdout: Pipe::new()?,
            stderr: Pipe::new()?,
            buffer: vec![0; CHUNK],
        })
    }

    /// Sets the input, and undoes what the last program did to the descriptors.
    pub(crate) fn reset(&mut self, input: &[u8]) -> io::Result<()> {
        self.input_writer.write_all_at(input, 0)?;
        self.input_writer.set_len(input.len() as u64)?;
        self.input.rewind()?;
        fcntl_setfl(&self.input, OFlags::empty())?;
        for pipe in [&mut self.stdout, &mut self.stderr] {
            fcntl_setfl(&pipe.writer, OFlags::empty())?;
            pipe.received.clear();
        }
        Ok(())
    }

    /// Whether a program that writes must wait for the judge.
    pub(crate) fn is_full(&self) -> bool {
        let mut writers =
            [&self.stdout, &self.stderr].map(|pipe| PollFd::new(&pipe.writer, PollFlags::OUT));
        rustix::event::poll(&mut writers, Some(&Timespec::default())) != Ok(writers.len())
    }

    pub(crate) fn drain(&mut self, output_limit: usize) -> io::Result<()> {
        self.stdout.drain(&mut self.buffer, output_limit)?;
        self.stderr.drain(&mut self.buffer, 16 * CHUNK)?;
        let stderr = &mut self.stderr.received;
        if stderr.len() > 2 * STDERR_KEPT {
            stderr.drain(STDERR_KEPT..stderr.len() - STDERR_KEPT);
        }
        Ok(())
    }
}
