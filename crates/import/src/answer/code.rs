//! Chooses the program among an answer's code blocks, hex dumps and permalinks.

use anyhow::{Context, Result, ensure};

use super::hexdump;
use super::sections::Section;
use super::surcharge;
use crate::markup::blocks::{Block, CODE_END, CODE_START, Style};
use crate::permalink::{self, Permalink, PermalinkSite};
use golf_model::node::SOURCE_LIMIT;
use golf_model::score::claim::Claim;

/// The most permalinks that are decoded for one answer. Each may inflate to the source limit.
const MAX_LINKS: usize = 8;

/// The labels that `golf post` writes before text that is not a part of the program.
pub(crate) const HEADER_LABEL: &str = "Header (not counted):";
pub(crate) const FOOTER_LABEL: &str = "Footer (not counted):";
pub(crate) const SETTINGS_MARK: &str = "golf ";

/// One posted program, with everything that the post says about it.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// Where the answer is in its file, as `line 12` or `answer 92901`.
    pub place: String,
    /// The language as the answer spells it, or empty if the answer names none.
    pub language: String,
    pub(crate) flags: Vec<String>,
    /// The score that the header claims.
    pub claim: Option<Claim>,
    /// The exact bytes of the program.
    pub code: Vec<u8>,
    pub(crate) header: Vec<u8>,
    pub(crate) footer: Vec<u8>,
    /// The site and the language id of a permalink that holds the same program.
    pub link: Option<(PermalinkSite, String)>,
    /// The subset of `flags` that the permalink gives to the compiler.
    pub(crate) compiler_flags: Vec<String>,
    /// Whether the header and footer come from a permalink, in which case they may only demonstrate the program.
    pub wrapped_by_link: bool,
    /// The settings that `golf post` stored in a comment, as JSON.
    pub settings: Option<String>,
    /// The code blocks that were not chosen, each with its number.
    pub other_blocks: Vec<(usize, Vec<u8>)>,
    /// The code of the permalinks that hold another program.
    pub other_links: Vec<Vec<u8>>,
    /// A note for each choice that was made in parsing the answer.
    pub notes: Vec<String>,
}

struct Candidate {
    bytes: Vec<u8>,
    is_dump: bool,
    hint: Option<String>,
}

impl Candidate {
    fn of(block: &Block) -> Candidate {
        let dumped = hexdump::read(&block.text);
        Candidate {
            is_dump: dumped.is_some(),
            bytes: dumped.unwrap_or_else(|| block.text.clone().into()),
            hint: block.hint.clone(),
        }
    }

    fn plain(bytes: Vec<u8>) -> Candidate {
        Candidate {
            bytes,
            is_dump: false,
            hint: None,
        }
    }
}

pub(crate) fn assemble(section: Section, block: Option<usize>) -> Result<Answer> {
    let surcharge = surcharge::in_prose(&section);
    let mentioned_flags = surcharge::flags_in_prose(&section);
    let mut answer = Answer {
        language: section.header.language,
        flags: section.header.flags,
        claim: section.header.claim,
        notes: section.header.warnings,
        ..Answer::default()
    };
    if let (Some((cost, flags)), Some(claim)) = (surcharge, &mut answer.claim) {
        if claim.terms.is_empty() && cost < claim.total {
            claim.terms = vec![claim.total - cost, cost];
            answer
                .notes
                .push(format!("the text under the header adds {cost} to the code"));
        }
        if answer.flags.is_empty() {
            answer.flags = flags;
        }
    }
    let mut candidates = candidates(section.blocks, &mut answer);
    let (links, refused) = links(section.blocks);
    let pays_for_flags = (answer.claim.as_ref()).is_some_and(|claim| claim.terms.len() > 1);
    if pays_for_flags && answer.flags.is_empty() && links.is_empty() {
        answer.flags = mentioned_flags.unwrap_or_default();
    }

    if let (true, Some(link)) = (candidates.is_empty(), links.first()) {
        answer
            .notes
            .push("there is no code block, so the code is the permalink's".into());
        candidates.push(Candidate::plain(link.code.clone()));
    }
    if let Some(error) = refused {
        ensure!(!candidates.is_empty(), error);
        answer.notes.push(format!("{error}; it is ignored"));
    }
    let hint = choose(candidates, &links, block, &mut answer)?;
    follow_link(&links, &mut answer);
    if let (true, Some(hint)) = (answer.language.is_empty(), hint) {
        answer.notes.push(format!(
            "no header names the language; the code is marked as {hint}"
        ));
        answer.language = hint;
    }
    ensure!(
        answer.code.len() <= SOURCE_LIMIT.bytes(),
        "the code is past the source limit of 1 MiB"
    );
    Ok(answer)
}

