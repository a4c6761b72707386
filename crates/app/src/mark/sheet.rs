//! Fills in a grading worksheet from Moodle, or a gradebook from Canvas. Only the cells of one column change.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::class::unaccented;
use super::platform_names::Platform;
use super::result::{Student, StudentResult};
use crate::fault::Faults;
use golf_model::node::{CASE_LIMIT, FileNode};
use golf_model::points::Points;
use golf_model::text;

/// A sheet that the teacher has downloaded.
pub struct GradingSheet {
    name: String,
    rows: Vec<Vec<String>>,
    delimiter: u8,
    grade_column: usize,
    people: Vec<Person>,
}

struct Person {
    row: usize,
    id: String,
    name: String,
    /// The highest grade, as the sheet writes it.
    maximum: String,
}

fn number(text: &str) -> Option<f64> {
    text.trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && *it >= 0.0)
}

/// The words of a name in a form that ignores their order, letter case and accents.
fn words(name: &str) -> Vec<String> {
    let name = unaccented(name);
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|it| !it.is_empty());
    let mut words = Vec::from_iter(words.map(str::to_owned));
    words.sort();
    words
}

impl GradingSheet {
    /// Reads a sheet in CSV. `column` is the title of the column to fill in, if the user has named one.
    pub fn read(path: &Path, column: Option<&str>) -> Result<GradingSheet> {
        let text = text::read(&FileNode::Disk(path.to_owned()), CASE_LIMIT)?;
        let name = path.display().to_string();
        GradingSheet::parse(&text, name.clone(), column).context(name)
    }

    fn parse(text: &str, name: String, column: Option<&str>) -> Result<GradingSheet> {
        let heading = text.trim_start().lines().next().unwrap_or_default();
        // A spreadsheet saves with semicolons where the comma is the decimal mark.
        let delimiter = [b'\t', b';', b',']
            .into_iter()
            .max_by_key(|&it| heading.matches(char::from(it)).count());
        let delimiter = delimiter.unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let mut rows = reader
            .into_deserialize()
            .collect::<Result<Vec<Vec<String>>, _>>()?;
        rows.retain(|row| !row.concat().trim().is_empty());
        ensure!(rows.len() > 1, "it has no row for a student");
        if let Some(odd) = rows.iter().position(|row| row.len() != rows[0].len()) {
            bail!(
                "row {} has {} cells, and the heading has {}",
                odd + 1,
                rows[odd].len(),
                rows[0].len()
            );
        }
        let mut sheet = GradingSheet {
            name,
            rows,
            delimiter,
            grade_column: 0,
            people: Vec::new(),
        };
        let chosen = column.map(|title| {
            sheet
                .column(title)
                .with_context(|| format!("it has no column `{title}`"))
        });
        match (sheet.column("Student"), sheet.column("ID")) {
            (Some(name), Some(id)) => sheet.read_canvas(name, id, chosen.transpose()?)?,
            _ => sheet.read_moodle(chosen.transpose()?)?,
        }
        Ok(sheet)
    }

    fn cell(&self, row: usize, column: usize) -> &str {
        self.rows[row]
            .get(column)
            .map_or("", |it| it.trim().trim_matches('"'))
    }

    /// Finds a column by its title, with or without the number that Canvas adds.
    fn column(&self, title: &str) -> Option<usize> {
        let title = title.trim().to_lowercase();
        let own = |at: usize| self.cell(0, at).to_lowercase();
        let columns = || 0..self.rows[0].len();
        let numbered =
            || columns().find(|&at| own(at).rsplit_once(" (").is_some_and(|it| it.0 == title));
        columns().find(|&at| own(at) == title).or_else(numbered)
    }

