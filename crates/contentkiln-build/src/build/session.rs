//! What all jobs of one build share.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use contentkiln::xnb::Target;

use super::dependency::{Digest, Selection};
use super::generated::Generated;
use super::libraries::References;
use super::options::Resolved;
use super::rivals::GameCode;
use super::stamp::Stamp;
use crate::editor::Unsaved;
use crate::files::{self, Finder, Replacer};
use crate::{Pipeline, Project, Result};

pub(super) struct Session<'a> {
    pub(super) pipeline: &'a Pipeline,
    pub(super) project: &'a Project,
    pub(super) resolved: Resolved,
    pub(super) target_summary: String,
    pub(super) finder: Finder,
    pub(super) replacer: Replacer,
    pub(super) digests: Memo<PathBuf, Result<(Option<Stamp>, Digest)>>,
    pub(super) listings: Memo<PathBuf, Arc<[PathBuf]>>,
    /// By folder and extensions.
    pub(super) selections: Memo<(PathBuf, Vec<String>), Arc<Selection>>,
    pub(super) programs: Memo<String, Option<PathBuf>>,
    pub(super) generated: OnceLock<Generated>,
    pub(super) game_code: OnceLock<GameCode>,
    pub(super) references: OnceLock<References>,
    pub(super) mgcb_version: OnceLock<Result<String>>,
    pub(super) shared_values: Memo<TypeId, Arc<dyn Any + Send + Sync>>,
    /// Empty in a build.
    pub(super) unsaved: Unsaved,
}

impl<'a> Session<'a> {
    pub(super) fn new(pipeline: &'a Pipeline, project: &'a Project, resolved: Resolved) -> Self {
        let target @ Target { platform, profile, compression, .. } = resolved.target;
        Self {
            pipeline,
            project,
            resolved,
            target_summary: format!("{platform} {profile} {compression}, {}", target.runtime_description().name),
            finder: Finder::default(),
            replacer: Replacer::default(),
            digests: Memo::default(),
            listings: Memo::default(),
            selections: Memo::default(),
            programs: Memo::default(),
            generated: OnceLock::new(),
            game_code: OnceLock::new(),
            references: OnceLock::new(),
            mgcb_version: OnceLock::new(),
            shared_values: Memo::default(),
            unsaved: Unsaved::default(),
        }
    }

    /// What the record belongs to.
    pub(super) fn project_path(&self) -> &Path {
        self.project.files.first().unwrap_or(&self.project.folder)
    }

    /// A path as records hold it: from the project's folder, so that a moved project stays
    /// current. One that shares only the root with it, such as a system font, does not move along.
    pub(super) fn stored_path(&self, path: &Path) -> String {
        let folder = &self.resolved.folder;
        let is_near =
            files::inside(folder, path).is_some() || folder.components().take(2).eq(path.components().take(2));
        if is_near { files::relative(folder, path) } else { files::text_of(path.as_os_str()).into_owned() }
    }

    pub(super) fn real_path(&self, stored: &str) -> PathBuf {
        files::absolute(&self.resolved.folder, stored)
    }

    pub(super) fn output_path(&self, name: &str) -> PathBuf {
        files::absolute(&self.resolved.output_dir, name)
    }
}

/// Values that are worked out once, while other keys stay free for other threads.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(super) fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(make).clone()
    }

    pub(super) fn keys(&self) -> Vec<K>
    where
        K: Clone,
    {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }
}
