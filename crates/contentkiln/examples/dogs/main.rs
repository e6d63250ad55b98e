//! Builds a `GameLib.Dog[]` from XML into the XNB file that MonoGame builds.
//!
//! `cargo run --example dogs -- IN.xml OUT.xnb`

mod kennel;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use contentkiln::{Registry, xml, xnb};

fn main() -> ExitCode {
    let paths: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, output] = &paths[..] else {
        eprintln!("usage: dogs IN.xml OUT.xnb");
        return ExitCode::from(2);
    };
    let built = build(input).map_err(|error| (input, error));
    match built.and_then(|file| replace(output, &file).map_err(|error| (output, error))) {
        Ok(()) => ExitCode::SUCCESS,
        Err((path, error)) => {
            eprintln!("{}: {error}", path.display());
            ExitCode::FAILURE
        }
    }
}

fn build(input: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let (dogs, warnings) =
        xml::decode_with::<kennel::Dogs>(&fs::read(input)?, &Registry::default(), &Default::default())?;
    warnings.iter().for_each(|warning| eprintln!("{}: warning: {warning}", input.display()));
    Ok(xnb::to_bytes(&dogs)?)
}

/// A game that is watching the file never sees half of it.
fn replace(output: &Path, file: &[u8]) -> Result<(), Box<dyn Error>> {
    let temporary = output.with_added_extension("tmp");
    output.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(&temporary, file)?;
    Ok(fs::rename(&temporary, output).inspect_err(|_| _ = fs::remove_file(&temporary))?)
}
