//! The text output of `golf run`.

use super::{escape, failure, scores};
use golf_engine::single_run::Run;

/// Shows the program's output, the reference's output, stderr and the verdict.
pub fn describe(run: &Run) -> String {
    let mut text = failure::block("output", &run.got);
    text += &failure::block("reference", run.expected.as_deref().unwrap_or_default());
    text += &failure::block("stderr", &run.stderr);
    let found = super::convention::of(&run.record);
    text += &failure::block("run as", found.map_or("", |found| &found.words));
    let verdict = match run
        .record
        .judgement
        .as_ref()
        .map(|it| (it.verdict, &it.message))
    {
        Some((verdict, Some(message))) => format!("{verdict}: {message}"),
        Some((verdict, None)) => format!("{verdict} on this input"),
        None => "not judged, as there is no reference to compare with".to_owned(),
    };
    let (file, score) = (&run.record.file, scores::score(&run.record.size));
    text + &escape::visible_lines(&format!("{file}, score {score}: {verdict}\n"))
}
