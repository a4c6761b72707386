//! The standard streams of a session. All its runs share them, because a warm server inherits them only once.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek};
use std::os::unix::fs::FileExt;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{OFlags, fcntl_setfl};

use crate::kernel;

/// How many bytes are kept from the start of standard error, and how many from its end.
pub const STDERR_KEPT: usize = 4096;

pub(crate) struct Streams {
    /// Standard input is a file rather than a pipe, so the judge never blocks on a program that does not read.
    input_writer: File,
    pub input: File,
    pub stdout: Pipe,
    pub stderr: Pipe,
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

    /// Reads the available data without blocking, and stops once more than `limit` bytes have been received.
    fn drain(&mut self, limit: usize) -> io::Result<()> {
        let wanted = limit.saturating_add(1).saturating_sub(self.received.len());
        let mut reader = (&self.reader).take(wanted as u64);
        match reader.read_to_end(&mut self.received) {
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => Err(error),
            _ => Ok(()),
        }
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
        })
    }

    /// Sets the input, and restores the offset and flags that the last program may have changed.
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

    /// Whether an output pipe is full, so that a program that writes has to wait for the judge.
    pub(crate) fn is_full(&self) -> bool {
        let mut writers =
            [&self.stdout, &self.stderr].map(|pipe| PollFd::new(&pipe.writer, PollFlags::OUT));
        rustix::event::poll(&mut writers, Some(&Timespec::default())) != Ok(writers.len())
    }

    pub(crate) fn drain(&mut self, output_limit: usize) -> io::Result<()> {
        self.stdout.drain(output_limit)?;
        self.stderr.drain(1 << 20)?;
        let stderr = &mut self.stderr.received;
        if stderr.len() > 2 * STDERR_KEPT {
            stderr.drain(STDERR_KEPT..stderr.len() - STDERR_KEPT);
        }
        Ok(())
    }
}
