//! Regex against loops on every task. `cargo bench --bench approaches` ends by printing the tables
//! of docs/approaches.md, and with `WRITE_DOCS=1` saves them.

mod timing;

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use criterion::{BenchmarkId, Criterion, SamplingMode};
use golf_reference::cannon::{self, Cannon};
use golf_reference::figura::{self, Figura};
use golf_reference::obstacles_both::ObstaclesBoth;
use golf_reference::obstacles_draw::{self, List, ObstaclesDraw};
use golf_reference::obstacles_list::{self, ObstaclesList};
use golf_reference::obstacles_row::{self, ObstaclesRow};
use golf_reference::shared::{Grid, Task};
use timing::rounded;

/// Nine positions to try, and a long fall in each.
const LARGEST_SCREEN: &str = "10 10\n........##\n..........\n..........\n..........\n..........
..........\n..........\n..........\n..#.#.#.#.\n##########\n";

/// Thirteen points, four of them captures.
const BUSIEST_BOARD: &str = "rrrrrrrrr\nrrrrrrrrr\nrrrr.rrrr\nrrrr.rrrr\nrrrr.rrrr\nrr..C..rr
rrrr.rrrr\nrrrr.rrrr\nrrrrrrrrr\nrrrrrrrrr\n(4, 5)\n";

const SCALES: [(&str, usize); 3] = [("largest", 1), ("largest x10", 10), ("largest x100", 100)];

fn main() {
    let started = SystemTime::now();
    let mut bench = Bench {
        criterion: Criterion::default()
            .output_directory(&results_folder())
            .warm_up_time(Duration::from_millis(50))
            .measurement_time(Duration::from_millis(400))
            .sample_size(20)
            .nresamples(1001)
            .configure_from_args(),
        compared: Vec::new(),
    };

    bench.published::<Cannon>();
    bench.compare::<Cannon>("largest", &[Cannon::read(BUSIEST_BOARD).unwrap()]);
    bench.published::<Figura>();
    bench.compare::<Figura>("largest", &[Figura::read(LARGEST_SCREEN).unwrap()]);
    bench.obstacles::<ObstaclesRow>((99, 1), |scale| stripes(99 * scale, 1), |map| map);
    let tall = |scale| stripes(99, 99 * scale);
    bench.obstacles::<ObstaclesList>((99, 99), tall, |map| map);
    bench.obstacles::<ObstaclesDraw>((99, 99), tall, |map| {
        List::new(obstacles_list::loops::obstacles(&map))
    });
    bench.obstacles::<ObstaclesBoth>((99, 99), tall, |map| map);

    bench.building::<Cannon, _>(cannon::regex::compile);
    bench.building::<Figura, _>(figura::regex::compile);
    bench.building::<ObstaclesRow, _>(obstacles_row::regex::compile);
    bench.building::<ObstaclesList, _>(obstacles_list::regex::compile);
    bench.building::<ObstaclesDraw, _>(obstacles_draw::regex::compile);
    bench.building::<ObstaclesBoth, _>(|| {
        (
            obstacles_list::regex::compile(),
            obstacles_draw::regex::compile(),
        )
    });

    bench.criterion.final_summary();
    print_tables(&bench.compared, started);
}

/// As many obstacles as fit.
fn stripes(width: usize, height: usize) -> Grid {
    Grid::drawn(width, height, |x, _| x % 2 == 0)
}

struct Bench {
    criterion: Criterion,
    /// The task and the input of each comparison so far.
    compared: Vec<(&'static str, &'static str)>,
}

