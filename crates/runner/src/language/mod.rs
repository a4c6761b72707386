//! Language definitions, and the code that adapts a submission and its cases to a language. [`Languages`] finds the
//! [`Language`] of a submission, which locates its toolchain. A [`convention::Convention`] then wraps the source, turns
//! each case into the input of a run, and interprets the output.

pub mod code_golf;
pub mod command;
pub mod convention;
pub mod conversions;
pub(crate) mod delivery;
pub mod description;
mod harness;
mod harness_output;
pub mod installed;
mod plain_text;
pub mod programs;
pub mod quine;
pub mod result_reader;
pub mod returned;
pub mod source_sections;
mod source_wrapper;
pub(crate) mod support;
pub mod template;
pub(crate) mod toolchain;
pub mod trust;
mod validation;
pub mod value_type;
pub mod variables;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use include_dir::{Dir, include_dir};

use crate::cache::Cache;
use delivery::Delivery;
use golf_model::config::{Config, LanguageSpec, SourceHint};
use golf_model::link_spec::LinkSpec;
use golf_model::score::code_page::CodePage;
use golf_model::shared::SharedMap;
use golf_model::submission::Submission;
use golf_model::syntax::Syntax;
use golf_model::task::{Comparison, Task};
use golf_model::{suggest, toml_file};
use toolchain::{Definition, Toolchain};

/// The languages in `definitions/`, whose files have the format of `golf.toml`.
static BUILT_IN: LazyLock<BTreeMap<String, LanguageSpec>> = LazyLock::new(|| {
    static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/definitions");
    let parse =
        |text| toml_file::parse::<Config>("definitions", text).expect("the tests parse each");
    let texts = FOLDER.files().filter_map(|file| file.contents_utf8());
    texts.flat_map(|text| parse(text).languages).collect()
});

/// A language that golf can count and, if it is installed, run.
#[derive(Clone)]
pub struct Language {
    /// The lower-case name that `--lang` takes.
    pub name: String,
    /// The definition, with the course's changes applied.
    pub spec: LanguageSpec,
    /// The folder against which relative paths in the definition are resolved.
    pub(crate) folder: PathBuf,
    pub(crate) delivery: Delivery,
    /// Whether a program may start no other program, as on code.golf.
    pub(crate) runs_alone: bool,
    code_page: Option<CodePage>,
    toolchain: OnceLock<Result<Arc<Toolchain>, String>>,
}

impl Language {
    /// The name that is shown to the user.
    pub fn title(&self) -> &str {
        self.spec.title.as_deref().unwrap_or(&self.name)
    }

    /// The file extensions, in lower case and without the dot.
    pub fn extensions(&self) -> &[String] {
        self.spec.extension.as_deref().unwrap_or_default()
    }

    /// Adds the language's first extension to `stem`.
    pub fn file_name(&self, stem: &str) -> String {
        let extension = self.extensions().first().map_or("txt", String::as_str);
        format!("{stem}.{extension}")
    }

    /// The code page in which programs are counted, if there is one.
    pub fn code_page(&self) -> Option<CodePage> {
        self.code_page.clone()
    }

    /// The syntax by which `golf shrink` parses programs.
    pub fn syntax(&self) -> Syntax {
        self.spec.syntax.unwrap_or(Syntax::Plain)
    }

    /// Whether the warm server can run a different source for each case.
    pub fn swaps_source(&self) -> bool {
        self.spec.swaps_source == Some(true)
    }

    /// Whether two runs of `source` on one input may differ.
    pub fn may_vary(&self, source: &[u8]) -> bool {
        const USUAL_WORDS: &str = "(?i-u)rand|shuffle|sample|time|date|clock|hash";
        let own = source_sections::pattern(&self.spec, SourceHint::Varies);
        let usual = source_sections::cached_regex(USUAL_WORDS);
        own.into_iter().chain(usual).any(|it| it.is_match(source))
    }

    /// Whether `source` may load a library that is not part of the toolchain.
    pub fn may_load_library(&self, source: &[u8]) -> bool {
        const USUAL_WORDS: &str = r"(?i-u)\b(import|require|use|using|library|include)\b";
        source_sections::cached_regex(USUAL_WORDS).is_ok_and(|it| it.is_match(source))
    }

    /// Locates the compiler and interpreter once. The error explains why the language cannot run here.
    pub fn toolchain(&self, cache: &Cache) -> Result<Arc<Toolchain>, String> {
        self.toolchain
            .get_or_init(|| self.definition().locate(cache).map(Arc::new))
            .clone()
    }

