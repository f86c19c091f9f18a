//! The `acescope` program.

fn main() -> std::process::ExitCode {
    acescope::main()
}
