//! Results that checkouts and machines share.
//!
//! What a job reads is only known after it ran. So a folder is named by the job and its source's
//! contents, and holds one entry for each set of other files that the job has been seen to read.
//! Entries appear by renaming and carry a checksum, so no lock is needed.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::children::{Child, stays_inside};
use super::dependency::Dependency;
use super::execute::Made;
use super::outputs::{Contents, checksum_of_all};
use super::plan::Job;
use super::record::{Recipe, StoredWarning};
use super::session::Session;
use crate::files::Replacer;
use crate::{Diagnostic, Result, files};

/// All versions share it, and its limit: a key names the code, so none reads the entries of another.
const FOLDER: &str = "v1";
const EXTENSION: &str = "kiln-cache";
pub(super) const DEFAULT_LIMIT: u64 = 4 << 30;

pub(super) struct Cache {
    pub(super) folder: PathBuf,
    limit: u64,
    replacer: Replacer,
    /// How the first attempt to store went, which tells whether the folder can be written.
    stored: OnceLock<Result<()>>,
}

/// Followed by the outputs' bytes, and then by a checksum of it all.
#[derive(Serialize, Deserialize)]
struct Entry {
    /// Repeated here so that a file that is moved to another's place is rejected.
    key: String,
    dependencies: Vec<Dependency>,
    children: Vec<Child>,
    warnings: Vec<StoredWarning>,
    /// Each output's name and size, in the order in which they are written.
    outputs: Vec<(String, usize)>,
}

impl Cache {
    pub(super) fn new(folder: &Path, limit: u64) -> Self {
        Self { folder: folder.join(FOLDER), limit, replacer: Replacer::default(), stored: OnceLock::new() }
    }

    /// Where the results of a job are.
    pub(super) fn slot(&self, session: &Session, job: &Job, recipe: &Recipe) -> Option<CacheSlot<'_>> {
        let (_, source) = session.hash_file(&job.source).ok()?;
        let parts = postcard::to_allocvec(&(recipe, &job.name, source)).ok()?;
        let key = blake3::hash(&parts).to_hex().to_string();
        Some(CacheSlot { cache: self, folder: self.folder.join(&key[..2]).join(&key[2..]), key })
    }

    /// Deletes the least recently used entries until the rest fit the limit. A cache that cannot be
    /// written does not fail a build, so that gives a warning.
    pub(super) fn finish(&self) -> Option<Diagnostic> {
        let failure = self.stored.get()?.clone().err();
        let entries =
            files::files_under(&self.folder, &[]).into_iter().filter(|path| files::extension(path) == EXTENSION);
        let described =
            |path: PathBuf| path.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len(), path)));
        let mut entries: Vec<_> = entries.filter_map(described).collect();
        entries.sort();
        let mut total = 0;
        for (_, size, path) in entries.into_iter().rev() {
            total += size;
            if total > self.limit && fs::remove_file(&path).is_ok() {
                _ = path.parent().map(fs::remove_dir);
            }
        }
        failure.map(|error| {
            error
                .into_warning()
                .with_code("cache-unwritable")
                .with_hint("the build went on without storing to the cache")
        })
    }
}

/// The entries of one job with one source.
pub(super) struct CacheSlot<'a> {
    cache: &'a Cache,
    folder: PathBuf,
    key: String,
}

impl CacheSlot<'_> {
    /// An entry whose dependencies match this checkout. A damaged one is skipped, and later replaced.
    pub(super) fn fetch(&self, session: &Session, job: &Job) -> Option<Made> {
        let paths = self.folder.read_dir().ok()?.flatten().map(|entry| entry.path());
        paths.filter(|path| files::extension(path) == EXTENSION).find_map(|path| {
            let made = unpack(files::read(&path).ok()?, &self.key, session, job)?;
            // The least recently used go first when the cache is full.
            _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
            Some(made)
        })
    }

    pub(super) fn store(&self, made: &Made) {
        _ = self.cache.stored.set(self.write(made));
    }

    fn write(&self, made: &Made) -> Result<()> {
        let dependencies: Vec<_> = made.dependencies.iter().cloned().map(Dependency::without_stamp).collect();
        let variant = blake3::hash(&postcard::to_allocvec(&(&dependencies, &made.children))?).to_hex();
        let path = self.folder.join(format!("{}.{EXTENSION}", &variant[..32]));
        let outputs = made.files.iter().map(|(name, contents)| (name.clone(), contents.size())).collect();
        let (key, children, warnings) = (self.key.clone(), made.children.clone(), made.warnings.clone());
        let entry = Entry { key, dependencies, children, warnings, outputs };
        let header = Contents::Bytes(postcard::to_allocvec(&entry)?);
        // Joining them first would double the memory that a large output takes.
        let parts = || std::iter::once(&header).chain(made.files.iter().map(|(_, contents)| contents));
        let checksum = checksum_of_all(parts());
        // All drafts share a folder, so that any later build clears those of one that was killed.
        self.cache.replacer.replace_through(&self.cache.folder, &path, |file| {
            parts().try_for_each(|part| part.write_to(&mut *file))?;
            file.write_all(&checksum.to_le_bytes())
        })
    }
}

fn unpack(mut bytes: Vec<u8>, key: &str, session: &Session, job: &Job) -> Option<Made> {
    let (body, checksum) = bytes.split_last_chunk()?;
    if XxHash3_128::oneshot(body).to_le_bytes() != *checksum {
        return None;
    }
    let (Entry { key: own_key, mut dependencies, children, warnings, outputs }, rest) =
        postcard::take_from_bytes(body).ok()?;
    let holds = dependencies.iter_mut().all(|dependency| session.change_in(dependency).is_none());
    if own_key != key || !holds || !children.iter().all(Child::stays_inside) {
        return None;
    }
    let outputs_range = body.len() - rest.len()..body.len();
    bytes.truncate(outputs_range.end);
    bytes.drain(..outputs_range.start);
    let mut files = Vec::new();
    // From the back, so that the first output, which is a song's or a video's large one, is not copied.
    for (name, size) in outputs.into_iter().rev() {
        // Whoever can write to the cache must not be able to write outside the output folder.
        let extension = name.strip_prefix(job.asset_name()).and_then(|rest| rest.strip_prefix('.'));
        if !stays_inside(&name) && !extension.is_some_and(|own| own.chars().all(char::is_alphanumeric)) {
            return None;
        }
        let contents = match bytes.len().checked_sub(size)? {
            0 => std::mem::take(&mut bytes),
            start => bytes.split_off(start),
        };
        files.push((name, Contents::Bytes(contents)));
    }
    files.reverse();
    Some(Made { files, dependencies, children, warnings })
}
