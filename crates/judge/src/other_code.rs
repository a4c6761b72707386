//! Looks for a program of the claimed size in the rest of an answer, when the chosen code has another size.

/// At most this many of an answer's other blocks are measured.
const MAX_BLOCKS: usize = 32;

/// The code in an answer other than the block that was taken as its program.
#[derive(Clone, Debug)]
pub struct OtherCode {
    /// The answer's other code blocks, each with its number.
    pub blocks: Vec<(usize, Vec<u8>)>,
    /// The code of the permalinks that hold another program than the post.
    pub links: Vec<Vec<u8>>,
}

impl OtherCode {
    /// Describes where the answer has a program for which `is_claimed` is true, if it has one.
    pub(crate) fn find(&self, code: &[u8], is_claimed: &dyn Fn(&[u8]) -> bool) -> Option<String> {
        let blocks = || self.blocks.iter().take(MAX_BLOCKS);
        if let Some((number, _)) = blocks().find(|(_, block)| is_claimed(block)) {
            return Some(format!(
                "code block {number} has the claimed size; --block {number} takes it"
            ));
        }
        if self.links.iter().any(|link| is_claimed(link)) {
            return Some("the permalink holds another program, which has the claimed size".into());
        }
        // Imports are often in a block of their own.
        let completes = |(_, block): &&(usize, Vec<u8>)| {
            is_claimed(&[code, block].concat()) || is_claimed(&[code, b"\n", block].concat())
        };
        if let Some((number, _)) = blocks().find(completes) {
            return Some(format!(
                "the code has the claimed size together with code block {number}"
            ));
        }
        let text = str::from_utf8(code).ok()?;
        let reason = if before_remarks(text).is_some_and(|it| is_claimed(it.as_bytes())) {
            "the code has the claimed size without the explanation or the tests that follow it in its block"
        } else if is_claimed(with_tabs(text).as_bytes()) {
            "the code has the claimed size if it is indented with tabs, which a web page shows as spaces"
        } else {
            return None;
        };
        Some(reason.to_owned())
    }
}

/// The program at the start of a block that goes on with tests or a line-by-line explanation.
fn before_remarks(text: &str) -> Option<&str> {
    let tests = ["\nconsole.log(", "\n;console.log(", "\nalert("].into_iter();
    if let Some(start) = tests.filter_map(|call| text.find(call)).min() {
        return Some(text[..start].trim_end_matches([';', '\n']));
    }
    let (first, rest) = text.split_once('\n')?;
    let explains = |line: &&str| {
        let piece = line.trim().split_once(' ');
        piece.is_some_and(|(piece, _)| first.contains(piece))
    };
    let lines = rest.lines().filter(|line| !line.trim().is_empty());
    let explaining = lines.clone().filter(explains).count();
    (explaining >= 2 && 2 * explaining > lines.count()).then_some(first)
}

fn with_tabs(text: &str) -> String {
    let tabbed = |line: &str| {
        let (indent, rest) = line.split_at(line.len() - line.trim_start_matches(' ').len());
        indent.replace("    ", "\t") + rest
    };
    text.split_inclusive('\n').map(tabbed).collect()
}
