//! Keeps a rewrite runnable wherever its original ran. The judge's JavaScript has the names of Node, of V8's shell and
//! of a browser at once, but no real runtime does.

use golf_model::task::Task;
use golf_runner::language::Language;

use crate::shrink::token::is_word_byte;

/// The runtime of code.golf, whose names any program for that site may use.
const SITE_RUNTIME: &str = "V8";

/// The runtime that `rewrite` needs although `original` did not, if there is one.
pub(crate) fn new_runtime<'a>(
    language: &'a Language,
    task: Option<&Task>,
    original: &[u8],
    rewrite: &[u8],
) -> Option<&'a str> {
    let is_on_site = task.is_some_and(|it| it.spec.site.is_some());
    let mut runtimes = language.spec.runtimes.iter().flatten();
    let is_new = |(runtime, names): &(&String, &Vec<String>)| {
        uses_any(rewrite, names)
            && !uses_any(original, names)
            && !(is_on_site && *runtime == SITE_RUNTIME)
    };
    runtimes.find(is_new).map(|(runtime, _)| runtime.as_str())
}

/// Whether one of the names is in the source as a whole word, and not as a member such as `stdout.write`.
fn uses_any(source: &[u8], names: &[String]) -> bool {
    let words = source.split(|&byte| !is_word_byte(byte) && byte != b'.');
    // After `...`, a name is spread and is no member.
    let mut heads = words.map(|word| {
        match word.windows(3).position(|it| it == b"...") {
            Some(at) => &word[at + 3..],
            None => word,
        }
        .split(|&byte| byte == b'.')
        .next()
    });
    heads.any(|head| names.iter().any(|name| Some(name.as_bytes()) == head))
}

#[cfg(test)]
mod tests {
    use super::*;
    use golf_runner::language::Languages;

    #[test]
    fn a_rewrite_may_use_only_the_runtimes_of_its_original() {
        let javascript = Languages::load(&Default::default())
            .unwrap()
            .named("javascript")
            .unwrap();
        for (original, rewrite, needed) in [
            ("console.log(1)", "print(1)", Some("V8")),
            ("process.stdout.write('1')", "write(1)", Some("V8")),
            ("console.log(readline())", "print(readline())", None),
            ("print(1)", "print(...Buffer.from('1'))", Some("Node")),
            ("require('fs')", "Buffer(fs.print)", None),
        ] {
            assert_eq!(
                new_runtime(&javascript, None, original.as_bytes(), rewrite.as_bytes()),
                needed,
                "{rewrite}"
            );
        }
    }
}
