fn main() -> std::process::ExitCode {
    golf_judge::run()
}