    fn read_canvas(&mut self, name: usize, id: usize, chosen: Option<usize>) -> Result<()> {
        static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" \([0-9]+\)$").unwrap());
        let assignments = Vec::from_iter(
            (0..self.rows[0].len()).filter(|&at| ASSIGNMENT.is_match(self.cell(0, at))),
        );
        self.grade_column = match (chosen, &assignments[..]) {
            (Some(column), _) | (None, &[column]) => column,
            _ => {
                let titles = Vec::from_iter(assignments.iter().map(|&at| self.cell(0, at)));
                bail!(
                    "--column must name the assignment's column: {}",
                    titles.join(", ")
                )
            }
        };
        let (people, others): (Vec<usize>, _) =
            (1..self.rows.len()).partition(|&row| !self.cell(row, id).is_empty());
        let mut maxima = others.iter().map(|&row| self.cell(row, self.grade_column));
        let maximum = maxima
            .find(|it| number(it).is_some())
            .context("it has no row with the assignment's Points Possible")?;
        let person = |row| Person {
            row,
            id: self.cell(row, id).into(),
            name: self.cell(row, name).into(),
            maximum: maximum.into(),
        };
        self.people = people.into_iter().map(person).collect();
        Ok(())
    }

    /// Moodle translates the titles. Unless they are in English, the columns are found by their contents: the first has `Participant N`, and
    /// the grade comes just before the maximum grade, which is the same decimal number in every row.
    fn read_moodle(&mut self, chosen: Option<usize>) -> Result<()> {
        static PARTICIPANT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^\D+([0-9]+)$").unwrap());
        let rows = 1..self.rows.len();
        let is_maximum = |at: usize| {
            number(self.cell(1, at)).is_some_and(|it| it > 0.0)
                && rows
                    .clone()
                    .all(|row| self.cell(row, at) == self.cell(1, at))
        };
        let by_maximum = (2..self.rows[0].len())
            .rfind(|&at| is_maximum(at))
            .map(|at| at - 1);
        let person = |row, grade_column: usize| {
            let id = PARTICIPANT.captures(self.cell(row, self.column("Identifier").unwrap_or(0))).with_context(|| {
                format!("row {} does not start with `Participant N`, as in a worksheet from Moodle; nor has it Canvas's columns Student and ID", row + 1)
            })?;
            let maximum = self.cell(
                row,
                self.column("Maximum Grade").unwrap_or(grade_column + 1),
            );
            ensure!(
                number(maximum).is_some(),
                "row {}: the grade has no maximum after it; a scale cannot be filled in",
                row + 1
            );
            Ok(Person {
                row,
                id: id[1].into(),
                name: self.cell(row, self.column("Full name").unwrap_or(1)).into(),
                maximum: maximum.into(),
            })
        };
        let column = chosen.or(self.column("Grade")).or(by_maximum).unwrap_or(0);
        self.people = rows.map(|row| person(row, column)).collect::<Result<_>>()?;
        self.grade_column = column;
        Ok(())
    }

    /// The people whom a hand-in belongs to. There are several if Moodle has named it after a group.
    fn owners(&self, student: &Student) -> Vec<&Person> {
        let name = words(&student.name);
        let has_name = |it: &&Person| self.rows[it.row].iter().any(|cell| words(cell) == name);
        let by_name = Vec::from_iter(self.people.iter().filter(has_name));
        let by_id = self
            .people
            .iter()
            .find(|it| Some(&it.id) == student.id.as_ref());
        // A group's id can equal that of a participant.
        let is_group = student.platform == Platform::Moodle
            && !by_name.is_empty()
            && by_name.iter().all(|it| words(&it.name) != name);
        match by_id {
            _ if is_group => by_name,
            Some(person) => vec![person],
            None if by_name.len() == 1 => by_name,
            None => Vec::new(),
        }
    }

    /// Enters the results, scaled to the sheet's maximum, and returns the sheet. Adds a result for each person who has
    /// handed in nothing. They get 0, unless they have a grade already.
    pub fn fill(&self, results: &mut Vec<StudentResult>, faults: &mut Faults) -> Result<Vec<u8>> {
        let (mut rows, mut owners, mut is_complete) =
            (self.rows.clone(), Vec::<&Person>::new(), true);
        for result in results.iter() {
            let own = self.owners(&result.student);
            if own.is_empty()
                || own
                    .iter()
                    .any(|it| owners.iter().any(|other| other.row == it.row))
            {
                faults.add(format!(
                    "{} has no row of their own in {}, so nobody is entered as absent",
                    result.student.name, self.name
                ));
                is_complete = false;
                continue;
            }
            for person in &own {
                if let Some(points) = result.points {
                    let share = if result.max_points == Points::ZERO {
                        0.0
                    } else {
                        points.value() / result.max_points.value()
                    };
                    rows[person.row][self.grade_column] = person.grade(share);
                }
            }
            owners.extend(own);
        }
        let max_points = results.first().map_or(Points::ONE, |it| it.max_points);
        for person in self
            .people
            .iter()
            .filter(|it| is_complete && owners.iter().all(|owner| owner.row != it.row))
        {
            let is_graded = !["", "-"].contains(&self.cell(person.row, self.grade_column));
            if !is_graded {
                rows[person.row][self.grade_column] = person.grade(0.0);
            }
            results.push(StudentResult {
                student: Student {
                    name: person.name.clone(),
                    id: Some(person.id.clone()),
                    ..Student::default()
                },
                points: (!is_graded).then_some(Points::ZERO),
                message: Some(format!(
                    "nothing was handed in{}",
                    if is_graded {
                        "; the grade in the sheet is kept"
                    } else {
                        ""
                    }
                )),
                max_points,
                ..StudentResult::default()
            });
        }
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .from_writer(text::BOM.to_vec());
        rows.iter().try_for_each(|row| writer.write_record(row))?;
        Ok(writer.into_inner()?)
    }
}

