//! The text of `golf run`.

use super::{bytes, escape, failure};
use golf_engine::once::Run;
use golf_engine::record::Judgement;

pub fn describe(run: &Run) -> String {
    let mut text = failure::block("output", &run.got);
    text += &failure::block("reference", run.expected.as_deref().unwrap_or_default());
    text += &failure::block("stderr", &run.stderr);
    let found = super::convention::of(&run.record);
    text += &failure::block("run as", found.map_or("", |found| &found.words));
    let verdict = match &run.record.judgement {
        Some(Judgement {
            verdict,
            message: Some(message),
            ..
        }) => format!("{verdict}: {message}"),
        Some(judgement) => format!("{} on this input", judgement.verdict),
        None => "not judged, as there is no reference to compare with".to_owned(),
    };
    text + &escape::visible_lines(&format!(
        "{}, score {}: {verdict}\n",
        run.record.file,
        bytes::score(&run.record.size)
    ))
}