impl Bench {
    /// Times one pass of each approach over inputs that are already parsed.
    fn compare<T: Task>(&mut self, name: &'static str, inputs: &[T::Input]) {
        for input in inputs {
            assert!(
                T::with_loops(input) == T::with_regex(input),
                "{} differs on {name}",
                T::NAME
            );
        }
        let mut group = self.criterion.benchmark_group(T::NAME);
        group.sampling_mode(SamplingMode::Flat);
        let approaches = [
            ("loops", T::with_loops as fn(_) -> _),
            ("regex", T::with_regex),
        ];
        for (approach, solve) in approaches {
            group.bench_function(BenchmarkId::new(approach, name), |timer| {
                timer.iter(|| {
                    inputs
                        .iter()
                        .for_each(|input| drop(black_box(solve(black_box(input)))))
                });
            });
        }
        group.finish();
        self.compared.push((T::NAME, name));
    }

    fn published<T: Task>(&mut self) {
        let tasks = Path::new(env!("CARGO_MANIFEST_DIR")).join("tasks");
        let inputs: Vec<_> = fs::read_dir(tasks.join(T::NAME).join("cases"))
            .unwrap()
            .map(|file| file.unwrap().path())
            .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
            .map(|path| T::read(&fs::read_to_string(path).unwrap()).unwrap())
            .collect();
        self.compare::<T>("published", &inputs);
    }

    /// The scaled maps are past the limits of the task, so they go around its parser.
    fn obstacles<T: Task>(
        &mut self,
        (width, height): (usize, usize),
        crowded: impl Fn(usize) -> Grid,
        input: fn(Grid) -> T::Input,
    ) {
        self.published::<T>();
        for (name, scale) in SCALES {
            self.compare::<T>(name, &[input(crowded(scale))]);
        }
        let corner = Grid::drawn(width, height, |x, y| (x + 1, y + 1) == (width, height));
        self.compare::<T>("one obstacle", &[input(corner)]);
    }

    fn building<T: Task, Patterns>(&mut self, compile: fn() -> Patterns) {
        let mut group = self.criterion.benchmark_group(T::NAME);
        group.bench_function(BenchmarkId::new("regex", "building"), |timer| {
            timer.iter(compile)
        });
        group.finish();
    }
}

fn results_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("criterion")
}

/// What criterion saves of a benchmark: each sample's iterations and its nanoseconds in all.
#[derive(serde::Deserialize)]
struct Samples {
    iters: Vec<f64>,
    times: Vec<f64>,
}

/// Microseconds an iteration in the fastest sample, if this run measured it. Other work on the
/// machine only ever adds time, so the fastest sample is the steadiest figure.
fn fastest(task: &str, approach: &str, input: &str, started: SystemTime) -> Option<f64> {
    let path = results_folder().join(format!("{task}/{approach}/{input}/new/sample.json"));
    if fs::metadata(&path).ok()?.modified().ok()? < started {
        return None;
    }
    let Samples { iters, times } = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    let each = times
        .iter()
        .zip(iters)
        .map(|(time, count)| time / count / 1000.0);
    each.min_by(f64::total_cmp)
}

fn print_tables(compared: &[(&str, &str)], started: SystemTime) {
    let (mut solving, mut building) = (String::new(), String::new());
    for &(task, input) in compared {
        let time = |approach, input| fastest(task, approach, input, started);
        let (Some(loops), Some(regex)) = (time("loops", input), time("regex", input)) else {
            continue;
        };
        let [loops_cell, regex_cell, ratio] = [loops, regex, regex / loops].map(rounded);
        solving += &format!("| {task} | {input} | {loops_cell} | {regex_cell} | {ratio} |\n");
        if let ("published", Some(build)) = (input, time("regex", "building")) {
            let [build, ratio] = [build, build / regex].map(rounded);
            building += &format!("| {task} | {build} | {ratio} |\n");
        }
    }
    let headings = [
        "| Task | Input | Loops, µs | Regex, µs | Regex ÷ loops |\n|---|---|--:|--:|--:|",
        "| Task | Building, µs | Building ÷ solving the published cases by regex |\n|---|--:|--:|",
    ];
    for (heading, rows) in headings.into_iter().zip([solving, building]) {
        if !rows.is_empty() {
            timing::publish("docs/approaches.md", heading, &rows);
        }
    }
}
