//! Parses the site's `holes.toml`, and writes each hole's statement.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::files::url_id;
use crate::markup::{self, Token};
use golf_model::toml_file;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Hole {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub case_fold: bool,
    pub multiset_item_delimiter: Option<String>,
    pub output_delimiter: Option<String>,
    aliases: Vec<String>,
    redirects: Vec<String>,
    synopsis: String,
    preamble: String,
    variants: Vec<Hole>,
}

/// Parses the holes. Each variant becomes a separate hole, which inherits only its parent's description.
pub(crate) fn parse(name: &str, text: &str) -> Result<Vec<Hole>> {
    let mut holes = Vec::new();
    for (name, mut hole) in toml_file::parse::<BTreeMap<String, Hole>>(name, text)? {
        for mut variant in std::mem::take(&mut hole.variants) {
            for (own, inherited) in [
                (&mut variant.synopsis, &hole.synopsis),
                (&mut variant.preamble, &hole.preamble),
            ] {
                if own.is_empty() {
                    own.clone_from(inherited);
                }
            }
            holes.push(variant);
        }
        holes.push(Hole { name, ..hole });
    }
    for hole in &mut holes {
        hole.id = url_id(&hole.name)?;
    }
    holes.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(holes)
}

impl Hole {
    /// Returns the site's aliases for the hole, and the short forms that players use: `recaman`, `emirp`, `primes`.
    pub(crate) fn other_names(&self) -> Vec<String> {
        let plain = [("é", "e"), ("á", "a"), ("ń", "n"), ("√", "root-")];
        let plain = (plain.iter()).fold(self.id.clone(), |id, (from, to)| id.replace(from, to));
        let short = ["", "s"].map(|ending| self.id.replace("-numbers", ending));
        let given = self.aliases.iter().chain(&self.redirects).cloned();
        let names = given.chain([plain]).chain(short);
        names.filter(|name| *name != self.id).collect()
    }

    /// Returns the statement in Markdown. Text that is a template is left out, because only the site can fill it in.
    pub(crate) fn statement(&self) -> String {
        let texts = [&self.synopsis, &self.preamble].into_iter();
        let texts = texts.filter(|text| !text.is_empty() && !text.contains("{{"));
        let body: String = texts.map(|text| plain_text(text) + "\n\n").collect();
        format!(
            "# {}\n\n{body}Source: <https://code.golf/{}>\n",
            self.name, self.id
        )
    }
}

fn plain_text(html: &str) -> String {
    let (mut text, mut is_verbatim) = (String::new(), false);
    for (_, token) in markup::html(html) {
        match token {
            Token::Open(tag) if tag.name == "pre" => {
                text += "\n\n```\n";
                is_verbatim = true;
            }
            Token::Close(tag) if tag == "pre" => {
                text += "\n```\n\n";
                is_verbatim = false;
            }
            Token::Open(tag) => text += break_before(&tag.name),
            Token::Text(words) if is_verbatim => text += words.trim_matches('\n'),
            Token::Text(words) => {
                for c in words.chars().map(|c| if c == '\n' { ' ' } else { c }) {
                    text.extend(Some(c).filter(|&c| c != ' ' || !text.ends_with([' ', '\n'])));
                }
            }
            _ => {}
        }
    }
    let lines: Vec<&str> = text.trim().lines().map(str::trim_end).collect();
    lines.join("\n").replace("\n\n\n\n", "\n\n")
}

fn break_before(tag: &str) -> &'static str {
    match tag {
        "p" | "table" | "ul" | "ol" => "\n\n",
        "li" => "\n- ",
        "tr" | "br" => "\n",
        "td" | "th" => "  ",
        "sup" => "^",
        _ => "",
    }
}
