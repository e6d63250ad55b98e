//! Listing a folder without what builds have put there, so that no output becomes a source.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::xnb::{Platform, Profile};
use contentkiln_support::draft::folder_of;
use walkdir::DirEntry;

use super::outputs::checksum_of_file;
use super::session::{Memo, Session};
use super::stamp::Stamp;
use super::store::{self, Header, State};
use crate::files;

/// The stamp and the checksum of each output of one state file, by its path.
type Outputs = HashMap<PathBuf, (Option<Stamp>, u128)>;

/// Where builds of the project write, whatever their options.
pub(super) struct Generated {
    folders: Vec<PathBuf>,
    /// The project's own output and intermediate folders, with `$(Platform)` and the like still in them.
    templates: [PathBuf; 2],
    /// Those in the intermediate folder, and in the usual places for others.
    state_files: Vec<(PathBuf, Header)>,
    outputs: Memo<PathBuf, Arc<Outputs>>,
}

impl Generated {
    fn new(session: &Session) -> Self {
        let (resolved, project) = (&session.resolved, session.project);
        let [bin, obj] = ["bin", "obj"].map(|name| files::on_disk(resolved.folder.join(name)));
        let mut places = BTreeSet::from([resolved.intermediate_dir.clone(), obj.clone()]);
        let in_obj = obj.read_dir().into_iter().flatten().flatten();
        let in_obj = in_obj.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path());
        places.extend(in_obj.filter(|path| !store::is_kept_by_builds(path)));
        let mut folders = vec![bin, obj, resolved.output_dir.clone(), resolved.intermediate_dir.clone()];
        folders.extend(resolved.cache.as_ref().map(|cache| cache.folder.clone()));
        Self {
            folders,
            templates: [&project.output_dir, &project.intermediate_dir]
                .map(|path| files::on_disk(files::absolute(&path.base, &path.text))),
            state_files: places.iter().flat_map(|place| store::state_files(place)).filter_map(with_header).collect(),
            outputs: Memo::default(),
        }
    }

    fn outputs_of(&self, state_file: &Path, output_dir: &Path) -> Arc<Outputs> {
        self.outputs.get(state_file.to_owned(), || {
            let outputs = State::load(state_file).records.into_values().flat_map(|record| record.outputs);
            Arc::new(outputs.map(|it| (files::absolute(output_dir, it.name), (it.stamp, it.checksum))).collect())
        })
    }
}

fn with_header(state_file: PathBuf) -> Option<(PathBuf, Header)> {
    Header::read(&state_file).map(|header| (state_file, header))
}

impl Session<'_> {
    /// The files under `folder` that no build made.
    pub(super) fn files_under(&self, folder: &Path) -> Arc<[PathBuf]> {
        self.listings.get(folder.to_owned(), || self.list(folder).into())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let generated = self.generated.get_or_init(|| Generated::new(self));
        let is_skipped = |entry: &DirEntry| {
            self.is_generated(generated, entry.path()) || entry.path_is_symlink() && self.leads_to_outputs(entry.path())
        };
        let mut paths = files::files_outside(folder, is_skipped);
        let kept_by_builds = paths.extract_if(.., |path| store::is_kept_by_builds(path));
        let met: Vec<_> = kept_by_builds.filter(|path| store::is_state_file(path)).filter_map(with_header).collect();
        // Outputs may also lie in a folder that an option once named, or among the sources.
        for (state_file, header) in generated.state_files.iter().chain(&met) {
            let resolve = |path: &str| files::absolute(folder_of(state_file), path);
            let output_dir = resolve(&header.output_dir);
            let is_below = output_dir.starts_with(folder) && output_dir != folder;
            let is_skipped = output_dir.ancestors().any(|above| self.is_generated(generated, above));
            // A project may well ask for the folder that another one builds into.
            let is_around = resolve(&header.project) == self.project_path()
                && (header.has_outputs_outside || folder.starts_with(&output_dir));
            if is_below && !is_skipped || is_around {
                let outputs = generated.outputs_of(state_file, &output_dir);
                let is_unchanged = |path: &Path, (stamp, checksum): (Option<Stamp>, u128)| {
                    stamp == Stamp::of(path) || checksum_of_file(path).ok() == Some(checksum)
                };
                paths.retain(|path| !outputs.get(path).is_some_and(|&output| is_unchanged(path, output)));
            }
        }
        paths
    }

    /// Whether builds have this folder to themselves.
    fn is_generated(&self, generated: &Generated, folder: &Path) -> bool {
        let fits = |template: &PathBuf| self.expands_to(&template.to_string_lossy(), &folder.to_string_lossy());
        let is_named = generated.folders.iter().any(|known| known == folder) || generated.templates.iter().any(fits);
        (is_named || store::is_kept_by_builds(folder)) && !self.resolved.folder.starts_with(folder)
    }

    fn leads_to_outputs(&self, link: &Path) -> bool {
        let real = [link, &self.resolved.output_dir, &self.resolved.folder].map(Path::canonicalize);
        matches!(real, [Ok(link), Ok(outputs), Ok(project)] if link.starts_with(&outputs) && !project.starts_with(&outputs))
    }

    /// Whether some platform, profile and configuration make `path` of `template`.
    fn expands_to(&self, template: &str, path: &str) -> bool {
        let Some((start, rest)) = template.split_once("$(") else { return template == path };
        let (Some((variable, template)), Some(path)) = (rest.split_once(')'), path.strip_prefix(start)) else {
            return false;
        };
        let is_value = |text: &str| match variable {
            "Platform" => text.parse::<Platform>().is_ok_and(|platform| platform.to_string() == text),
            "Profile" => text.parse::<Profile>().is_ok(),
            _ => [self.resolved.config.as_str(), "Debug", "Release"].contains(&text),
        };
        let end = path.find(std::path::is_separator).unwrap_or(path.len());
        let mut cuts = (0..=end).filter_map(|cut| path.split_at_checked(cut));
        cuts.any(|(value, path)| self.expands_to(template, path) && is_value(value))
    }
}
