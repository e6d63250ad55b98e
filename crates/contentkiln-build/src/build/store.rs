//! The intermediate folder, and the state files in it. Losing one only costs a rebuild.
//!
//! A state file has a header, the records of the last whole build, and then a journal. Each job adds its
//! record to that before it writes an output, so a build that is killed has no output that it does not know.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use contentkiln_support::draft::{folder_of, with_retries};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::dependency::digest;
use super::legacy;
use super::record::{Record, Records, add_leftover};
use super::session::Session;
use crate::files::Replacer;
use crate::{Diagnostic, Result, files};

/// Raised when [`Record`] changes shape. `legacy` must then read the outputs from this format too.
const MAGIC: &[u8] = b"ContentKiln state 2\n";
/// A header is two paths and little more.
const MAX_HEADER: u64 = 10_000;
const EXTENSION: &str = "kiln-state";
const LOCK: &str = "kiln.lock";
const SCRATCH: &str = "kiln.tmp";
const SET_ASIDE: &str = "kiln.replaced";
const MGCB_EXTENSION: &str = "mgcb-work";

/// Whose state a file holds. Paths start at its folder.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) project: String,
    pub(super) output_dir: String,
    output_dir_identity: Option<u64>,
    pub(super) has_outputs_outside: bool,
}

impl Header {
    pub(super) fn read(file: &Path) -> Option<Self> {
        let mut start = Vec::with_capacity(MAX_HEADER as usize);
        files::open_any(file).ok()?.take(MAX_HEADER).read_to_end(&mut start).ok()?;
        postcard::from_bytes(start.strip_prefix(MAGIC)?).ok()
    }
}

/// What a state file says.
#[derive(Default)]
pub(super) struct State {
    pub(super) records: Records,
    /// Whether saving these records would leave the file as it is.
    pub(super) is_saved: bool,
}

impl State {
    pub(super) fn load(file: &Path) -> Self {
        let bytes = files::read(file).unwrap_or_default();
        let stored = bytes.strip_prefix(MAGIC).and_then(|body| postcard::take_from_bytes(body).ok());
        let Some(((header, mut records), mut journal)): Option<((Header, Records), _)> = stored else {
            return Self { records: legacy::read(&bytes).unwrap_or_default(), is_saved: false };
        };
        let mut is_saved = journal.is_empty();
        // The last entry may have been cut short, and then its job wrote nothing.
        while let Ok(((name, record), rest)) = postcard::take_from_bytes(journal) {
            journal = rest;
            // The job may not have got as far as replacing its earlier outputs.
            if let Some(earlier) = records.insert(name, record) {
                add_leftover(&mut records, earlier);
            }
        }
        if header.output_dir_identity != files::folder_identity(&files::absolute(folder_of(file), &header.output_dir)) {
            // The folder was copied or restored, so only their contents show which files are ours.
            let outputs = records.values_mut().flat_map(|record| &mut record.outputs);
            outputs.filter_map(|output| output.stamp.as_mut()).for_each(|stamp| stamp.identity = None);
            is_saved = false;
        }
        Self { records, is_saved }
    }
}

pub(super) fn is_state_file(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(EXTENSION.as_bytes())
}

/// Whether this is one of the files and folders that a build keeps in its intermediate folder.
pub(super) fn is_kept_by_builds(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    [EXTENSION, MGCB_EXTENSION, LOCK, SCRATCH, SET_ASIDE].iter().any(|end| name.ends_with(end.as_bytes()))
}

pub(super) fn state_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(|path| is_state_file(path))
}

/// The intermediate folder, held by one build at a time.
pub(super) struct Store {
    _lock: File,
    folder: PathBuf,
    output_dir: PathBuf,
    project: PathBuf,
    /// Projects may share both folders, so each pair of output folder and project has its own file.
    prefix: String,
    own_file: PathBuf,
    /// The own file, once a job has added to it.
    journal: OnceLock<Mutex<Option<File>>>,
}

