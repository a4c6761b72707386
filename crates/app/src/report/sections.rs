//! A sequence of titles, tables and notes that can be rendered as text or as Markdown.

use anstyle::Style;

use super::escape;
use super::table::Table;

pub(crate) enum Section {
    /// A title and a table. Either is left out if it is empty.
    Table(String, Table),
    Notes(Vec<String>),
}

pub(crate) struct Sections(pub Vec<Section>);

impl Sections {
    pub(crate) fn text(&self) -> String {
        let bold = Style::new().bold();
        self.join(
            |title| format!("{bold}{}{bold:#}\n", escape::visible(title)),
            Table::text,
            |note| format!("{}\n", escape::visible(note)),
        )
    }

    pub(crate) fn markdown(&self) -> String {
        self.join(
            |title| format!("**{}**\n\n", escape::markdown(title)),
            Table::markdown,
            // Without the escape, a note that starts with `#` would become a heading.
            |note| format!("- {}\n", escape::markdown(note).replace('#', "\\#")),
        )
    }

    fn join(
        &self,
        title: impl Fn(&str) -> String,
        table: impl Fn(&Table) -> String,
        note: impl Fn(&str) -> String,
    ) -> String {
        let render = |section: &Section| match section {
            Section::Table(heading, rows) => {
                let heading = (!heading.is_empty()).then(|| title(heading));
                let rows = (!rows.is_empty()).then(|| table(rows));
                heading.into_iter().chain(rows).collect()
            }
            Section::Notes(notes) => notes.iter().map(|line| note(line)).collect::<String>(),
        };
        let parts = self.0.iter().map(render).filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("\n")
    }
}
