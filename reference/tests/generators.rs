//! The default run holds what the generators promise, whatever the seed, and never changes.

use std::collections::HashSet;
use std::hash::Hash;

use super::super::cannon::Cannon;
use super::super::cannon::position::{DIRECTIONS, Position};
use super::super::figura::{Figura, loops};
use super::super::obstacle_map::Obstacle;
use super::super::obstacles_both::ObstaclesBoth;
use super::super::obstacles_list::{self, ObstaclesList};
use super::super::obstacles_row::ObstaclesRow;
use super::super::shared::{Grid, SeededRng, Task};
use super::{ALL, in_repository, reference};

const SEEDS: [u64; 3] = [0, 7, u64::MAX - 1];

fn default_run<T: Task>(seed: u64) -> Vec<T::Input> {
    let case = |index| T::case(&mut SeededRng::new(T::NAME, seed, index), index);
    (0..1000).map(case).collect()
}

fn distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> usize {
    items.into_iter().collect::<HashSet<_>>().len()
}

/// A change here changes what a published seed means, so it needs a very good reason.
#[test]
fn the_cases_of_a_seed_never_change() {
    let mut digests = String::new();
    for reference in ALL {
        let mut hasher = blake3::Hasher::new();
        for index in 0..1000 {
            hasher.update(reference.generate(2019, index).as_bytes());
        }
        digests += &format!("{} {}\n", hasher.finalize(), reference.task());
    }
    let path = in_repository("snapshots");
    insta::with_settings!({ snapshot_path => path, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("generated_cases", digests);
    });
}

#[test]
fn most_cases_are_new_in_their_run_and_on_another_seed() {
    for reference in ALL {
        let run = |seed| (0..500).map(move |index| reference.generate(seed, index));
        assert!(distinct(run(0).chain(run(1))) > 800, "{}", reference.task());
    }
}

/// Returns the obstacles of each map.
fn check_every_column_and_length(maps: &[Grid]) -> Vec<Vec<Obstacle>> {
    let lists: Vec<_> = maps.iter().map(obstacles_list::loops::obstacles).collect();
    let obstacles = || lists.iter().flatten();
    assert_eq!(distinct(maps.iter().map(Grid::width)), 99);
    assert_eq!(distinct(obstacles().map(|found| found.x0)), 99);
    assert_eq!(distinct(obstacles().map(|found| found.x1)), 99);
    assert_eq!(distinct(obstacles().map(|found| found.x1 - found.x0)), 99);
    lists
}

#[test]
fn rows_reach_every_column_length_gap_and_count() {
    for rows in SEEDS.map(default_run::<ObstaclesRow>) {
        let lists = check_every_column_and_length(&rows);
        let neighbours = lists.iter().flat_map(|list| list.windows(2));
        assert_eq!(distinct(neighbours.map(|two| two[1].x0 - two[0].x1)), 97);
        assert_eq!(distinct(lists.iter().map(Vec::len)), 51);
        let short = rows.iter().filter(|row| row.width() <= 6);
        assert_eq!(distinct(short.map(|row| &row.rows)), 126);
    }
}

#[test]
fn maps_reach_every_size_and_the_most_obstacles() {
    for seed in SEEDS {
        for maps in [
            default_run::<ObstaclesList>(seed),
            default_run::<ObstaclesBoth>(seed),
        ] {
            let lists = check_every_column_and_length(&maps);
            assert_eq!(distinct(maps.iter().map(Grid::height)), 99);
            assert_eq!(distinct(lists.iter().flatten().map(|found| found.y)), 99);
            assert_eq!(lists.iter().map(Vec::len).max(), Some(4950));
            let sizes = maps.iter().map(|map| (map.width(), map.height()));
            assert_eq!(distinct(sizes.filter(|&(w, h)| w.max(h) <= 12)), 144);
        }
    }
}

/// The direction, and the point and letter of both the screen and the piece behind it.
type Shot = (usize, [((usize, usize), char); 2]);

fn shots(position: &Position) -> impl Iterator<Item = Shot> {
    (0..4).filter_map(|side| {
        let ray = position.ray(DIRECTIONS[side]).into_iter();
        let mut pieces = ray
            .map(|at| (at, position.at(at)))
            .filter(|&(_, piece)| piece != '.');
        Some((side, [pieces.next()?, pieces.next()?]))
    })
}