impl Store {
    /// Waits for any other build that uses the folder.
    pub(super) fn open(session: &Session) -> Result<Self> {
        let folder = session.resolved.intermediate_dir.clone();
        let lock = || {
            fs::create_dir_all(&folder)?;
            let file =
                with_retries(|| File::options().create(true).write(true).truncate(false).open(folder.join(LOCK)))?;
            file.lock().map(|()| file)
        };
        let lock =
            lock().map_err(|cause| Diagnostic::io("use", &folder, &cause).with_hint("name another with `--obj`"))?;
        let tag = |path: &Path| {
            blake3::Hash::from(digest(files::relative(&folder, path).as_bytes())).to_hex()[..8].to_owned()
        };
        let (output_dir, project) = (session.resolved.output_dir.clone(), session.project_path().to_owned());
        let prefix = format!("{}-", tag(&output_dir));
        let own_file = folder.join(format!("{prefix}{}.{EXTENSION}", tag(&project)));
        let store = Self { _lock: lock, folder, output_dir, project, prefix, own_file, journal: OnceLock::new() };
        store.clear_scratch();
        Ok(store)
    }

    /// Removes what a killed build left, even if this one writes nothing. What cannot be removed does no harm.
    fn clear_scratch(&self) {
        for entry in WalkDir::new(self.scratch()).follow_root_links(false).into_iter().flatten() {
            if entry.file_type().is_file() {
                _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Where files are written before they are renamed into place. Its folders stay, since making and
    /// removing them would be a tenth of a small build.
    pub(super) fn scratch(&self) -> PathBuf {
        self.folder.join(SCRATCH)
    }

    /// Where files that were in the way of outputs are kept.
    pub(super) fn set_aside(&self) -> PathBuf {
        self.folder.join(SET_ASIDE)
    }

    /// Where the real MGCB works for this project.
    pub(super) fn mgcb_folder(&self) -> PathBuf {
        self.own_file.with_extension(MGCB_EXTENSION)
    }

    pub(super) fn own_file(&self) -> &Path {
        &self.own_file
    }

    /// The files of every project that builds into the same output folder.
    pub(super) fn all_files(&self) -> Vec<PathBuf> {
        let has_prefix =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&self.prefix));
        state_files(&self.folder).filter(has_prefix).collect()
    }

    /// The records of the other projects that do so, and that still exist.
    pub(super) fn others(&self) -> Vec<Records> {
        let is_gone = |file: &Path| {
            Header::read(file).is_some_and(|header| !files::absolute(&self.folder, header.project).exists())
        };
        let others = self.all_files().into_iter().filter(|file| *file != self.own_file && !is_gone(file));
        others.map(|file| State::load(&file).records).collect()
    }

    /// Adds to the journal, which follows `old`. If that fails, only an interruption loses anything.
    pub(super) fn note(&self, old: &State, name: &str, record: &Record) {
        let open = || {
            if !old.is_saved {
                self.save(&self.own_file, &old.records).ok()?;
            }
            with_retries(|| File::options().append(true).open(&self.own_file)).ok()
        };
        let journal = self.journal.get_or_init(|| Mutex::new(open()));
        let Ok(entry) = postcard::to_allocvec(&(name, record)) else { return };
        let mut file = journal.lock().unwrap_or_else(PoisonError::into_inner);
        // Behind an entry that was cut short, another would be misread.
        file.take_if(|file| file.write_all(&entry).is_err());
    }

    /// Says whether there was one. On some of Windows' file systems, a file that is open cannot be replaced.
    pub(super) fn close_journal(&self) -> bool {
        self.journal.get().map(|journal| journal.lock().unwrap_or_else(PoisonError::into_inner).take()).is_some()
    }

    /// `file` is one of [`Store::all_files`].
    pub(super) fn save(&self, file: &Path, records: &Records) -> Result<()> {
        let theirs = if file == self.own_file { None } else { Header::read(file) };
        let mut outputs = records.values().flat_map(|record| &record.outputs);
        let header = Header {
            project: theirs.map_or_else(|| files::relative(&self.folder, &self.project), |header| header.project),
            output_dir: files::relative(&self.folder, &self.output_dir),
            output_dir_identity: files::folder_identity(&self.output_dir),
            has_outputs_outside: outputs.any(|output| output.name.starts_with("..")),
        };
        let bytes = postcard::to_extend(&(header, records), MAGIC.to_vec())?;
        let write = |file: &mut File| file.write_all(&bytes);
        Replacer::default().replace_built(&self.scratch(), file, SystemTime::now(), write).map(drop)
    }
}
