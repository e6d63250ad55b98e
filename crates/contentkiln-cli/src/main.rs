//! The `kiln` command with the stock pipeline.

fn main() -> std::process::ExitCode {
    contentkiln_cli::run(contentkiln_pipeline::Pipeline::default())
}
