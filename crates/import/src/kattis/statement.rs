//! Converts a package's statement to Markdown, and appends its credits.

use anyhow::Result;
use regex::Regex;

use super::package::Package;
use crate::plan::ImportPlan;
use golf_model::node::CASE_LIMIT;

/// Patterns for common LaTeX commands, and their Markdown replacements. Mathematics is not converted.
const REWRITES: [(&str, &str); 13] = [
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

/// Adds the statement, and returns the problem's title if it has one.
pub(crate) fn add(package: &Package, plan: &mut ImportPlan) -> Result<Option<String>> {
    let title_command = regex!(r"\\problemname\{(.*)\}");
    let mut files = package.source_dir.files("problem_statement")?;
    files.extend(package.source_dir.files("statement")?);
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
            Ok(text) => {
                String::from_utf8_lossy(&package.substitute_constants(text.as_bytes())).into_owned()
            }
            Err(error) => {
                plan.note(format!("the statement is not carried over: {error:#}"));
                return Ok(title);
            }
        },
    };
    if kind == "tex" {
        title = title.or(title_command
            .captures(&body)
            .map(|found| found[1].to_owned()));
        for (pattern, with) in REWRITES {
            body = Regex::new(pattern)?.replace_all(&body, with).into_owned();
        }
    }
    let body = body
        .replace("{{nextsample}}", "")
        .replace("{{remainingsamples}}", "");
    let heading = title.as_deref().unwrap_or(&plan.task);
    let statement = format!("# {heading}\n\n{}\n{}", body.trim(), credits(package));
    plan.add_to_task("statement.md", statement)?;
    let others = files
        .values()
        .map(|it| &it.path)
        .filter(|path| **path != file.path);
    plan.note_list("not carried over with the statement", others);
    Ok(title)
}

fn credits(package: &Package) -> String {
    let get = |key| package.problem.get(key);
    let authors = get("credits").get("authors").or(get("credits"));
    let credits = [
        ("Author", authors.or(get("author"))),
        ("Source", get("source")),
        ("Rights owner", get("rights_owner")),
        ("Licence", get("license")),
    ];
    let given = credits.iter().filter(|(_, value)| value.is_set());
    given
        .map(|(label, value)| format!("\n{label}: {}\n", value.texts().join(", ")))
        .collect()
}
