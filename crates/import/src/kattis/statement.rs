//! A package's statement as Markdown, with its credits.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::package::Package;
use crate::plan::Plan;
use golf_model::node::CASE_LIMIT;

/// The common commands of a statement in LaTeX, and their Markdown. Mathematics stays as it is.
static REWRITES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let rewrites = [
        (r"(?m)^[ \t]*%.*\n?|\\problemname\{.*\}", ""),
        (r"(?m)([^\\\n])%.*$", "$1"),
        (r"\\section\*?\{([^{}]*)\}", "## $1"),
        (r"\\subsection\*?\{([^{}]*)\}", "### $1"),
        (r"\\begin\{(Input|Output)\}", "## $1"),
        (r"\\(?:emph|textit)\{([^{}]*)\}", "*$1*"),
        (r"\\textbf\{([^{}]*)\}", "**$1**"),
        (r"``([^`]*?)''", "\"$1\""),
        (r"\\texttt\{([^{}]*)\}", "`$1`"),
        (r"\\(?:begin|end)\{verbatim\}", "```"),
        (
            r"\\(?:begin|end)\{(?:itemize|enumerate|center|Input|Output)\}|\\noindent\s*",
            "",
        ),
        (r"(?m)^[ \t]*\\item\s*", "- "),
        (r"\n{3,}", "\n\n"),
    ];
    rewrites
        .map(|(pattern, with)| (Regex::new(pattern).unwrap(), with))
        .into()
});

/// Adds the statement, and returns the problem's title if it has one.
pub(crate) fn add(package: &Package, plan: &mut Plan) -> Result<Option<String>> {
    static TITLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\problemname\{(.*)\}").unwrap());
    let mut files = package.tree.files("problem_statement")?;
    files.extend(package.tree.files("statement")?);
    let ranked = files.iter().filter_map(|(name, file)| {
        let (language, kind) = name.strip_prefix("problem")?.rsplit_once('.')?;
        let rank = ["md", "tex", "pdf"]
            .iter()
            .position(|known| *known == kind)?;
        Some((
            (kind == "pdf", !matches!(language, "" | ".en"), rank),
            kind,
            file,
        ))
    });
    let name = package.problem.get("name");
    let mut title = name.get("en").or(name).texts().into_iter().next();
    let Some((_, kind, file)) = ranked.min_by_key(|(rank, ..)| *rank) else {
        plan.note("the package has no statement");
        return Ok(title);
    };
    let folder = plan.folder("tasks");
    let mut body = match kind {
        "pdf" => {
            plan.add(folder.join("statement.pdf"), file.copy(CASE_LIMIT)?)?;
            "The statement is in [statement.pdf](statement.pdf).".to_owned()
        }
        _ => match file.text() {
            Ok(text) => String::from_utf8_lossy(&package.fill_in(text.as_bytes())).into_owned(),
            Err(error) => {
                plan.note(format!("the statement is not carried over: {error:#}"));
                return Ok(title);
            }
        },
    };
    if kind == "tex" {
        title = title.or(TITLE.captures(&body).map(|found| found[1].to_owned()));
        for (pattern, with) in REWRITES.iter() {
            body = pattern.replace_all(&body, *with).into_owned();
        }
    }
    let body = body
        .replace("{{nextsample}}", "")
        .replace("{{remainingsamples}}", "");
    let heading = title.as_deref().unwrap_or(&plan.task);
    let statement = format!("# {heading}\n\n{}\n{}", body.trim(), credits(package));
    plan.add_bytes(folder.join("statement.md"), statement)?;
    let others: Vec<&str> = files
        .values()
        .map(|other| other.path.as_str())
        .filter(|path| *path != file.path)
        .collect();
    if !others.is_empty() {
        plan.note(format!(
            "not carried over with the statement: {}",
            others.join(", ")
        ));
    }
    Ok(title)
}

fn credits(package: &Package) -> String {
    let get = |key| package.problem.get(key);
    let credits = [
        (
            "Author",
            get("credits")
                .get("authors")
                .or(get("credits"))
                .or(get("author")),
        ),
        ("Source", get("source")),
        ("Rights owner", get("rights_owner")),
        ("Licence", get("license")),
    ];
    let given = credits.iter().filter(|(_, value)| value.is_set());
    given
        .map(|(label, value)| format!("\n{label}: {}\n", value.texts().join(", ")))
        .collect()
}
