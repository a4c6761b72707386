//! Writes an answer in Markdown, such that reading it gives the same bytes back.

use anyhow::{Result, ensure};

use super::code::{FOOTER_LABEL, HEADER_LABEL, SETTINGS_MARK};
use super::hexdump;
use golf_model::score::claim::Claim;

#[derive(Default)]
pub struct Post<'a> {
    pub language: &'a str,
    /// The highlighter's name for the language.
    pub hint: &'a str,
    pub flags: &'a [String],
    /// The code's share of the score, and the flags'.
    pub size: usize,
    pub surcharge: usize,
    pub code: &'a [u8],
    pub header: &'a [u8],
    pub footer: &'a [u8],
    /// A sentence on how the program takes its input.
    pub usage: Option<String>,
    /// A paragraph of Markdown with a permalink.
    pub link: Option<String>,
    /// What the judge needs to run it again; readers of the page do not see it.
    pub settings: Option<serde_json::Value>,
}

impl Post<'_> {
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
            // Inside a string this escape means the same, and it cannot end the comment.
            let json = settings.to_string().replace('>', "\\u003e");
            parts.push(format!("<!-- {SETTINGS_MARK}{json} -->"));
        }
        let markdown = parts.join("\n\n") + "\n";
        ensure!(
            self.is_what_reads_back(&markdown),
            "its header would be misread; name the language more plainly with --title"
        );
        Ok(markdown)
    }

    fn is_what_reads_back(&self, markdown: &str) -> bool {
        let total = Some(self.size + self.surcharge);
        let answers = super::read(markdown, super::Format::Markdown, None).unwrap_or_default();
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

/// A flag as a shell word, quoted only where it would not read back as itself.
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

/// Whether a character comes through a clipboard, an editor and a web page as itself.
fn survives(character: char) -> bool {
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
        Ok(text) if text.chars().all(survives) && hexdump::read(text).is_none() => {
            vec![fenced(text, hint)]
        }
        _ => vec![
            fenced(&hexdump::write(bytes), "lang-none"),
            "This is a hex dump; `xxd -r` turns it back into the bytes.".to_owned(),
        ],
    }
}
