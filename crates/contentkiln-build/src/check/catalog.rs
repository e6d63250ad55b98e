//! The project's assets by name, and the files around them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use contentkiln::schema::TypeName;
use contentkiln::xnb::Platform;
use contentkiln_support::text::{clip, did_you_mean};
use indexmap::IndexSet;

use super::games::Games;
use super::paths::{key, last_part, tails, without_extension};
use crate::build::{Entry, Survey};
use crate::{Diagnostic, Options, Pipeline, Project, files};

pub(super) struct Catalog<'a> {
    pub(super) project: &'a Project,
    pub(super) entries: Vec<Entry>,
    /// The files in the project's folder that no content project lists or reads, and that no C# project ships.
    pub(super) loose_files: Vec<PathBuf>,
    /// All the files in the project's folder.
    pub(super) files: Vec<PathBuf>,
    /// Where the project's folder is, from those of the C# projects.
    pub(super) folder_names: Vec<String>,
    /// The positions in `entries` of the assets, by the [`key`] of their names.
    by_key: HashMap<String, Vec<usize>>,
    /// The keys of the files that reach the game unbuilt, with and without their extensions.
    copies: HashSet<String>,
    /// The keys of the outputs of the game's other content projects and configurations, with no extensions.
    of_others: HashSet<String>,
    platform: Platform,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(
        pipeline: &Pipeline,
        project: &'a Project,
        options: &Options,
        survey: &Survey,
        entries: Vec<Entry>,
        games: &Games,
    ) -> Self {
        let files = survey.files();
        let shipped: HashSet<_> = games.programs.iter().flat_map(|program| program.shipped(&files)).collect();
        let mut others = other_items(pipeline, project, &files, games);
        others.extend(Survey::conditional_items(pipeline, project, options));
        let mut taken = shipped.clone();
        taken.extend(entries.iter().flat_map(|entry| entry.inputs.iter().chain([&entry.source])));
        taken.extend(others.iter().map(|(source, _)| source));
        let loose_files = files.iter().filter(|file| !taken.contains(file)).cloned().collect();

        let copied = entries.iter().filter(|entry| entry.name().is_none()).map(|entry| key(&entry.output));
        let copied = copied.chain(shipped.iter().map(|file| key(&files::relative(&project.folder, file))));
        let copies = copied.flat_map(|path| [without_extension(&path).to_owned(), path]).collect();
        let of_others = others.iter().map(|(_, output)| key(without_extension(output))).collect();
        let around =
            games.programs.iter().filter_map(|program| files::inside(program.path().parent()?, &project.folder));
        let own_name = project.folder.file_name().and_then(|name| name.to_str());
        let folder_names = around.chain(own_name).map(key).collect();

        let mut by_key = HashMap::<_, Vec<_>>::new();
        for (position, entry) in entries.iter().enumerate() {
            if let Some(name) = entry.name() {
                by_key.entry(key(name)).or_default().push(position);
            }
        }
        let platform = survey.target().platform;
        Self { project, entries, loose_files, files, folder_names, by_key, copies, of_others, platform }
    }

    /// Each asset's position in `entries`, and its name.
    pub(super) fn assets(&self) -> impl Iterator<Item = (usize, &str)> {
        self.entries.iter().enumerate().filter_map(|(position, entry)| Some((position, entry.name()?)))
    }

    /// The asset that has this name, in that letter case if there is one.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let positions = self.by_key.get(&key(name))?;
        positions.iter().find(|&&position| self.name(position) == name).or(positions.first()).copied()
    }

    pub(super) fn name(&self, asset: usize) -> &str {
        self.entries[asset].name().unwrap_or_default()
    }

    /// Whether the game may get something of this name in another way than as one of the project's assets.
    pub(super) fn may_come_otherwise(&self, name: &str) -> bool {
        let name = key(name);
        self.copies.contains(&name)
            || tails(&name).any(|tail| self.of_others.contains(tail))
            || self.may_be_child(&name)
    }

    /// Whether an item that could not be made may ask for this asset, which is named after its file and a number.
    fn may_be_child(&self, name: &str) -> bool {
        let Some((stem, number)) = name.rsplit_once('_') else { return false };
        number.parse::<u8>().is_ok()
            && self.entries.iter().any(|entry| entry.links.is_none())
            && self.files.iter().any(|file| self.key_of(file) == stem)
    }

    /// The key of the asset that a file would give.
    fn key_of(&self, file: &Path) -> String {
        key(without_extension(&files::relative(&self.project.folder, file)))
    }

    /// The file that would give an asset of this name, if it were listed.
    pub(super) fn unlisted_source(&self, name: &str) -> Option<&PathBuf> {
        let wanted = key(name);
        self.loose_files.iter().find(|file| self.key_of(file) == wanted)
    }

    /// What was probably meant by a name that no asset has. Only the assets that pass `is_candidate` are suggested
    /// for being spelt alike.
    pub(super) fn explain(&self, name: &str, is_candidate: impl Fn(usize) -> bool) -> Option<String> {
        let (wanted, stem) = (key(name), without_extension(name));
        if let Some(asset) = self.find(stem) {
            return Some(format!("a name has no extension: write `{}`", self.name(asset)));
        }
        if let Some(file) = self.unlisted_source(name) {
            return Some(format!("{} is there, but the project does not list it", files::shown(file)));
        }
        let candidates: Vec<_> =
            self.assets().filter(|&(asset, _)| is_candidate(asset)).map(|(_, name)| name).collect();
        match candidates.iter().find(|other| key(last_part(other)) == last_part(&wanted)) {
            Some(moved) => Some(format!("did you mean `{moved}`?")),
            None => did_you_mean(name, candidates),
        }
    }

    /// The finding for a name that leads to `asset`, if their letter case differs.
    pub(super) fn other_case(&self, name: &str, asset: usize) -> Option<Diagnostic> {
        let own = self.name(asset);
        if files::composed(own) == files::composed(name) {
            return None;
        }
        let error = Diagnostic::error(format!("`{}` is spelt `{own}` in the project", clip(name)))
            .with_code("asset-case")
            .with_hint("letter case matters on Linux, Android and iOS");
        Some(if matches!(self.platform, Platform::Android | Platform::Ios) { error } else { error.into_warning() })
    }

    /// The error for loading `asset` as a type that it is not.
    pub(super) fn wrong_type(&self, asset: usize, actual: &TypeName, wanted: &TypeName) -> Diagnostic {
        let (mut is, mut as_type) = (short_name(actual), short_name(wanted));
        if is == as_type {
            (is, as_type) = (actual.to_string(), wanted.to_string());
        }
        let error = Diagnostic::error(format!("`{}` is a `{is}`, but is loaded as a `{as_type}`", self.name(asset)));
        let error = error.with_code("asset-type").listed(self.entries[asset].listed_at.clone());
        match &*as_type {
            "Song" | "SoundEffect" if is == "Song" || is == "SoundEffect" => {
                error.with_hint(format!("load it as a `{is}`, or build it with `/processor:{as_type}Processor`"))
            }
            _ => error,
        }
    }
}

