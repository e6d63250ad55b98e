//! What the player keeps from one run to the next.

use std::env;
use std::ops::Deref;
use std::path::PathBuf;
use std::time::Duration;

use contentkiln::Content;
use contentkiln::save::{Encoding, Format};

use crate::Result;
use crate::arguments::Arguments;

const VERSION: u32 = 1;

#[derive(Content, Default)]
pub(crate) struct Profile {
    pub(crate) best_time: Option<Duration>,
    pub(crate) most_sparks: usize,
    pub(crate) shows_stats: bool,
}

/// A profile that is saved whenever it changes.
pub(crate) struct ProfileFile {
    profile: Profile,
    path: Option<PathBuf>,
}

impl ProfileFile {
    pub(crate) fn open(arguments: &Arguments) -> Result<Self> {
        // A scripted run leaves the player's own profile alone.
        let path = arguments.profile.clone().or_else(|| usual_path().filter(|_| arguments.frames.is_none()));
        let profile = match path.as_ref().map(|path| Format::new(VERSION).load(path)) {
            Some(Ok(loaded)) => {
                if let Some(damage) = loaded.damage {
                    eprintln!("warning: the profile is damaged, so the one before it is used: {damage}");
                }
                loaded.value
            }
            Some(Err(error)) if !error.is_not_found() => return Err(error.into()),
            _ => Profile::default(),
        };
        Ok(Self { profile, path })
    }

    pub(crate) fn change(&mut self, edit: impl FnOnce(&mut Profile)) -> Result<()> {
        edit(&mut self.profile);
        let Some(path) = &self.path else { return Ok(()) };
        Ok(Format::new(VERSION).save(path, &self.profile, Encoding::Xml)?)
    }
}

impl Deref for ProfileFile {
    type Target = Profile;

    fn deref(&self) -> &Profile {
        &self.profile
    }
}

fn usual_path() -> Option<PathBuf> {
    let named = ["APPDATA", "XDG_DATA_HOME"].into_iter().filter_map(env::var_os).find(|folder| !folder.is_empty());
    let folder = named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".local/share")))?;
    Some(folder.join("contentkiln-sample-game/profile.xml"))
}
