//! Loads a player's profile, or starts one, and saves it with more credits.
//!
//! `cargo run --example profile -- FILE` writes XML if the name ends in `.xml`, and binary otherwise.

mod player;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use contentkiln::save::{Encoding, FileError};

fn main() -> ExitCode {
    let Some(path) = env::args_os().nth(1).map(PathBuf::from) else {
        eprintln!("usage: profile FILE");
        return ExitCode::from(2);
    };
    play(&path).inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play(path: &Path) -> Result<(), FileError> {
    let format = player::format();
    let profile = match format.load(path) {
        Ok(mut loaded) => {
            if let Some(damage) = loaded.damage {
                eprintln!("continuing from the save before the last: {damage}");
            }
            loaded.value.credits = loaded.value.credits.saturating_add(100);
            loaded.value
        }
        Err(error) if error.is_not_found() => player::new_game(),
        Err(error) => return Err(error),
    };
    let ship = profile.objects[profile.flying].describe();
    println!("{} has {} credits and flies {ship}", profile.pilot, profile.credits);

    let is_xml = path.extension().is_some_and(|extension| extension == "xml");
    format.save(path, &profile, if is_xml { Encoding::Xml } else { Encoding::Binary })
}