/// Returns the code blocks that may be the program. The header, footer and settings that `golf post` labels are stored
/// in `answer` instead.
fn candidates(blocks: &[Block], answer: &mut Answer) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut before = "";
    for block in blocks {
        match (block.style, before) {
            (Style::Code, HEADER_LABEL) => answer.header = Candidate::of(block).bytes,
            (Style::Code, FOOTER_LABEL) => answer.footer = Candidate::of(block).bytes,
            (Style::Code, _) => candidates.push(Candidate::of(block)),
            (Style::Plain, _) if candidates.is_empty() => candidates.extend(inline_code(block)),
            (Style::Comment, _) => {
                let settings = block.text.strip_prefix(SETTINGS_MARK);
                answer.settings = settings.map(str::to_owned).or(answer.settings.take());
            }
            _ => {}
        }
        before = if block.style == Style::Code {
            ""
        } else {
            &block.text
        };
    }
    candidates
}

/// Treats a line that consists only of inline code as a code block.
fn inline_code(block: &Block) -> Option<Candidate> {
    let code = block
        .text
        .strip_prefix(CODE_START)?
        .strip_suffix(CODE_END)?;
    (!code.contains(CODE_END)).then(|| Candidate::plain(code.into()))
}

fn links(blocks: &[Block]) -> (Vec<Permalink>, Option<anyhow::Error>) {
    let prose = blocks.iter().filter(|block| block.style != Style::Code);
    let texts = prose.flat_map(|block| block.links.iter().chain([&block.text]));
    let (mut links, mut refused) = (Vec::new(), None);
    for link in texts.flat_map(|text| permalink::find(text)).take(MAX_LINKS) {
        match permalink::decode(link) {
            Ok(link) => links.push(link),
            Err(error) => refused = refused.or(Some(anyhow::anyhow!("{error}"))),
        }
    }
    (links, refused)
}

/// Chooses the first block, unless `--block` or a hex dump shows that another is meant. Returns the chosen block's
/// language hint.
fn choose(
    candidates: Vec<Candidate>,
    links: &[Permalink],
    asked: Option<usize>,
    answer: &mut Answer,
) -> Result<Option<String>> {
    let count = candidates.len();
    let first = candidates.first().context("the answer has no code block")?;
    let is_dump_of_first =
        |other: &Candidate| other.is_dump && renders_as(&other.bytes, &first.bytes);
    let (index, reason) = match (asked, candidates.iter().position(is_dump_of_first)) {
        (Some(number), _) => (number.wrapping_sub(1), ""),
        (None, Some(dump)) => (dump, "it holds the bytes that the first cannot show"),
        (None, None) if links.iter().any(|link| link.code == first.bytes) => (0, ""),
        (None, None) => (0, "that is ambiguous, and --block chooses another"),
    };
    ensure!(
        index < count,
        "--block counts from 1, and the answer has {count} code block(s)"
    );
    if count > 1 && !reason.is_empty() {
        let number = index + 1;
        answer.notes.push(format!(
            "of {count} code blocks, number {number} is taken: {reason}"
        ));
    }
    let mut hint = None;
    for (at, candidate) in candidates.into_iter().enumerate() {
        if at != index {
            answer.other_blocks.push((at + 1, candidate.bytes));
            continue;
        }
        if candidate.is_dump {
            answer.notes.push("the code is read from a hex dump".into());
        }
        (answer.code, hint) = (candidate.bytes, candidate.hint);
    }
    Ok(hint)
}

/// Whether `shown` is `exact` as a web page displays it, without its tabs and unprintable characters.
fn renders_as(exact: &[u8], shown: &[u8]) -> bool {
    let is_lost = |c: char| (c.is_control() && c != '\n') || c == char::REPLACEMENT_CHARACTER;
    let visible = |bytes| String::from_utf8_lossy(bytes).replace(|c| c == ' ' || is_lost(c), "");
    String::from_utf8_lossy(exact).contains(is_lost)
        && exact != shown
        && visible(exact) == visible(shown)
}

/// Fills in the language, flags, header and footer from a permalink that holds the same program.
fn follow_link(links: &[Permalink], answer: &mut Answer) {
    let same = links.iter().find(|link| link.code == answer.code);
    let Some(link) = same.or_else(|| {
        links
            .iter()
            .find(|link| renders_as(&link.code, &answer.code))
    }) else {
        if let Some(link) = links.first() {
            answer.notes.push(format!(
                "the permalink holds other code ({} bytes of UTF-8) than the post, and is ignored",
                link.code.len()
            ));
        }
        answer.other_links = links.iter().map(|link| link.code.clone()).collect();
        return;
    };
    answer.link = Some((link.site, link.language.clone()));
    answer.compiler_flags.clone_from(&link.compiler_flags);
    answer.notes.extend(link.note.map(str::to_owned));
    if same.is_none() {
        answer.code.clone_from(&link.code);
        answer.notes.push(
            "the code is the permalink's, as the post has lost its tabs or unprintable characters"
                .into(),
        );
    }
    if answer.language.is_empty() {
        answer.language.clone_from(&link.language);
    }
    // An answer from `golf post` states its own flags, header and footer. The rest of its link only runs the cases.
    if answer.settings.is_some() {
        return;
    }
    if answer.flags.is_empty() {
        answer.flags.clone_from(&link.flags);
    }
    if answer.header.is_empty() && answer.footer.is_empty() {
        answer.header.clone_from(&link.header);
        answer.footer.clone_from(&link.footer);
        answer.wrapped_by_link = !(link.header.is_empty() && link.footer.is_empty());
    }
}
