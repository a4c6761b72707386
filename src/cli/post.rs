//! `golf post`

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::args::Selection;
use super::gather::Gatherer;
use super::output::{self, Reporting};
use super::{Context, Status};
use crate::course::node::Node;
use crate::course::submission::{Form, Settings};
use crate::import::answer::post::Post;
use crate::import::programs::Remembered;
use crate::import::shell_words;
use crate::judge::entry::Entry;
use crate::language::forms;

#[derive(clap::Args)]
pub struct Args {
    /// The submission
    file: PathBuf,
    /// The language as the header should name it [default: its title]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Write the answer to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(context: &Context, args: &Args) -> Result<Status> {
    Reporting {
        format: None,
        output: args.output.clone(),
    }
    .check_spares([args.file.as_path()])?;
    let selection = Selection {
        settings: args.settings.clone(),
        ..Selection::default()
    };
    let file = Node::Disk(args.file.clone());
    let entry = Gatherer::new(context, &selection)?.entry(&file)?;
    let (size, settings) = (entry.size()?, &entry.submission.settings);
    let title = args.title.clone().or(entry
        .language
        .as_ref()
        .map(|language| language.title().to_owned()));
    let as_posted = entry
        .posted
        .as_ref()
        .map(|posted| posted.source.language.clone());
    let title = title.or(as_posted).unwrap_or_else(|| file.extension());
    ensure!(
        !title.trim().is_empty(),
        "{file}: nothing names its language; pass --lang NAME or --title TEXT"
    );
    let flags = shlex::split(settings.flags()).context("the flags have an unclosed quote")?;
    let form = forms::form_of(&entry.submission, entry.task.as_deref());
    let remembered = Remembered {
        task: entry.task.as_ref().map(|task| task.name.clone()),
        form: settings.form.or((form != Form::Stdin).then_some(form)),

        flags: Some(settings.flags().to_owned()).filter(|written| *written != shell_words(&flags)),
        ..settings.clone().into()
    };
    let post = Post {
        language: &title,
        hint: entry
            .language
            .as_ref()
            .map_or("", |language| &language.name),
        flags: &flags,
        size: size.bytes,
        surcharge: size.flag_bytes(),
        code: &entry.submission.source,
        header: settings.header.as_deref().unwrap_or_default().as_bytes(),
        footer: settings.footer.as_deref().unwrap_or_default().as_bytes(),
        usage: usage(&entry, form),
        settings: (remembered != Remembered::default())
            .then(|| serde_json::to_value(&remembered))
            .transpose()?,
    };
    let markdown = post.markdown().with_context(|| file.to_string())?;
    size.notes
        .iter()
        .for_each(|note| output::warning(&format!("{file} {note}")));
    match &args.output {
        Some(path) => output::write_file(path, markdown.as_bytes())?,
        None => output::emit_bytes(markdown.as_bytes())?,
    }
    Ok(Status::AsExpected)
}

/// How the program takes its input, where that is not simply standard input.
fn usage(entry: &Entry, form: Form) -> Option<String> {
    let settings = &entry.submission.settings;
    let values = settings
        .takes
        .as_ref()
        .map_or("its input".to_owned(), |takes| takes.join(", "));
    let form = match form {
        Form::Stdin => settings
            .takes
            .as_ref()
            .map(|_| format!("Reads {values} from standard input.")),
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
