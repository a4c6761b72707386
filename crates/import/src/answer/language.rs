//! Identifies the judge's language from the name in a post or the id in a permalink.

use std::sync::Arc;

use super::code::Answer;
use crate::permalink::PermalinkSite;
use golf_runner::language::{Language, Languages};

impl Answer {
    /// Finds the judge's language for this answer, from its header and its permalink.
    pub fn known_language(&self, languages: &Languages) -> Option<Arc<Language>> {
        let language = self.named_language(languages)?;
        // An answer from `golf post` was judged in the language that it names, whatever its link says.
        let link = self.link.as_ref().filter(|_| self.settings.is_none());
        let linked_as = link.and(language.spec.linked_as.as_ref());
        (linked_as.and_then(|name| languages.find(name))).or(Some(language))
    }

    fn named_language(&self, languages: &Languages) -> Option<Arc<Language>> {
        let Some((site, id)) = &self.link else {
            return by_name(&self.language, languages);
        };
        let linked = by_id(*site, id, languages);
        if self.language.eq_ignore_ascii_case(id) {
            // A course's own language need not list its ids, so its name is tried too. An extension is not accepted as
            // a name, because the id `m` does not mean Octave.
            let is_named = |it: &Arc<Language>| it.name == *id || !it.extensions().contains(id);
            return linked.or_else(|| by_name(id, languages).filter(is_named));
        }
        // The link's language may only host the program, as Ruby hosts a regex. It is used only to choose a version,
        // such as Python 2 or 3.
        let named = by_name(&self.language, languages)?;
        let family = |it: &Language| it.title().split(' ').next().map(str::to_owned);
        let has_version = self.language.contains(|c: char| c.is_ascii_digit());
        let exact = linked.filter(|linked| !has_version && family(linked) == family(&named));
        exact.or(Some(named))
    }
}

fn by_id(site: PermalinkSite, id: &str, languages: &Languages) -> Option<Arc<Language>> {
    let mut all = languages.all().iter();
    all.find(|it| site.ids(&it.spec).iter().any(|known| known == id))
        .cloned()
}

fn by_name(written: &str, languages: &Languages) -> Option<Arc<Language>> {
    let words = |text: &str| {
        let spaced = text.replace(|c: char| !c.is_alphanumeric(), " ");
        format!(" {} ", spaced.to_lowercase())
    };
    let header = words(written);
    let is_mentioned = |language: &&Arc<Language>| {
        let mut mentions = language.spec.mentions.iter().flatten();
        mentions.any(|mention| header.contains(&words(mention)))
    };
    let mut spellings = spellings(written).into_iter();
    (spellings.find_map(|name| languages.find(&name)))
        .or_else(|| languages.all().iter().find(is_mentioned).cloned())
}

/// The names to try, most exact first: `Python 2.7 (PyPy)`, then `python 2.7`, `python 2` and `python`.
fn spellings(written: &str) -> Vec<String> {
    let brackets = regex!(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])");
    let extras = regex!(r"(?:,| \+| with | using | on |\+\pL).*|^(?:gnu|pure) ");
    let version =
        regex!(r"\s*(?:[<>=≤≥]*\s*v?[0-9][0-9.x]*\+?(?:\s*(?:/|or|and|&)\s*[0-9.]+)?|\bes[0-9]+)$");
    let major = regex!(r"^(.*?) ?v?([0-9]+)(?:\.[0-9.x]+)?\+?$");
    let exact = written.trim().to_lowercase().replace(" (", "(");
    let exact = exact.replace('(', " (");
    let plain = brackets.replace_all(&exact, "");
    let plain = extras.replace_all(&plain, "").trim().to_owned();
    let mut names = vec![exact, plain.clone()];
    names.extend(["$1 $2", "$1$2"].map(|form| major.replace(&plain, form).into_owned()));
    names.push(version.replace(&plain, "").into_owned());
    names.retain(|name| !name.is_empty());
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use golf_model::config::Config;
    use std::sync::LazyLock;

    fn found(written: &str, link: Option<(PermalinkSite, &str)>) -> String {
        static LANGUAGES: LazyLock<Languages> =
            LazyLock::new(|| Languages::load(&Config::default()).unwrap());
        let answer = Answer {
            language: written.into(),
            link: link.map(|(site, id)| (site, id.into())),
            ..Answer::default()
        };
        let language = answer.known_language(&LANGUAGES);
        language.map_or("unknown".into(), |it| it.name.clone())
    }

    #[test]
    fn versions_and_implementations_lead_to_their_language() {
        for (name, spellings) in [
            (
                "python",
                "Python 3.8 (pre-release);Python 3 + numpy;Python 2 or 3;PyPy 3",
            ),
            ("python2", "Python 2.7;Python2;PyPy 2;Python 2 (PyPy)"),
            ("raku", "Perl 6;Raku (Perl 6)"),
            ("c", "C (gcc);C99;GNU C"),
            ("cpp", "C++17 (clang);C++"),
            (
                "javascript",
                "JavaScript (ES6);JavaScript ES6;Node.js;ECMAScript 6",
            ),
            ("bash", "Bash + coreutils;Bash+GNU utilities;Pure Bash"),
            ("05ab1e", "05AB1E (legacy);osabie"),
            ("thunno", "Thunno;Thunno 1.2"),
            ("thunno2", "Thunno 2;Thunno 2.1"),
            ("vyxal", "Vyxal 2.4.1;Vyxal"),
            ("vyxal3", "Vyxal 3;Vyxal v3.4.1"),
            ("perl", "Perl 5.10+;perl5"),
            ("apl", "APL(Dyalog Unicode);Dyalog APL v18;APL+WIN"),
            ("apl-nars", "APL(NARS);APL (NARS2000)"),
            (
                "machine-code",
                "x86-16 machine code, IBM PC DOS;ARM Thumb-2;Z80",
            ),
            ("unknown", "C Shell;Charm"),
        ] {
            for written in spellings.split(';') {
                assert_eq!(found(written, None), name, "{written}");
            }
        }
    }

    #[test]
    fn a_link_names_its_language_by_its_sites_own_list() {
        for (site, id, name) in [
            (PermalinkSite::Tio, "sed-gnu", "sed"),
            (PermalinkSite::Tio, "javascript-babel-node", "javascript"),
            (PermalinkSite::Tio, "pl", "pl-golf"),
            (PermalinkSite::Tio, "python2-pypy", "python2"),
            (PermalinkSite::Tio, "rust", "rust-2015"),
            (PermalinkSite::Ato, "clang", "c"),
            (PermalinkSite::Ato, "cplusplus_gcc", "cpp"),
            (PermalinkSite::Tio, "rb", "unknown"),
        ] {
            assert_eq!(found(id, Some((site, id))), name);
        }
        assert_eq!(
            found("Python", Some((PermalinkSite::Tio, "python2"))),
            "python2"
        );
        assert_eq!(
            found("Regex", Some((PermalinkSite::Tio, "ruby"))),
            "unknown"
        );
    }
}
