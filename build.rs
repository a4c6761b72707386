//! Rebuilds the binary when the embedded course changes, because `include_dir` does not notice a new file.

fn main() {
    println!("cargo::rerun-if-changed=tasks");
    println!("cargo::rerun-if-changed=golfed");
}
