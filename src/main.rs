//! The `whichfinger` command.

fn main() -> std::process::ExitCode {
    whichfinger::cli::run()
}
