//! Decides whether a post is a challenge or an answer, and finds the task that answers belong to.

use super::answer::{Answer, PostFormat};

use super::challenge::question;
use golf_model::Course;
use golf_runner::language::Languages;

/// Whether the post is an answer. `answers` is the result of parsing it as one, which succeeds for nearly any post.
pub(crate) fn is_answer<'a>(
    text: &str,
    format: Option<PostFormat>,
    mut answers: impl Iterator<Item = &'a Answer>,
    languages: &Languages,
) -> bool {
    if regex!(r#""answer_id"\s*:|\bid="answer-[0-9]|<!-- golf "#).is_match(text) {
        return true;
    }
    if format == Some(PostFormat::Json) {
        return !regex!(r#""(?:question_id|title)"\s*:"#).is_match(text);
    }
    let asks = regex!(r"(?i)tag:code-golf|\b(?:shortest|fewest|smallest|least)\b.{0,60}\bwins\b|\byour (?:task|challenge|goal)\b").is_match(text);
    let lists_cases = regex!(
        r"(?im)\s(?:-+>|=+>|→|-&gt;)(?:\s|$)|^\W*(?:test ?cases|truthy|input:|examples\W*$)"
    )
    .is_match(text);
    answers.any(|answer| {
        let is_known = answer.known_language(languages).is_some();
        match &answer.claim {
            Some(claim) if claim.unit.is_some() => match answer.place == "line 1" {
                true => is_known || !asks,
                // In a list of cases, text such as `4086-b` looks like a score.
                false => !asks && (is_known || !lists_cases),
            },
            Some(_) => is_known && !asks,
            None => is_known && format.is_some() && !asks && !lists_cases,
        }
    })
}

/// Whether a saved page or a reply from the API has the question beside its answers.
pub(crate) fn holds_question(text: &str) -> bool {
    regex!(r#"\bid="question"|"answers"\s*:"#).is_match(text)
}

/// Finds the task that was imported from the question that these answers belong to.
pub fn task_for_answers(text: &str, course: &Course) -> Option<String> {
    let id = question::id_in(text)?;
    let is_it = |name: &&String| {
        course
            .task(name)
            .is_ok_and(|task| task.spec.question == Some(id))
    };
    course.own_tasks().iter().find(is_it).cloned()
}

/// Whether a JSON text is a file of cases, as `--tests` takes it. The keys in a post's body would be escaped.
pub(crate) fn is_case_file(text: &str) -> bool {
    regex!(r#"[{,]\s*"input"\s*:"#).is_match(text)
        && regex!(r#"[{,]\s*"output"\s*:"#).is_match(text)
}
