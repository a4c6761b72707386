//! The input is one line: `[(x0, x1, y), ...]`, spaced in any way that Python would accept.
//!
//! There is at least one obstacle, and no two in a row overlap or touch.

use super::super::obstacle_map::Obstacle;
use super::super::shared::{InputError, input_error, number, quoted};

pub(crate) fn parse(lines: &[&str], limit: usize) -> Result<Vec<Obstacle>, InputError> {
    if lines.len() > 1 {
        return Err(input_error(2, "the whole list must be on the first line"));
    }
    let mut obstacles = Vec::new();
    let mut rest = after('[', lines[0])?;
    while !rest.starts_with(']') {
        let Some((inside, behind)) = after('(', rest)?.split_once(')') else {
            return Err(input_error(
                1,
                format!("{} has no closing ')'", quoted(rest)),
            ));
        };
        obstacles.push(obstacle(inside, limit)?);
        rest = behind.trim_start();
        if rest.is_empty() {
            return Err(input_error(1, "the list has no closing ']'"));
        } else if !rest.starts_with(']') {
            rest = after(',', rest)?;
        }
    }
    if rest != "]" {
        let found = quoted(&rest[1..]);
        return Err(input_error(
            1,
            format!("found {found} after the end of the list"),
        ));
    }
    if obstacles.is_empty() {
        return Err(input_error(1, "the list needs at least one obstacle"));
    }
    check_apart(obstacles.clone())?;
    Ok(obstacles)
}

/// What follows `mark`, which must come next.
fn after(mark: char, text: &str) -> Result<&str, InputError> {
    let rest = text.trim_start().strip_prefix(mark).ok_or_else(|| {
        let found = match text {
            "" => "the end of the line".to_owned(),
            _ => quoted(text),
        };
        input_error(1, format!("found {found} where {mark:?} is needed"))
    })?;
    Ok(rest.trim_start())
}

fn obstacle(inside: &str, limit: usize) -> Result<Obstacle, InputError> {
    let mut parts = inside.split(',');
    let [Some(x0), Some(x1), Some(y), None] = [(); 4].map(|()| parts.next()) else {
        let found = quoted(inside);
        return Err(input_error(
            1,
            format!("found {found} where x0, x1, y is needed"),
        ));
    };
    let obstacle = Obstacle {
        x0: number(1, "x0", x0, 1..=limit)?,
        x1: number(1, "x1", x1, 1..=limit)?,
        y: number(1, "y", y, 1..=limit)?,
    };
    if obstacle.x1 < obstacle.x0 {
        return Err(input_error(1, format!("{obstacle} ends before it begins")));
    }
    Ok(obstacle)
}

fn check_apart(mut obstacles: Vec<Obstacle>) -> Result<(), InputError> {
    obstacles.sort_unstable_by_key(|obstacle| (obstacle.y, obstacle.x0, obstacle.x1));
    for (left, right) in obstacles.iter().zip(&obstacles[1..]) {
        if left.y == right.y && right.x0 <= left.x1 + 1 {
            let fault = if right.x0 > left.x1 {
                "touch"
            } else {
                "overlap"
            };
            return Err(input_error(
                1,
                format!("{left} and {right} must not {fault}"),
            ));
        }
    }
    Ok(())
}
