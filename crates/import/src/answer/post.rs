//! Writes an answer in Markdown, such that parsing it gives the same bytes back.

use anyhow::{Result, ensure};

use super::code::{FOOTER_LABEL, HEADER_LABEL, SETTINGS_MARK};
use super::hexdump;
use golf_model::score::claim::Claim;

/// The contents of an answer that is to be written.
#[derive(Default)]
pub struct AnswerDraft<'a> {
    /// The language's name for the heading.
    pub language: &'a str,
    /// The highlighter's name for the language.
    pub hint: &'a str,
    /// The command-line flags, which are shown in the heading.
    pub flags: &'a [String],
    /// The size of the code, without the cost of the flags.
    pub size: usize,
    /// What the flags add to the score.
    pub surcharge: usize,
    /// The program. It is written as a hex dump if a web page would change its bytes.
    pub code: &'a [u8],
    /// Uncounted text that runs before the code.
    pub header: &'a [u8],
    /// Uncounted text that runs after the code.
    pub footer: &'a [u8],
    /// A sentence on how the program takes its input.
    pub usage: Option<String>,
    /// A paragraph of Markdown with a permalink.
    pub link: Option<String>,
    /// The settings that the judge needs to run the answer. They are written in an HTML comment.
    pub settings: Option<serde_json::Value>,
}

impl AnswerDraft<'_> {
    /// Writes the answer. Fails if parsing the result would not give the same code and score.
    pub fn markdown(&self) -> Result<String> {
        let mut parts = vec![self.heading()?];
        parts.extend(block(self.code, self.hint));
        parts.extend(self.usage.as_deref().map(escape));
        parts.extend(self.link.clone());
        for (label, text) in [(HEADER_LABEL, self.header), (FOOTER_LABEL, self.footer)] {
            if !text.is_empty() {
                parts.push(label.to_owned());
                parts.extend(block(text, self.hint));
            }
        }
        if let Some(settings) = &self.settings {
            // Escaping `>` does not change the JSON's meaning, and keeps the JSON from ending the comment.
            let json = settings.to_string().replace('>', "\\u003e");
            parts.push(format!("<!-- {SETTINGS_MARK}{json} -->"));
        }
        let markdown = parts.join("\n\n") + "\n";
        ensure!(
            self.round_trips(&markdown),
            "its header would be misread; name the language more plainly with --title"
        );
        Ok(markdown)
    }

    fn round_trips(&self, markdown: &str) -> bool {
        let total = Some(self.size + self.surcharge);
        let answers = super::read(markdown, super::PostFormat::Markdown, None).unwrap_or_default();
        matches!(&answers[..], [Ok(answer)]
            if answer.code == self.code && answer.claim.as_ref().and_then(Claim::checkable) == total)
    }

    fn heading(&self) -> Result<String> {
        let mut heading = format!("# {}", escape(self.language));
        if !self.flags.is_empty() {
            let words: Vec<_> = self.flags.iter().map(|flag| quote(flag)).collect();
            let flags = words.join(" ");
            ensure!(
                !flags.contains(char::is_control),
                "a flag with a control character cannot be written in a header"
            );
            let ticks = "`".repeat(longest_run_of_ticks(&flags) + 1);
            heading += &format!(" {ticks}{flags}{ticks}");
        }
        let total = self.size + self.surcharge;
        let unit = if total == 1 { "byte" } else { "bytes" };
        Ok(match self.surcharge {
            0 => format!("{heading}, {total} {unit}"),
            surcharge => format!("{heading}, {} + {surcharge} = {total} {unit}", self.size),
        })
    }
}

/// Writes a flag as a shell word. It is quoted only if the header's parser would otherwise misread it.
fn quote(flag: &str) -> String {
    let is_special = |c: char| c.is_whitespace() || "'\"\\`".contains(c);
    if flag.starts_with(|c: char| c == '-' || c.is_alphabetic()) && !flag.contains(is_special) {
        return flag.to_owned();
    }
    format!("'{}'", flag.replace('\'', r"'\''"))
}

fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '&' | '~' => format!("\\{c}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}

fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Whether a character passes unchanged through a clipboard, an editor and a web page.
fn is_paste_safe(character: char) -> bool {
    let invisible = matches!(
        character,
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    );
    matches!(character, '\n' | '\t') || !(character.is_control() || invisible)
}

fn block(bytes: &[u8], hint: &str) -> Vec<String> {
    let fenced = |text: &str, hint: &str| {
        let fence = "`".repeat(longest_run_of_ticks(text).max(2) + 1);
        format!("{fence}{hint}\n{text}\n{fence}")
    };
    let hint = hint
        .split(|c: char| !c.is_ascii_alphanumeric())
        .next()
        .unwrap_or_default();
    match str::from_utf8(bytes) {
        // A program that looks like a dump has to be dumped, or it would be read as one.
        Ok(text) if text.chars().all(is_paste_safe) && hexdump::read(text).is_none() => {
            vec![fenced(text, hint)]
        }
        _ => vec![
            fenced(&hexdump::write(bytes), "lang-none"),
            "This is a hex dump; `xxd -r` turns it back into the bytes.".to_owned(),
        ],
    }
}
