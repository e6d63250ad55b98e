//! The `kiln` command with the stock pipeline.

// A large XML file is a million small allocations, which take the system's allocator a third of the build.
#[cfg(feature = "fast-allocator")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    contentkiln_cli::run(contentkiln_pipeline::Pipeline::default())
}
