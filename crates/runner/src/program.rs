//! Builds a source, in the sandbox, into a program that can be run many times.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::executor::ended;
use super::host::Host;
use super::version;
use crate::cache::{self, Key};
use crate::language::command::{self, Places};
use crate::language::delivery::{Delivery, THROUGH_A_PIPE};
use crate::language::toolchain::Toolchain;
use crate::language::{Language, support};
use golf_model::text;
use golf_sandbox::{Ending, Folder, Limit, Limits, Policy, Request};

const BUILD_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2 << 30,
    disk: 256 << 20,
};
const BUILD_OUTPUT_LIMIT: usize = 1 << 20;

/// Names, relative to a program's folder, and contents.
pub type Files = Vec<(OsString, Vec<u8>)>;

pub struct Program {
    pub(crate) language: Arc<Language>,
    pub(crate) toolchain: Arc<Toolchain>,
    pub(crate) folder: Folder,
    pub(crate) host: Arc<Host>,
    /// Why no warm server may run it, if none may.
    pub(crate) why_cold: Option<String>,
    /// Words on stderr that mean a failed allocation: those that the source could not have put there itself.
    pub(crate) memory_signs: Vec<String>,
    support: Arc<Folder>,
    flags: Vec<String>,
}

/// What a compiler said when it rejected a source.
pub struct CompileError {
    pub message: String,
    pub timed_out: bool,
}

impl Program {
    /// `files` holds the language's `main` file, and whatever it needs beside it.
    pub fn build(
        host: &Arc<Host>,
        language: &Arc<Language>,
        files: &Files,
        flags: &str,
    ) -> Result<Result<Program, CompileError>> {
        let spec = &language.spec;
        let flags = shlex::split(flags)
            .with_context(|| format!("the flags `{flags}` have an unclosed quote"))?;
        ensure!(
            flags.is_empty() || command::takes_flags(spec),
            "the commands of {} have no {{flags}}",
            language.title()
        );
        // Beside a `source` file, the main one is a harness.
        let has_harness = files
            .iter()
            .any(|(name, _)| *name == *language.file_name("source"));
        let mentions = |word: &String| {
            let mut texts = files.iter().skip(has_harness.into());
            texts.any(|(_, text)| memchr::memmem::find(text, word.as_bytes()).is_some())
        };
        let why_cold = match &spec.warm {
            _ if !spec.has_warm_server() => {
                Some(format!("{} has no warm server", language.title()))
            }
            _ if host.is_cold => Some("--cold was given".to_owned()),
            Some(warm) if !flags.is_empty() && !command::mentions(warm, "{flags}") => {
                Some("it has flags".to_owned())
            }
            _ => (spec.cold_words.iter().flatten().find(|word| mentions(word))).map(|word| {
                format!("with `{word}` its source could tell a warm run from a cold one")
            }),
        };
        let mut program = Program {
            why_cold,
            host: host.clone(),
            memory_signs: spec
                .out_of_memory
                .iter()
                .flatten()
                .filter(|sign| !mentions(sign))
                .cloned()
                .collect(),
            toolchain: version::usable(host, language)?.map_err(|missing| anyhow!(missing))?,
            language: language.clone(),
            folder: Folder::new()?,
            support: host.support_folder()?,
            flags,
        };
        let built = match &spec.build {
            Some(template) => match program.compile(template, files)? {
                Ok(built) => Some(built),
                Err(error) => return Ok(Err(error)),
            },
            None => None,
        };
        let mut kept = built.unwrap_or_else(|| files.clone());
        if spec.warm.as_ref().is_some_and(|warm| *warm == ["{exe}"])
            && !kept.iter().any(|(_, built)| support::holds_server(built))
        {
            program.why_cold = Some("it was linked without the warm server".into());
        }
        if language.delivery != Delivery::File {
            kept.retain(|(name, _)| *name != files[0].0);
        }
        golf_sandbox::write_files(program.folder.path(), &kept)?;
        Ok(Ok(program))
    }

