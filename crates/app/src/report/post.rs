//! Formats a submission as an answer that is ready to paste.

use anyhow::{Context, Result, ensure};

use golf_engine::discovered::Discovered;
use golf_import::answer::post::AnswerDraft;
use golf_import::demonstration::{DemoLinks, Demonstration};
use golf_import::permalink::PermalinkSite;
use golf_import::programs;
use golf_import::shell_words;
use golf_model::submission::{Form, Settings};
use golf_runner::language::convention;

/// Returns the answer as Markdown. `title` overrides the name of the language in the header.
pub fn render(found: &Discovered, title: Option<String>, shown: &Demonstration) -> Result<String> {
    let file = &found.submission.file;
    let (size, settings) = (found.scorer().size()?, &found.submission.settings);
    let language = found.language.as_deref();
    let as_posted = found.posted.as_ref().map(|it| it.source.language.clone());
    let title = title.or(language.map(|it| it.title().to_owned()));
    let title = title.or(as_posted).unwrap_or_else(|| file.extension());
    ensure!(
        !title.trim().is_empty(),
        "{file}: nothing names its language; pass --lang NAME or --title TEXT"
    );
    let flags = shlex::split(settings.flags()).context("the flags have an unclosed quote")?;
    let form = convention::form_of(&found.submission, found.task.as_deref());
    let remembered = programs::settings_in_post(&Settings {
        task: found.task.as_ref().map(|task| task.name.clone()),
        form: settings.form.or((form != Form::Stdin).then_some(form)),
        // The flags are stored only if the header would not reproduce their exact text, which determines their cost.
        flags: Some(settings.flags().to_owned()).filter(|written| *written != shell_words(&flags)),
        ..settings.clone()
    });
    let words = shown
        .convention_text
        .as_ref()
        .map(|it| format!("A{}.", &it[1..]));
    let post = AnswerDraft {
        language: &title,
        hint: language.map_or("", |language| &language.name),
        flags: &flags,
        size: size.bytes,
        surcharge: size.flag_bytes(),
        code: &found.submission.source,
        header: settings.header.as_deref().unwrap_or_default().as_bytes(),
        footer: settings.footer.as_deref().unwrap_or_default().as_bytes(),
        usage: words.or_else(|| usage(found, form)),
        link: shown.links.as_ref().map(links),
        settings: (!remembered.is_empty() || shown.links.is_some()).then(|| remembered.into()),
    };
    post.markdown().with_context(|| file.to_string())
}

/// Describes how the program takes its input, unless it simply reads standard input.
fn usage(found: &Discovered, form: Form) -> Option<String> {
    let settings = &found.submission.settings;
    let takes = settings.takes.as_ref();
    let values = takes.map_or("its input".to_owned(), |takes| takes.join(", "));
    let form = match form {
        Form::Stdin => takes.map(|_| format!("Reads {values} from standard input.")),
        Form::Args => Some(format!("Takes {values} as command-line arguments.")),
        Form::Function => Some(format!("A function that takes {values} as arguments.")),
        Form::Variables => Some(format!(
            "Takes {values} in its opening assignments, which are not counted."
        )),
    };
    let joined = settings
        .join
        .as_ref()
        .map(|separator| format!("Rows come as one string, joined by \"{separator}\"."));
    let base = settings
        .base
        .map(|base| format!("Coordinates count from {base}."));
    let sentences: Vec<String> = [form, joined, base].into_iter().flatten().collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn links(DemoLinks { site, urls, cases }: &DemoLinks) -> String {
    let name = match site {
        PermalinkSite::Tio => "Try it online!",
        PermalinkSite::Ato => "Attempt This Online!",
    };
    let mut text = format!("[{name}]({})", urls[0]);
    if urls.len() > 1 {
        let others = (1..)
            .zip(urls)
            .skip(1)
            .map(|(number, url)| format!("[{number}]({url})"));
        text += &format!(" Other test cases: {}.", Vec::from_iter(others).join(", "));
    }
    match *cases {
        (run, all) if run < all => format!("{text} That is {run} of the {all} test cases."),
        _ => text,
    }
}