#[test]
fn cannons_meet_every_point_pair_of_letters_and_spacing() {
    for run in SEEDS.map(default_run::<Cannon>) {
        let (mut letters, mut spacings) = (HashSet::new(), HashSet::new());
        for position in &run {
            for (side, [screen, target]) in shots(position) {
                letters.insert((position.is_red(), side, screen.1, target.1));
                if position.enemies().contains(&target.1) {
                    let along = |(x, y)| if side < 2 { x } else { y };
                    spacings.insert((side, [position.cannon, screen.0, target.0].map(along)));
                }
            }
        }
        assert_eq!(letters.len(), 2 * 4 * 14 * 14);
        // Three of nine places and three of ten, each way.
        assert_eq!(spacings.len(), 2 * (84 + 120));
        assert_eq!(distinct(run.iter().map(|at| (at.cannon, at.is_red()))), 180);
        let moves = run
            .iter()
            .map(|at| Cannon::with_loops(at).matches('(').count());
        assert_eq!(distinct(moves), 18);
    }
}

#[test]
fn screens_reach_every_size_position_fall_and_slide() {
    for run in SEEDS.map(default_run::<Figura>) {
        let shapes = run.iter().map(|screen| screen.shape());
        let (full, narrow): (Vec<_>, Vec<_>) =
            shapes.partition(|shape| shape.positions().len() == 1);
        for (shapes, sizes) in [(&full, 64), (&narrow, 56)] {
            assert_eq!(
                distinct(shapes.iter().map(|at| (at.rows, at.floor.len()))),
                sizes
            );
            let falls = shapes
                .iter()
                .map(|at| loops::fall(at, loops::best_positions(at)[0]));
            assert_eq!(distinct(falls), 8);
        }
        let solved = || {
            narrow
                .iter()
                .map(|shape| (shape, loops::best_positions(shape)[0]))
        };
        let widths =
            || solved().map(|(at, best)| ((at.floor.len(), at.piece.len()), at.start, best));
        assert_eq!(
            distinct(widths().map(|(widths, _, best)| (widths, best))),
            156
        );
        assert_eq!(
            distinct(widths().map(|(widths, start, _)| (widths, start))),
            156
        );
        assert_eq!(
            distinct(widths().map(|(_, start, best)| 8 + best - start)),
            17
        );
        assert_eq!(
            solved().map(|(at, best)| loops::holes(at, best)).max(),
            Some(55)
        );
        assert_eq!(full.iter().map(|at| loops::holes(at, 0)).max(), Some(63));
    }
}

#[test]
fn the_exhaustive_rows_are_all_rows_of_up_to_fourteen_cells() {
    let rows = reference("obstacles-row");
    let all = (0..rows.exhaustive_len()).filter_map(|index| rows.exhaustive(index));
    let short = all.filter(|row| row.trim_end().len() <= 14);
    assert_eq!(
        distinct(short),
        (1..=14).map(|width| 1 << width).sum::<usize>()
    );
}

#[test]
#[ignore = "slow: cargo test --release -p golf-reference -- --ignored"]
fn the_exhaustive_boards_hold_every_state_of_both_lines() {
    let (mut rows, mut columns, mut points) = (HashSet::new(), HashSet::new(), HashSet::new());
    for position in (0..Cannon::EXHAUSTIVE_LEN).filter_map(Cannon::exhaustive_case) {
        let state = |line: &str| -> Vec<_> {
            let side = |piece: char| (piece != '.').then_some(piece.is_ascii_uppercase());
            line.chars().map(side).collect()
        };
        let (x, y) = position.cannon;
        rows.insert((x, state(&position.board.rows[y])));
        columns.insert((y, state(&position.board.column(x))));
        points.insert((x, y, position.is_red()));
    }
    assert_eq!(rows.len(), 2 * 9 * 3_usize.pow(8));
    assert_eq!(columns.len(), 2 * 10 * 3_usize.pow(9));
    assert_eq!(points.len(), 180);
}
