//! Builds a source into a program that can be run many times, and makes the commands that run it.

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::context::RunContext;
use super::executor::describe_ending;
use super::version;
use crate::cache::{self, CacheKey};
use crate::language::Language;
use crate::language::command::{self, Placeholders};
use crate::language::delivery::{Delivery, THROUGH_A_PIPE};
use crate::language::toolchain::Toolchain;

use golf_model::text;
use golf_sandbox::{Ending, Limit, Limits, Policy, Request, TempFolder};

const BUILD_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2 << 30,
    disk: 256 << 20,
};
const BUILD_OUTPUT_LIMIT: usize = 1 << 20;

/// The files of a program, each as its name within the program's folder and its contents.
pub type Files = Vec<(OsString, Vec<u8>)>;

/// A submission that is ready to run. Its files are in a temporary folder, which is removed when it is dropped.
pub struct Program {
    pub(crate) language: Arc<Language>,
    pub(crate) toolchain: Arc<Toolchain>,
    pub(crate) folder: TempFolder,
    pub(crate) host: Arc<RunContext>,
    /// The reason why it must run cold, if one is known before it runs.
    pub(crate) why_cold: Option<String>,
    /// Texts on stderr that mean a failed allocation. Those that occur in the source are left out, because the program
    /// could print them itself.
    pub(crate) out_of_memory_messages: Vec<String>,
    support: Arc<TempFolder>,
    flags: Vec<String>,
}

/// A compiler's rejection of a source.
pub struct CompileError {
    /// The compiler's output, or a sentence about the limit that it exceeded.
    pub message: String,
    /// Whether the compiler ran out of time, which may be caused by the machine.
    pub timed_out: bool,
}

impl Program {
    /// Builds `files` in the sandbox. The first file is the language's `main` file. The outer error means that the
    /// build could not be tried.
    pub fn build(
        host: &Arc<RunContext>,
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
        // If there is a `source` file, then the main file is a harness, whose words do not count.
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
            Some(warm) if !flags.is_empty() && !command::has_placeholder(warm, "{flags}") => {
                Some("it has flags".to_owned())
            }
            _ => (spec.cold_words.iter().flatten().find(|word| mentions(word))).map(|word| {
                format!("with `{word}` its source could tell a warm run from a cold one")
            }),
        };
        let messages = spec.out_of_memory.iter().flatten();
        let program = Program {
            why_cold,
            host: host.clone(),
            out_of_memory_messages: messages
                .filter(|message| !mentions(message))
                .cloned()
                .collect(),
            toolchain: version::usable_toolchain(host, language)?
                .map_err(|missing| anyhow!(missing))?,
            language: language.clone(),
            folder: TempFolder::new()?,
            support: host.support_folder()?,
            flags,
        };
        if spec
            .run
            .iter()
            .flatten()
            .next()
            .is_some_and(|word| word == "{exe}")
        {
            program.folder.check_executable()?;
        }
        let mut kept = match &spec.build {
            Some(template) => match program.compile(template, files)? {
                Ok(built) => built,
                Err(error) => return Ok(Err(error)),
            },
            None => files.clone(),
        };
        if language.delivery != Delivery::File {
            kept.retain(|(name, _)| *name != files[0].0);
        }
        golf_sandbox::write_files(program.folder.path(), &kept)?;
        Ok(Ok(program))
    }

    fn compile(&self, template: &[String], sources: &Files) -> Result<Result<Files, CompileError>> {
        let key = CacheKey::new("build")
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
        let mut session = self.host.sandbox()?.cold(&Policy {
            is_compiler: true,
            ..self.policy(self.folder.path(), BUILD_LIMITS, NonZeroU32::MIN)
        })?;
        let [_, support] = self.visible_paths(self.folder.path());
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
            let outcome = session
                .run(request)?
                .context("the sandbox declined to run the compiler")?;
            let stdout = &outcome.stdout[..outcome.stdout.len().min(4096)];
            let output = text::escape_invalid(&[stdout, &outcome.stderr].concat());
            let linker_words = ["ld returned", "linker", "linking"];
            let is_link_error = linker_words.iter().any(|word| output.contains(word));
            let message = match outcome.ending {
                Ending::Exited(0) => break,
                // The fast flags ask for static libraries, which a system may not have.
                Ending::Exited(_) if is_link_error && !fast_flags.is_empty() => {
                    fast_flags = &[];
                    continue;
                }
                Ending::Exited(_) | Ending::Signalled(_) => output.trim_end().to_owned(),
                Ending::Exceeded(_) => {
                    format!("the compiler {}", describe_ending(&outcome, BUILD_LIMITS))
                }
            };
            return Ok(Err(CompileError {
                message,
                timed_out: outcome.ending == Ending::Exceeded(Limit::Time),
            }));
        }
        let built = session.files_left()?;
        let run = self.language.spec.run.as_deref().unwrap_or_default();
        let needs_executable = command::has_placeholder(run, "{exe}");
        if needs_executable && built.iter().all(|(name, _)| name != command::EXECUTABLE) {
            return Ok(Err(CompileError {
                message: "the compiler made no program".into(),
                timed_out: false,
            }));
        }
        let parts = built
            .iter()
            .flat_map(|(name, contents)| [name.as_bytes(), contents]);
        self.host.cache.put(&key, &cache::pack(parts));
        Ok(Ok(built))
    }

    /// The sandbox policy for this program when its files are in `dir`.
    pub(crate) fn policy(&self, dir: &Path, limits: Limits, hash_seed: NonZeroU32) -> Policy {
        let mut env = self.toolchain.env.clone();
        for (_, value) in &mut env {
            if let Some(name) = value.to_str().and_then(|it| it.strip_prefix("{support}/")) {
                *value = self.support.path().join(name).into();
            }
        }

        if let Some(variable) = &self.language.spec.hash_seed {
            // It comes first, so that the definition's own `env` can override it.
            env.insert(0, (variable.into(), hash_seed.to_string().into()));
        }
        let mut hidden = self.host.cases.to_vec();
        if self.language.runs_alone {
            hidden.extend(self.toolchain.other_programs());
        }
        Policy {
            hidden,
            own_folders: vec![dir.into(), self.support.path().into()],
            read: self.toolchain.read.clone(),
            env,
            limits,
            is_compiler: false,
            cancel: self.host.cancel.clone(),
        }
    }

    /// The command for a cold run with these arguments.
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
            self.visible_paths(dir),
            limits,
            &[],
            args,
        )
    }

    /// The command that starts the warm server. A language with `preload` has no `warm` command, and its `run`
    /// command is given to `preload.py` instead.
    pub(crate) fn warm_command(&self, dir: &Path, limits: Limits) -> Vec<OsString> {
        let server = self.toolchain.server.as_deref();
        if let Some(template) = &self.language.spec.warm {
            return self.command(template, server, self.visible_paths(dir), limits, &[], &[]);
        }
        let [_, support] = self.visible_paths(dir);
        let python = OsString::from(server.unwrap_or(Path::new("")));
        let mut words = self.run_command(dir, limits, &[]);
        let replaced = usize::from(words[0] == python);
        words.splice(..replaced, [python, support.join("preload.py").into()]);
        words
    }

    /// The paths by which the running program reaches `dir` and the support folder.
    fn visible_paths(&self, dir: &Path) -> [PathBuf; 2] {
        match self.host.is_confined {
            true => [0, 1].map(golf_sandbox::stable_path),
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
        let places = Placeholders {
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