/// The source and the output of each item of the content projects that lie around this one.
fn other_items(pipeline: &Pipeline, own: &Project, files: &[PathBuf], games: &Games) -> Vec<(PathBuf, String)> {
    let mut paths: IndexSet<_> = files.iter().filter(|file| files::extension(file) == "mgcb").cloned().collect();
    paths.extend(games.programs.iter().flat_map(|program| program.content_projects()));
    // A ported game often keeps its old `.contentproj`, which is no longer built.
    let kind = own.files.first().map(|file| files::extension(file));
    paths.retain(|path| {
        !own.files.contains(path) && (files::extension(path) == "mgcb" || Some(files::extension(path)) == kind)
    });
    let items = |path| Survey::new(pipeline, &Project::open(path)?, &Options::default())?.items();
    paths.iter().flat_map(items).flatten().collect()
}

/// As C# that has the namespaces spells it.
fn short_name(ty: &TypeName) -> String {
    let mut name = ty.plain_path().rsplit('.').next().unwrap_or_default().replace('+', ".");
    if !ty.arguments.is_empty() {
        name += &format!("<{}>", ty.arguments.iter().map(short_name).collect::<Vec<_>>().join(", "));
    }
    name.extend(ty.array_ranks.iter().map(|&rank| format!("[{}]", ",".repeat(usize::from(rank).saturating_sub(1)))));
    name
}
