//! Languages as data: how each is counted, built and run, and the four forms of a submission.

mod built_in;
pub mod code_golf;
pub mod command;
mod contradictions;
pub mod convention;
mod customs;
pub(crate) mod delivery;
mod harness;
pub mod installed;
pub mod pieces;
mod plain;
pub mod programs;
pub mod quine;
pub mod reading;
pub mod returned;
pub mod shape;
pub(crate) mod support;
pub mod takes;
mod template;
pub(crate) mod toolchain;
mod untyped;
pub mod variables;
pub mod words;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::cache::Cache;
use delivery::Delivery;
use golf_model::config::{Config, LanguageSpec};
use golf_model::score::code_page::CodePage;
use golf_model::shared::SharedMap;
use golf_model::submission::Submission;
use golf_model::suggest;
use golf_model::syntax::Syntax;
use golf_model::task::{Comparison, Task};
use toolchain::{Definition, Toolchain};

#[derive(Clone)]
pub struct Language {
    pub name: String,
    pub spec: LanguageSpec,
    /// Where the relative paths of its definition start.
    pub(crate) folder: PathBuf,
    pub(crate) delivery: Delivery,
    own_code_page: Option<CodePage>,
    toolchain: OnceLock<Result<Arc<Toolchain>, String>>,
}

impl Language {
    pub fn title(&self) -> &str {
        self.spec.title.as_deref().unwrap_or(&self.name)
    }

    pub fn extensions(&self) -> &[String] {
        self.spec.extension.as_deref().unwrap_or_default()
    }

    /// The name of a file in this language.
    pub fn file_name(&self, stem: &str) -> String {
        format!(
            "{stem}.{}",
            self.extensions().first().map_or("txt", String::as_str)
        )
    }

    pub fn code_page(&self) -> Option<CodePage> {
        self.own_code_page
            .clone()
            .or_else(|| CodePage::built_in(self.spec.code_page.as_deref()?))
    }

    pub fn syntax(&self) -> Syntax {
        self.spec.syntax.unwrap_or(Syntax::Plain)
    }

    pub fn swaps_source(&self) -> bool {
        self.spec.swaps_source == Some(true)
    }

    /// The programs that it needs, or a sentence that says why it cannot run here.
    pub fn toolchain(&self, cache: &Cache) -> Result<Arc<Toolchain>, String> {
        self.toolchain
            .get_or_init(|| self.definition().locate(cache).map(Arc::new))
            .clone()
    }

    pub fn definition(&self) -> Definition<'_> {
        Definition {
            name: &self.name,
            title: self.title(),
            spec: &self.spec,
            course: &self.folder,
        }
    }

    /// The same language in another version.
    fn at(&self, version: &str) -> Result<Language> {
        let mut language = self.clone();
        language.spec.version = Some(version.parse().map_err(|why: String| anyhow!(why))?);
        language.toolchain = OnceLock::new();
        command::check(&language.spec, false)?;
        Ok(language)
    }

    fn new(name: &str, mut spec: LanguageSpec, config: &Config) -> Result<Language> {
        command::check(&spec, config.languages.contains_key(name))?;
        command::fill_in_folder(&mut spec, &config.folder);
        let page_name = spec.code_page.as_deref();
        let own_code_page = page_name
            .and_then(|page| config.code_pages.get_key_value(page))
            .map(|(page, table)| {
                CodePage::custom(page, &table.characters)
                    .map_err(|cause| anyhow!("code page `{page}`: {cause}"))
            });
        let language = Language {
            name: name.to_owned(),
            delivery: Delivery::File,
            own_code_page: own_code_page.transpose()?,
            folder: config.folder.clone(),
            toolchain: OnceLock::new(),
            spec,
        };
        if let Some(page) = &language.spec.code_page {
            ensure!(
                language.code_page().is_some(),
                "there is no code page `{page}`"
            );
        }
        Ok(language)
    }

    /// The same language, run in another way.
    fn with_spec(&self, spec: LanguageSpec) -> Language {
        Language {
            toolchain: OnceLock::new(),
            spec,
            ..self.clone()
        }
    }

    fn answers_to(&self, name: &str) -> bool {
        let aliases = self.spec.aliases.iter().flatten().map(String::as_str);
        aliases
            .chain([self.title()])
            .any(|known| known.eq_ignore_ascii_case(name))
    }
}

/// A course's definition over its built-in namesake. A new language, such as `pypy`, has the syntax of
/// the built-in one whose extension is its name or its own first extension.
fn completed(name: &str, own: &LanguageSpec) -> Result<LanguageSpec> {
    let extension = own.extension.iter().flatten().next();
    let built_in = built_in::mentioning(&[name, extension.map_or(name, String::as_str)]);
    let mut spec = built_in
        .get(name)
        .map_or_else(|| Ok(own.clone()), |base| own.over(base))?;
    let syntax_of = |extension: &str| {
        let has_it = |spec: &&LanguageSpec| {
            spec.extension
                .iter()
                .flatten()
                .any(|known| known == extension)
        };
        built_in.values().copied().find(has_it)?.syntax
    };
    spec.syntax = spec
        .syntax
        .or_else(|| syntax_of(name))
        .or_else(|| syntax_of(spec.extension.as_ref()?.first()?));
    Ok(spec)
}

