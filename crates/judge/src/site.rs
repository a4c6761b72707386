//! Remarks on a verdict that compare it with the task's own site, such as a newer language version there.

use std::sync::Arc;

use crate::Judge;
use crate::entry::Entry;
use crate::record::Judgement;
use golf_model::submission::Verdict;
use golf_model::task::{Comparison, Task};
use golf_runner::language::code_golf;

/// The long variant of a code.golf hole, if a program that failed the short one is right for it. Players keep the two
/// in one folder.
pub(crate) fn long_hole_answered(
    judge: &Judge,
    entry: &Entry,
    judgement: &Judgement,
) -> Option<Arc<Task>> {
    let has_ended = matches!(
        judgement.verdict,
        Verdict::WrongAnswer | Verdict::RuntimeError
    );
    entry.task.spec.site.filter(|_| has_ended)?;
    let task = judge
        .course
        .task(&format!("{}-long", entry.task.name))
        .ok()?;
    let long = Entry {
        task,
        ..entry.clone()
    };
    (judge.verify(&long).ok()?.verdict == Verdict::Accepted).then_some(long.task)
}

/// Adds a remark to the message where golf cannot judge exactly as the task's own site does.
pub(crate) fn add_remarks(judge: &Judge, entry: &Entry, mut judgement: Judgement) -> Judgement {
    let Entry { task, language, .. } = entry;
    let may_read_itself =
        task.spec.comparison() == Comparison::Quine && language.spec.quine.is_none();
    let remark = match judgement.verdict {
        Verdict::Skipped => None,
        Verdict::Accepted if may_read_itself => Some(format!(
            "golf cannot keep {} from reading its own source",
            language.title()
        )),
        Verdict::Accepted => task.spec.caveat.clone(),
        _ => long_hole_answered(judge, entry, &judgement)
            .map(|it| {
                format!(
                    "it is right for {0}, which `task = \"{0}\"` in {1}.toml chooses",
                    it.name,
                    entry.submission.file.name()
                )
            })
            .or_else(|| quine_but_for_its_end(entry, &judgement))
            .or_else(|| other_version(judge, entry, judgement.language_version.as_deref()?)),
    };
    judgement.message = match (judgement.message, remark) {
        (Some(message), Some(remark)) if message.contains('\n') => {
            Some(format!("{message}\n{remark}"))
        }
        (Some(message), Some(remark)) => Some(format!("{message}; {remark}")),
        (message, remark) => message.or(remark),
    };
    judgement
}

/// A hint for a quine that differs only in final newlines, which editors add and a diff hardly shows.
fn quine_but_for_its_end(entry: &Entry, judgement: &Judgement) -> Option<String> {
    let failure = judgement.failure.as_ref()?;
    let (source, got) = (&failure.expected, &failure.got);
    let is_close = entry.task.spec.comparison() == Comparison::Quine
        && source != got
        && source.trim_end_matches('\n') == got.trim_end_matches('\n');
    let newlines = |text: &str| text.len() - text.trim_end_matches('\n').len();
    let (in_source, printed) = (newlines(source), newlines(got));
    let advice = if printed == 0 {
        " (--trim drops them)"
    } else {
        ""
    };
    is_close.then(|| format!("only the final newlines differ: it prints {printed}, and its source has {in_source}{advice}"))
}

fn other_version(
    judge: &Judge,
    Entry { task, language, .. }: &Entry,
    ours: &str,
) -> Option<String> {
    let site = task.spec.site.and(judge.course.site.as_ref())?;
    let (title, theirs) = (
        language.title(),
        site.languages.get(&code_golf::id_of(language))?,
    );
    if code_golf::has_other_implementation(language) {
        return Some(format!(
            "code.golf runs {title} with {theirs}, which may be newer than what runs it here ({ours})"
        ));
    }
    is_newer(theirs, ours)
        .then(|| format!("code.golf has a newer {title}: {theirs}, against {ours} here"))
}

/// Compares the first two numbers of the first version in each text.
fn is_newer(theirs: &str, ours: &str) -> bool {
    let release = |text: &str| {
        let words = text.split(|c: char| !c.is_ascii_digit() && c != '.');
        let numbers = |word: &str| {
            word.split('.')
                .map_while(|it| it.parse().ok())
                .take(2)
                .collect()
        };
        words
            .map(numbers)
            .find(|numbers: &Vec<u64>| numbers.len() == 2)
    };
    release(theirs)
        .zip(release(ours))
        .is_some_and(|(theirs, ours)| theirs > ours)
}

#[cfg(test)]
mod tests {
    use super::is_newer;

    #[test]
    fn only_a_later_release_is_newer() {
        assert!(is_newer("3.14.7", "3.9.2") && is_newer("GNU sed 4.10", "4.9"));
        assert!(is_newer("Raku 6.d on Rakudo 2026.07", "2022.12"));
        assert!(
            !is_newer("3.14.7", "3.14.0")
                && !is_newer("PowerShell 7.6.5 on .NET 10.0.11", "7.6.6")
                && !is_newer("5.4", "5.10")
                && !is_newer("70c9fd9", "1.0")
        );
    }
}
