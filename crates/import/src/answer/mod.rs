//! Parses Stack Exchange answers into their language, claimed score and code.
//!
//! `page` finds the posts in a file, and `sections` splits each post at its headers. `header` parses a header such as
//! `Ruby, 61 bytes`, with the help of `words` and `claim`. `code` chooses the program among a section's code blocks
//! and permalinks, and `language` identifies its language. [`post`] writes an answer.

mod claim;
mod code;
mod header;
mod hexdump;

mod language;
mod page;
pub mod post;
mod sections;
mod surcharge;
mod words;

use anyhow::{Result, ensure};

pub use crate::markup::PostFormat;
use crate::markup::blocks;
pub use code::Answer;
pub use page::ApiError;

/// Parses every answer in the text. An answer that cannot be parsed gets its own error, and the others are still
/// returned. `block` chooses a code block, counting from 1 in each answer.
pub fn read(text: &str, format: PostFormat, block: Option<usize>) -> Result<Vec<Result<Answer>>> {
    let mut answers = Vec::new();
    let mut notes = Vec::new();
    for post in page::posts(text, format)? {
        notes.extend(post.note.map(str::to_owned));
        let blocks = blocks::read(&post.tokens);
        let sections = sections::split(&blocks, post.id.is_some());
        let several = sections.len() > 1;
        for section in sections {
            let place = match &post.id {
                Some(id) if several => format!("answer {id}, line {}", section.line),
                Some(id) => format!("answer {id}"),
                None => format!("line {}", section.line),
            };
            let answer =
                code::assemble(section, block).map_err(|error| error.context(place.clone()));
            answers.push(answer.map(|answer| Answer { place, ..answer }));
        }
    }
    if let Some(last) = answers.iter_mut().flatten().last() {
        last.notes.extend(notes);
    }
    ensure!(
        !answers.is_empty(),
        "no answer found: one has a header such as `# Ruby, 61 bytes`, and a code block"
    );
    Ok(answers)
}

#[cfg(test)]
mod tests;