    /// The parts of the language that are needed to locate its toolchain.
    pub fn definition(&self) -> Definition<'_> {
        Definition {
            name: &self.name,
            title: self.title(),
            spec: &self.spec,
            course: &self.folder,
        }
    }

    /// Returns the same language with the commands of its permalinks' site, and without golf's own additions.
    pub fn on_link_site(&self) -> Language {
        let mut spec = self.spec.clone();
        if let Some(LinkSpec {
            build,
            run: run @ Some(_),
            ..
        }) = spec.link.take()
        {
            (spec.build, spec.run, spec.fast_flags) = (build, run, None);
        }
        spec.env
            .iter_mut()
            .for_each(|env| env.retain(|_, value| !value.contains("{support}")));
        self.with_spec(spec)
    }

    /// Whether the source matches the language's pattern for `sign`.
    pub fn has_sign(&self, sign: SourceHint, source: &[u8]) -> bool {
        source_sections::pattern(&self.spec, sign).is_some_and(|it| it.is_match(source))
    }

    /// Returns the same language with a required version.
    fn with_version(&self, version: &str) -> Result<Language> {
        let mut spec = self.spec.clone();
        spec.version = Some(version.parse().map_err(anyhow::Error::msg)?);
        command::check(&spec)?;
        Ok(self.with_spec(spec))
    }

    fn new(name: &str, mut spec: LanguageSpec, config: &Config) -> Result<Language> {
        if spec.folder_holds.is_some() && spec.folder.is_none() {
            let checkout = installed::checkout_link(name).and_then(|link| link.read_link().ok());
            spec.folder = checkout.map(|it| it.to_string_lossy().into_owned());
        }
        command::fill_in_folder(&mut spec, &config.folder);
        let find_page = |page: &str| match config.code_pages.get(page) {
            Some(own) => CodePage::custom(page, &own.characters)
                .map_err(|cause| anyhow!("code page `{page}`: {cause}")),
            None => {
                CodePage::built_in(page).with_context(|| format!("there is no code page `{page}`"))
            }
        };
        Ok(Language {
            name: name.to_owned(),
            delivery: Delivery::File,
            runs_alone: false,
            code_page: spec.code_page.as_deref().map(find_page).transpose()?,
            folder: config.folder.clone(),
            toolchain: OnceLock::new(),
            spec,
        })
    }

    /// Returns the same language with other commands.
    fn with_spec(&self, spec: LanguageSpec) -> Language {
        Language {
            toolchain: OnceLock::new(),
            spec,
            ..self.clone()
        }
    }

    fn has_title_or_alias(&self, name: &str) -> bool {
        let aliases = self.spec.aliases.iter().flatten().map(String::as_str);
        aliases
            .chain([self.title()])
            .any(|known| known.eq_ignore_ascii_case(name))
    }
}

/// Merges a course's definition over the built-in one of the same name, and validates it. A new language, such as
/// `pypy`, inherits the syntax of the built-in language that has its name or its first extension as an extension.
fn merge_with_built_in(name: &str, own: &LanguageSpec) -> Result<LanguageSpec> {
    let mut spec = match BUILT_IN.get(name) {
        Some(base) => own.merged_over(base)?,
        None => own.clone(),
    };
    let syntax_of = |extension: &str| {
        let has_it =
            |spec: &&LanguageSpec| spec.extension.iter().flatten().any(|it| it == extension);
        BUILT_IN.values().find(has_it)?.syntax
    };
    spec.syntax = spec
        .syntax
        .or_else(|| syntax_of(name))
        .or_else(|| syntax_of(spec.extension.as_ref()?.first()?));
    command::check(&spec)?;
    Ok(spec)
}

/// All known languages: first the course's own, then the built-in ones that it does not replace.
pub struct Languages {
    all: Vec<Arc<Language>>,
    /// Languages with code.golf's flags added. They are kept so that each toolchain is located only once.
    on_site: SharedMap<String, Language>,
}

impl Languages {
    /// Combines the languages of `golf.toml` with the built-in ones.
    pub fn load(config: &Config) -> Result<Languages> {
        let mut all: Vec<Arc<Language>> = Vec::new();
        for (name, spec) in &config.languages {
            let name = name.to_lowercase();
            let location = || format!("{}: [languages.{name}]", config.file().display());
            let language = merge_with_built_in(&name, spec)
                .and_then(|spec| Language::new(&name, spec, config));
            all.push(language.with_context(location)?.into());
        }
        for (name, spec) in BUILT_IN.iter() {
            if all.iter().all(|own| own.name != *name) {
                all.push(Language::new(name, spec.clone(), config)?.into());
            }
        }
        let on_site = SharedMap::default();
        Ok(Languages { all, on_site })
    }

    /// Every language, in the order in which lookups try them.
    pub fn all(&self) -> &[Arc<Language>] {
        &self.all
    }