/// The course's own languages, then the built-in ones.
pub struct Languages {
    own: Vec<Arc<Language>>,
    /// The course's folder and code pages, which the built-in languages use too.
    setting: Config,
    built_in: SharedMap<&'static str, Language>,
    near: SharedMap<String, Vec<Arc<Language>>>,
    all: OnceLock<Vec<Arc<Language>>>,
    /// Languages with the flags that code.golf gives them.
    on_site: SharedMap<String, Language>,
}

impl Languages {
    pub fn load(config: &Config) -> Result<Languages> {
        let mut languages = Languages {
            own: Vec::new(),
            setting: Config::default(),
            built_in: SharedMap::default(),
            near: SharedMap::default(),
            all: OnceLock::new(),
            on_site: SharedMap::default(),
        };
        languages.setting.folder.clone_from(&config.folder);
        languages.setting.code_pages.clone_from(&config.code_pages);
        for (name, spec) in &config.languages {
            let name = name.to_lowercase();
            let language =
                completed(&name, spec).and_then(|spec| Language::new(&name, spec, config));
            languages.own.push(Arc::new(language.with_context(|| {
                format!("{}: [languages.{name}]", config.file().display())
            })?));
        }
        // Only a code page of the course can spoil a built-in language.
        let pages: Vec<&str> = config.code_pages.keys().map(String::as_str).collect();
        for (name, spec) in built_in::mentioning(&pages) {
            languages.made(name, spec)?;
        }
        Ok(languages)
    }

    fn made(&self, name: &'static str, spec: &LanguageSpec) -> Result<Arc<Language>> {
        let make = || Language::new(name, spec.clone(), &self.setting);
        self.built_in.get(name, make)
    }

    /// The course's own, and then those of `specs` that it does not replace.
    fn with(&self, specs: built_in::Specs) -> Vec<Arc<Language>> {
        let built_in = (specs.into_iter())
            .filter(|(name, _)| self.own.iter().all(|own| own.name != *name))
            .filter_map(|(name, spec)| self.made(name, spec).ok());
        self.own.iter().cloned().chain(built_in).collect()
    }

    pub fn all(&self) -> &[Arc<Language>] {
        self.all.get_or_init(|| self.with(built_in::all()))
    }

    /// Those that may answer to a word.
    fn near(&self, word: &str) -> Arc<Vec<Arc<Language>>> {
        let look = || Ok(self.with(built_in::mentioning(&[word])));
        self.near.get(word.to_owned(), look).unwrap_or_default()
    }

    /// By name, title, alias or extension, in any letter case.
    pub fn find(&self, name: &str) -> Option<Arc<Language>> {
        let name = name.trim();
        let near = self.near(name);
        let by_name = near.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        let found = by_name.or_else(|| near.iter().find(|language| language.answers_to(name)));
        found
            .cloned()
            .or_else(|| self.by_extension(&name.to_lowercase()))
    }

    /// Also as `NAME@VERSION`.
    pub fn named(&self, name: &str) -> Result<Arc<Language>> {
        if let (None, Some((bare, version))) = (self.find(name), name.rsplit_once('@')) {
            let language = self.named(bare)?.at(version);
            return Ok(Arc::new(language.with_context(|| name.to_owned())?));
        }
        let Some(language) = self.find(name) else {
            let hint = suggest::did_you_mean(
                name,
                self.all().iter().map(|language| language.name.as_str()),
            );
            bail!(
                "there is no language `{name}`{hint} (`golf doctor` lists them; golf.toml can add one)"
            );
        };
        Ok(language)
    }

    /// The language of a submission, as its task has it run. `named` is a language that the file's path names, which
    /// counts only on code.golf. It is an error if the settings name an unknown language.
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
            (None, Some(_)) => (code_golf::mistaken_for_perl(self, submission))
                .or(named)
                .or_else(by_extension)
                .map(|it| code_golf::stand_in(self, &it).unwrap_or(it)),
        };
        let (Some(language), Some(hole)) = (&language, hole) else {
            return Ok(language);
        };
        let is_quine = hole.spec.comparison() == Comparison::Quine;
        let definition = format!("{} {is_quine} {:?}", language.name, language.spec);
        let with_flags = || Ok(code_golf::with_flags(language, is_quine));
        self.on_site.get(definition, with_flags).map(Some)
    }

    pub fn by_extension(&self, extension: &str) -> Option<Arc<Language>> {
        self.near(extension)
            .iter()
            .find(|language| language.extensions().iter().any(|known| known == extension))
            .cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use golf_model::toml_file;

    #[test]
    fn every_built_in_language_is_sound_and_is_found_without_parsing_all() {
        let languages = Languages::load(&Config::default()).unwrap();
        for (name, spec) in built_in::all() {
            let language = languages.made(name, spec).unwrap();
            command::check(spec, true).unwrap();
            let others = spec.aliases.iter().flatten().chain(language.extensions());
            for word in others.map(String::as_str).chain([name, language.title()]) {
                assert!(built_in::mentioning(&[word]).contains_key(name), "{word}");
            }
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
    fn a_new_command_drops_only_the_short_cuts_made_for_the_old() {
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
