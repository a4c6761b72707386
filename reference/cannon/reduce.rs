//! Simpler positions: fewer pieces, and then soldiers in place of the pieces that must stay.

use super::super::shared::{Grid, cuts, divisions};
use super::position::{DIRECTIONS, Point, Position};

pub(crate) fn simpler(position: Position) -> impl Iterator<Item = Position> {
    let mut pieces = position.others();
    pieces.retain(|&point| position.at(point) != Grid::EMPTY);

    let mut groups = vec![pieces.clone(), position.irrelevant_points()];
    groups.extend(DIRECTIONS.map(|direction| position.ray(direction)));
    let stretches = divisions(pieces.len()).flat_map(|parts| cuts(pieces.len(), parts));
    groups.extend(stretches.map(|cut| pieces[cut].to_vec()));

    let removals = groups.into_iter().map(|group| (group, Grid::EMPTY));
    let demotions = pieces.iter().map(|&point| {
        let is_red = position.at(point).is_ascii_uppercase();
        (vec![point], if is_red { 'S' } else { 's' })
    });
    let edits: Vec<(Vec<Point>, char)> = removals.chain(demotions).collect();
    edits.into_iter().filter_map(move |(points, piece)| {
        let mut simpler = position.clone();
        points
            .into_iter()
            .for_each(|point| simpler.put(point, piece));
        (simpler != position).then_some(simpler)
    })
}