    fn compile(&self, template: &[String], sources: &Files) -> Result<Result<Files, CompileError>> {
        let key = Key::new("build")
            .with(&self.toolchain.identity)
            .with_fields((&self.flags, self.host.is_confined));
        let key = sources.iter().fold(key, |key, (name, contents)| {
            key.with(name.as_bytes()).with(contents)
        });
        if let Some(packed) = self.host.cache.get(&key) {
            let file = |[name, contents]: [&[u8]; 2]| {
                (std::ffi::OsStr::from_bytes(name).into(), contents.into())
            };
            return Ok(Ok(cache::unpack(&packed).map(file).collect()));
        }
        let mut cell = self.host.sandbox()?.cold(&Policy {
            compiler: true,
            ..self.policy(self.folder.path(), BUILD_LIMITS)
        })?;
        let [_, support] = self.as_seen(self.folder.path());
        let mut fast_flags = self.language.spec.fast_flags.as_deref().unwrap_or_default();
        loop {
            let words = self.command(
                template,
                self.toolchain.builder.as_deref(),
                [".".into(), support.clone()],
                BUILD_LIMITS,
                fast_flags,
                &[],
            );
            let (stdin, files) = match self.language.delivery {
                Delivery::Pipe => (&sources[0].1[..], &sources[..0]),
                _ => (&b""[..], &sources[..]),
            };
            let request = Request {
                words: &words,
                stdin,
                files,
                output_limit: BUILD_OUTPUT_LIMIT,
            };
            let outcome = cell.run(request)?.context("the compiler's cell declined")?;
            let said = text::escape_invalid(
                &[
                    &outcome.stdout[..outcome.stdout.len().min(4096)],
                    &outcome.stderr,
                ]
                .concat(),
            );
            let message = match outcome.ending {
                Ending::Exited(0) => break,
                // The fast flags ask for static libraries, which a system may not have.
                Ending::Exited(_)
                    if !fast_flags.is_empty()
                        && ["ld returned", "linker", "linking"]
                            .iter()
                            .any(|word| said.contains(word)) =>
                {
                    fast_flags = &[];
                    continue;
                }
                Ending::Exited(_) | Ending::Signalled(_) => said.trim_end().to_owned(),
                Ending::Exceeded(_) => {
                    format!("the compiler {}", ended(&outcome, BUILD_LIMITS))
                }
            };
            return Ok(Err(CompileError {
                message,
                timed_out: outcome.ending == Ending::Exceeded(Limit::Time),
            }));
        }
        let built = cell.files_left()?;
        let needs_executable = self
            .language
            .spec
            .run
            .as_deref()
            .is_some_and(|run| command::mentions(run, "{exe}"));
        if needs_executable && built.iter().all(|(name, _)| name != command::EXECUTABLE) {
            return Ok(Err(CompileError {
                message: "the compiler made no program".into(),
                timed_out: false,
            }));
        }
        self.host.cache.put(
            &key,
            &cache::pack(
                built
                    .iter()
                    .flat_map(|(name, contents)| [name.as_bytes(), contents]),
            ),
        );
        Ok(Ok(built))
    }

    /// What this program may do when its files are in `dir`.
    pub(crate) fn policy(&self, dir: &Path, limits: Limits) -> Policy {
        let mut env = self.toolchain.env.clone();
        for (_, value) in &mut env {
            if let Some(name) = value.to_str().and_then(|it| it.strip_prefix("{support}/")) {
                *value = self.support.path().join(name).into();
            }
        }
        env.push(("GOLF_FORK".into(), "1".into()));
        Policy {
            own: vec![dir.into(), self.support.path().into()],
            read: self.toolchain.read.clone(),
            env,
            limits,
            compiler: false,
            cancel: self.host.cancel.clone(),
        }
    }

    pub(crate) fn run_command(
        &self,
        dir: &Path,
        limits: Limits,
        args: &[OsString],
    ) -> Vec<OsString> {
        let template = self.language.spec.run.as_deref().unwrap_or_default();
        self.command(
            template,
            self.toolchain.runner.as_deref(),
            self.as_seen(dir),
            limits,
            &[],
            args,
        )
    }

    pub(crate) fn warm_command(&self, dir: &Path, limits: Limits) -> Vec<OsString> {
        let Some(template) = &self.language.spec.warm else {
            let (mut words, [_, support]) = (self.run_command(dir, limits, &[]), self.as_seen(dir));
            let python = self
                .toolchain
                .server
                .clone()
                .unwrap_or_default()
                .into_os_string();
            let replaced = usize::from(words[0] == python);
            words.splice(..replaced, [python, support.join("preload.py").into()]);
            return words;
        };
        self.command(
            template,
            self.toolchain.server.as_deref(),
            self.as_seen(dir),
            limits,
            &[],
            &[],
        )
    }

    /// Where the program finds the policy's `own` folders.
    fn as_seen(&self, dir: &Path) -> [PathBuf; 2] {
        match self.host.is_confined {
            true => [0, 1].map(golf_sandbox::pinned_path),
            false => [dir.into(), self.support.path().into()],
        }
    }

    fn command(
        &self,
        template: &[String],
        program: Option<&Path>,
        [dir, support]: [PathBuf; 2],
        limits: Limits,
        fast_flags: &[String],
        args: &[OsString],
    ) -> Vec<OsString> {
        let places = Places {
            file_name: &self.language.file_name("main"),
            support: &support,
            course: &self.language.folder,
            memory: limits.memory,
            flags: &self.flags,
            dir: &dir,
            fast_flags,
        };
        let mut words = places.command(template, program, args);
        if self.language.delivery == Delivery::Pipe {
            words.splice(..0, THROUGH_A_PIPE.map(OsString::from));
        }
        words
    }
}
