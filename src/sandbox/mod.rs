pub fn run_if_launcher() -> Option<std::process::ExitCode> {
    None
}
