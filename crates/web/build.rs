//! Rebuilds the crate when an asset is added, because `include_dir` does not notice a new file.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