    /// Finds a language by name, title, alias or extension, in any letter case.
    pub fn find(&self, name: &str) -> Option<Arc<Language>> {
        let name = name.trim();

        let by_name = self
            .all
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name));
        let found = by_name.or_else(|| {
            self.all
                .iter()
                .find(|language| language.has_title_or_alias(name))
        });
        found
            .cloned()
            .or_else(|| self.by_extension(&name.to_lowercase()))
    }

    /// Like [`Languages::find`], but also accepts `NAME@VERSION`, and fails with a suggestion.
    pub fn named(&self, name: &str) -> Result<Arc<Language>> {
        if let Some(language) = self.find(name) {
            return Ok(language);
        }
        if let Some((bare, version)) = name.rsplit_once('@') {
            let language = self.named(bare)?.with_version(version);
            return Ok(Arc::new(language.with_context(|| name.to_owned())?));
        }
        let hint = suggest::did_you_mean(name, self.all.iter().map(|it| it.name.as_str()));
        bail!(
            "there is no language `{name}`{hint} (`golf doctor` lists them; golf.toml can add one)"
        )
    }

    /// Chooses the language of a submission, with the flags of the task's site. `named` is a language that the file's
    /// path names, which is used only on code.golf. Fails if the settings name an unknown language.
    pub fn for_submission(
        &self,
        submission: &Submission,
        task: Option<&Task>,
        named: Option<Arc<Language>>,
    ) -> Result<Option<Arc<Language>>> {
        let hole = task.filter(|task| task.spec.site.is_some());
        let by_extension = || self.by_extension(&submission.file.extension());
        let language = match (&submission.settings.lang, hole) {
            (Some(name), _) => Some(self.named(name)?),
            (None, None) => by_extension(),
            (None, Some(_)) => (code_golf::detect_prolog(self, submission))
                .or(named)
                .or_else(by_extension)
                .map(|it| code_golf::substitute_language(self, &it).unwrap_or(it)),
        };
        match (language, task) {
            (Some(language), Some(task)) => self.for_task(&language, task).map(Some),
            (language, _) => Ok(language),
        }
    }

    /// Returns the language as the task's site runs it, if the task has a site.
    pub fn for_task(&self, language: &Arc<Language>, task: &Task) -> Result<Arc<Language>> {
        if task.spec.site.is_none() {
            return Ok(language.clone());
        }
        let is_quine = task.spec.comparison() == Comparison::Quine;
        let definition = format!("{} {is_quine} {:?}", language.name, language.spec);
        self.on_site
            .get(definition, || Ok(code_golf::on_site(language, is_quine)))
    }

    /// Finds a language by a lower-case extension without the dot.
    pub fn by_extension(&self, extension: &str) -> Option<Arc<Language>> {
        self.all
            .iter()
            .find(|language| language.extensions().iter().any(|known| known == extension))
            .cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_language_is_valid_and_is_found_by_its_name() {
        let languages = Languages::load(&Config::default()).unwrap();
        for (name, spec) in BUILT_IN.iter() {
            command::check(spec).unwrap();
            assert_eq!(languages.named(name).unwrap().name, *name);
        }
        for (extension, name) in [("py", "python"), ("pl", "perl"), ("c", "c"), ("rs", "rust")] {
            assert_eq!(languages.by_extension(extension).unwrap().name, name);
        }
    }

    fn defined(name: &str, keys: &str) -> Arc<Language> {
        let config = toml_file::parse("golf.toml", &format!("[languages.{name}]\n{keys}")).unwrap();
        Languages::load(&config).unwrap().named(name).unwrap()
    }

    #[test]
    fn a_new_command_drops_only_the_keys_that_depend_on_the_old_one() {
        let python = defined("python", "run = ['pypy3', '{file}']");
        assert_eq!((&python.spec.warm, python.title()), (&None, "Python"));
        assert!(defined("python", "cases = 5").swaps_source());
        assert!(!defined("python", "warm = ['mine']").swaps_source());
        assert!(!defined("perl", "comment = '#'").swaps_source());
        assert_eq!(defined("c", "build = ['tcc']").spec.fast_flags, None);
    }

    #[test]
    fn a_new_language_takes_its_syntax_from_its_name_or_extension() {
        for (name, keys, syntax) in [
            ("pypy", "extension = 'py'", Syntax::Python),
            ("js", "extension = 'mjs'", Syntax::JavaScript),
            ("perl", "extension = 'py'", Syntax::Perl),
            ("go", "extension = 'go'", Syntax::Plain),
            ("objc", "syntax = 'c'", Syntax::C),
        ] {
            assert_eq!(defined(name, keys).syntax(), syntax, "{name}");
        }
    }
}