impl Person {
    /// The grade for this share of the points, with the sheet's own decimal mark.
    fn grade(&self, share: f64) -> String {
        let grade = format!("{:.2}", share * number(&self.maximum).unwrap_or_default());
        grade.replace('.', if self.maximum.contains(',') { "," } else { "." })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(
        sheet: &str,
        column: Option<&str>,
        hand_ins: &[(&str, &str, f64)],
    ) -> Result<(String, bool)> {
        let result = |&(name, id, points): &(&str, &str, f64)| StudentResult {
            student: Student {
                name: name.into(),
                id: Some(id.into()),
                late: false,
                platform: Platform::Moodle,
            },
            points: points.try_into().ok(),
            max_points: 4.0.try_into().unwrap(),
            ..StudentResult::default()
        };
        let mut faults = Faults::default();
        let sheet = GradingSheet::parse(sheet, "sheet".into(), column)?;
        let bytes = sheet.fill(&mut hand_ins.iter().map(result).collect(), &mut faults)?;
        Ok((text::decode(bytes)?, faults.is_empty()))
    }

    #[test]
    fn moodles_columns_are_found_in_any_language() {
        let sheet = "ID;Name;Gruppe;Bewertung;Bestwertung;Geändert\nTeilnehmer/in7;A B;Rot;;10,00;-\nTeilnehmer/in8;C D;Rot;;10,00;-\nTeilnehmer/in9;E F;Blau;3,00;10,00;-\n";
        let grades = |hand_ins| {
            let (text, is_complete) = filled(sheet, None, hand_ins).unwrap();
            (
                Vec::from_iter(text.lines().skip(1).map(|it| it.split(';').nth(3).unwrap()))
                    .join(" "),
                is_complete,
            )
        };
        assert_eq!(
            grades(&[("A B", "7", 2.5)]),
            ("6,25 0,00 3,00".into(), true)
        );
        assert_eq!(
            grades(&[("Rot", "9", 4.0)]),
            ("10,00 10,00 3,00".into(), true)
        );
        assert_eq!(
            grades(&[("A B", "7", 4.0), ("X Y", "1", 4.0)]),
            ("10,00  3,00".into(), false)
        );
    }

    #[test]
    fn canvas_needs_to_know_the_assignment() {
        let sheet = "Student,ID,Section,Lab 1 (31),Lab 2 (32)\n    Points Possible,,,5.00,20.00\n\"B, A\",123,S,4.00,\n\"D, C\",124,S,,\n";
        assert!(
            filled(sheet, None, &[])
                .unwrap_err()
                .to_string()
                .contains("Lab 1 (31), Lab 2 (32)")
        );
        let expected = sheet
            .replace("4.00,\n", "4.00,15.00\n")
            .replace("S,,\n", "S,,0.00\n");
        assert_eq!(
            filled(sheet, Some("lab 2"), &[("ba", "123", 3.0)]).unwrap(),
            (expected, true)
        );
    }
}
