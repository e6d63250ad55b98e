use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::PathBuf;

use crate::Result;

pub(crate) const USAGE: &str = "\
usage: sample-game [OPTIONS]
  --frames N         play N frames of a scripted run, then exit
  --screenshot FILE  save the last frame of that run as a PNG
  --content DIR      load built content from DIR
  --profile FILE     keep the player's profile in FILE";

#[derive(Default)]
pub(crate) struct Arguments {
    pub(crate) frames: Option<u32>,
    pub(crate) screenshot: Option<PathBuf>,
    pub(crate) content: Option<PathBuf>,
    pub(crate) profile: Option<PathBuf>,
}

impl Arguments {
    /// `None` if help is asked for.
    pub(crate) fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Option<Self>> {
        let mut arguments = Self::default();
        while let Some(option) = words.next() {
            let option = option.to_string_lossy();
            let mut value = || words.next().ok_or(format!("`{option}` needs a value"));
            match &*option {
                "--frames" => {
                    let count = value()?.to_string_lossy().parse::<NonZeroU32>();
                    arguments.frames = Some(count.map_err(|_| "`--frames` needs a whole number above 0")?.get());
                }
                "--screenshot" => arguments.screenshot = Some(value()?.into()),
                "--content" => arguments.content = Some(value()?.into()),
                "--profile" => arguments.profile = Some(value()?.into()),
                "--help" | "-h" => return Ok(None),
                _ => return Err(format!("there is no option `{option}`").into()),
            }
        }
        if arguments.screenshot.is_some() && arguments.frames.is_none() {
            return Err("`--screenshot` needs `--frames`".into());
        }
        Ok(Some(arguments))
    }
}
