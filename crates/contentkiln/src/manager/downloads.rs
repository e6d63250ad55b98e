//! Files that arrive while the game runs.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::{io, mem};

use super::{Source, lock, names};
use crate::Blob;

/// A source that the game fills as downloads arrive. Clones share the files.
///
/// It fetches nothing itself, so any HTTP client or JavaScript will do. An asset stays
/// [`Loading`](super::Status::Loading) until each request that it led to has been answered.
///
/// ```
/// use std::time::Duration;
///
/// use contentkiln::manager::{ContentManager, Downloads};
///
/// let downloads = Downloads::default();
/// let mut content = ContentManager::from_source(downloads.clone());
/// let lives = content.load_in_background::<i32>("rules/lives");
///
/// while !content.progress().is_done() {
///     content.update(Duration::from_millis(2));
///     for path in downloads.take_requests() {
///         // A game would start to fetch the file here, and insert it when it is there.
///         downloads.insert(&path, contentkiln::xnb::to_bytes(&3)?);
///     }
/// }
/// assert_eq!(content[lives], 3);
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Downloads(Arc<Mutex<Files>>);

#[derive(Debug, Default)]
struct Files {
    /// Each with how many times it has arrived.
    known: BTreeMap<String, (State, u64)>,
    requests: Vec<String>,
}

#[derive(Debug, Default)]
enum State {
    #[default]
    Unasked,
    Requested,
    Arrived(Blob),
    Absent,
    Failed(String),
}

impl Downloads {
    /// Says that the server has a file at `path`.
    ///
    /// Without this only `.xnb` files are requested, and only as the game spells their names.
    pub fn announce(&self, path: &str) {
        self.change(path, |state, _| {
            if matches!(state, State::Absent) {
                *state = State::Unasked;
            }
        });
    }

    /// The paths that have been asked for since the last call. Answer each with [`insert`](Self::insert),
    /// [`not_found`](Self::not_found) or [`fail`](Self::fail).
    ///
    /// They are not yet escaped for a URL.
    pub fn take_requests(&self) -> Vec<String> {
        mem::take(&mut lock(&self.0).requests)
    }

    /// Adds or replaces a file, whether or not it was requested.
    pub fn insert(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        let file = State::Arrived(bytes.into().into());
        self.change(path, |state, version| (*state, *version) = (file, *version + 1));
    }

    /// Says that the server has no such file. It is then looked for in the layers below, and not requested again.
    pub fn not_found(&self, path: &str) {
        self.change(path, |state, _| *state = State::Absent);
    }

    /// Fails the asset that waits for `path`. Asking for that asset again makes a new request.
    pub fn fail(&self, path: &str, cause: impl Into<String>) {
        let failure = State::Failed(cause.into());
        self.change(path, |state, _| *state = failure);
    }

    /// Frees the bytes of all files that have arrived. One that is needed again is requested again.
    pub fn free(&self) {
        for (state, _) in lock(&self.0).known.values_mut() {
            if matches!(state, State::Arrived(_)) {
                *state = State::Unasked;
            }
        }
    }

    fn change(&self, path: &str, edit: impl FnOnce(&mut State, &mut u64)) {
        let mut files = lock(&self.0);
        let (state, version) = files.known.entry(names::resolve(None, path)).or_default();
        edit(state, version);
    }
}

impl Source for Downloads {
    fn read(&self, path: &str) -> io::Result<Blob> {
        let Files { known, requests } = &mut *lock(&self.0);
        let (state, _) = known.entry(path.to_owned()).or_default();
        match state {
            State::Unasked => {
                *state = State::Requested;
                requests.push(path.to_owned());
                Err(io::ErrorKind::WouldBlock.into())
            }
            State::Requested => Err(io::ErrorKind::WouldBlock.into()),
            State::Arrived(bytes) => Ok(bytes.clone()),
            State::Absent => Err(io::ErrorKind::NotFound.into()),
            State::Failed(cause) => {
                let error = io::Error::other(mem::take(cause));
                *state = State::Unasked;
                Err(error)
            }
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let files = lock(&self.0);
        let present = files.known.iter().filter(|(_, (state, _))| !matches!(state, State::Absent));
        names::children(present.map(|(path, _)| path), folder)
    }

    fn version(&self, path: &str) -> Option<u64> {
        let files = lock(&self.0);
        files.known.get(path).filter(|(state, _)| !matches!(state, State::Absent)).map(|&(_, version)| version)
    }

    fn description(&self) -> String {
        "the downloads".to_owned()
    }
}
