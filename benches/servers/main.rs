//! Measures the servers on loopback: `cargo bench --bench servers [-- workbench|contest]`.

mod contest;
mod rig;
mod workbench;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test` runs a benchmark too, without this flag.
    if !arguments.iter().any(|it| it == "--bench") {
        return;
    }
    let is_wanted = |part: &str| arguments.len() == 1 || arguments.iter().any(|it| it == part);
    if is_wanted("workbench") {
        workbench::run();
    }
    if is_wanted("contest") {
        contest::run();
    }
}
