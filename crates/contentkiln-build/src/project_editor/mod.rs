//! Editing a `.mgcb` project, with every byte kept that need not change.

mod items;
mod patch;
#[cfg(all(test, feature = "font"))]
mod tests;
mod text;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use contentkiln_support::draft::Drafter;

use crate::build::{Chosen, Lookup};
use crate::files::Wildcard;
use crate::project::outline::{Outline, Slot};
use crate::project::{Item, Origin, Project, Written, current_dir};
use crate::{Diagnostic, Pipeline, Result, files};
pub use items::ItemInfo;
use patch::Patch;

/// The sections that the MGCB Editor writes, with the values of a new DesktopGL game.
const NEW_PROJECT: &str = "
#----------------------------- Global Properties ----------------------------#

/outputDir:bin/$(Platform)
/intermediateDir:obj/$(Platform)
/platform:DesktopGL
/config:
/profile:Reach
/compress:False

#-------------------------------- References --------------------------------#


#---------------------------------- Content ---------------------------------#

";

/// How an item is built. What is left out stays as it is, or for a new item follows from its extension.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemSettings {
    /// The importer's name.
    pub importer: Option<String>,
    /// The processor's name.
    pub processor: Option<String>,
    /// The processor's parameters, as names and values.
    pub parameters: Vec<(String, String)>,
}

/// Edits a `.mgcb` project and the files that it includes.
///
/// An edit changes only the lines that it must, and no other item's meaning. One that fails changes nothing, and one
/// that succeeds gives its warnings. Nothing is written until [`ProjectEditor::save`]. Paths start from the current
/// folder.
///
/// ```no_run
/// use contentkiln_build::{ItemSettings, Pipeline, ProjectEditor};
///
/// let pipeline = Pipeline::default();
/// let mut editor = ProjectEditor::open(&pipeline, "Content")?;
/// let mut settings = ItemSettings::default();
/// settings.parameters.push(("GenerateMipmaps".into(), "True".into()));
/// editor.add("Content/hero.png", &settings)?;
/// editor.save()?;
/// # Ok::<(), contentkiln_build::Diagnostic>(())
/// ```
pub struct ProjectEditor<'a> {
    pipeline: &'a Pipeline,
    reading: Reading,
    /// What the disk is believed to have.
    saved: BTreeMap<PathBuf, Vec<u8>>,
}

/// The text of a project's files at one moment, to compare or to go back to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProjectSnapshot(BTreeMap<PathBuf, Vec<u8>>);

/// The items that an edit is for. One file may be listed several times, under other names.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    file: &'a Path,
    /// `None` for all of the file's items.
    output: Option<&'a str>,
}

impl Wanted<'_> {
    fn has_output(self, output: &str) -> bool {
        self.output.is_none_or(|wanted| files::folded(wanted) == files::folded(output))
    }

    fn is(self, file: &Path, output: &str) -> bool {
        self.file == file && self.has_output(output)
    }
}

/// What the project says with the edits so far.
#[derive(Clone)]
struct Reading {
    project: Project,
    outline: Outline,
}

impl Reading {
    /// A project with a mistake is refused, since an edit would rest on a guess at what it means.
    fn new(path: &Path, files: BTreeMap<PathBuf, Vec<u8>>) -> Result<Self> {
        let (project, outline) = Project::with_outline(path, files)?;
        match project.problems.iter().find(|problem| problem.is_error()) {
            Some(error) => Err(error.clone()),
            None => Ok(Self { project, outline }),
        }
    }

    fn patched(&self, change: impl FnOnce(&mut Patch) -> Result<()>) -> Result<Self> {
        let mut patch = Patch::new(self);
        change(&mut patch)?;
        let files = patch.into_files();
        if files == self.outline.files { Ok(self.clone()) } else { Self::new(&self.project.files[0], files) }
    }

    /// The statements that name what is wanted, under any `$if`.
    fn listings<'r>(&'r self, lookup: &Lookup, wanted: Wanted) -> Vec<(usize, &'r Item)> {
        let named = self.outline.items().filter(|(_, item)| lookup.names(item, wanted.file));
        named.filter(|(_, item)| wanted.has_output(&lookup.output_of(item, wanted.file))).collect()
    }

    /// The position of the `nth` of them that builds it.
    fn build_of(&self, lookup: &Lookup, wanted: Wanted, nth: usize) -> Option<usize> {
        self.listings(lookup, wanted).iter().filter(|(_, item)| !item.is_copy).nth(nth).map(|&(position, _)| position)
    }
}

impl<'a> ProjectEditor<'a> {
    /// Opens a `.mgcb` file, or the one in a folder. A `.contentproj` is refused.
    pub fn open(pipeline: &'a Pipeline, path: impl AsRef<Path>) -> Result<Self> {
        let found = Project::open(path)?;
        let Some(path) = found.files.first() else {
            let error = Diagnostic::error(format!("{} has no project", files::shown(&found.folder)));
            return Err(error.with_code("not-found").with_hint("`kiln init` makes one"));
        };
        if files::extension(path) != "mgcb" {
            let error = Diagnostic::error("a .contentproj is built, but not edited").with_code("unsupported");
            return Err(error.with_hint("edit it by hand, or import it with the MGCB Editor").in_file(path));
        }
        let reading = Reading::new(path, BTreeMap::new())?;
        Ok(Self { pipeline, saved: reading.outline.files.clone(), reading })
    }

    /// Writes a `Content.mgcb` with no items into a folder that has no project, and opens it.
    pub fn create(pipeline: &'a Pipeline, folder: impl AsRef<Path>) -> Result<Self> {
        let folder = given(folder.as_ref())?;
        let mut present = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        if let Some(project) = present.find(|path| is_project(path)) {
            let error = Diagnostic::error(format!("there is a project already: {}", files::shown(&project)));
            return Err(error.with_code("project-exists"));
        }
        let path = folder.join("Content.mgcb");
        let written = Drafter::default().durable(&path, NEW_PROJECT.as_bytes(), &path).and_then(|draft| draft.commit());
        written.map_err(|cause| Diagnostic::io("write", &path, &cause))?;
        Self::open(pipeline, path)
    }

    /// The project with the edits so far, which can be built before it is saved.
    pub fn project(&self) -> &Project {
        &self.reading.project
    }

    /// Lists a file to be built. One outside the project's folder is linked under its own name.
    pub fn add(&mut self, file: impl AsRef<Path>, settings: &ItemSettings) -> Result<Vec<Diagnostic>> {
        self.edit(file.as_ref(), |editor, file, warnings| editor.with_item(file, Some(settings), warnings))
    }

    /// Like [`ProjectEditor::add`], for a file that is copied as it is.
    pub fn add_copy(&mut self, file: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        self.edit(file.as_ref(), |editor, file, warnings| editor.with_item(file, None, warnings))
    }

    /// Changes how a file is built, wherever it is listed. One that a wildcard takes gets a line of its own.
    pub fn set(&mut self, file: impl AsRef<Path>, settings: &ItemSettings) -> Result<Vec<Diagnostic>> {
        self.set_wanted(Wanted { file: file.as_ref(), output: None }, settings)
    }

    /// Takes a file out of the project, wherever it is listed. It need not exist, and is not deleted.
    pub fn remove(&mut self, file: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        self.remove_wanted(Wanted { file: file.as_ref(), output: None })
    }

    /// The project's text with the edits so far.
    pub fn snapshot(&self) -> ProjectSnapshot {
        ProjectSnapshot(self.reading.outline.files.clone())
    }

    /// Takes back every edit since `snapshot` was made. It refuses if the project then had other files.
    pub fn restore(&mut self, snapshot: &ProjectSnapshot) -> Result<()> {
        if !snapshot.0.keys().eq(self.saved.keys()) {
            let error = Diagnostic::error("the project's includes have changed, so the edit is not taken back");
            return Err(error.with_code("project-changed"));
        }
        self.reading = Reading::new(&self.project().files[0], snapshot.0.clone())?;
        Ok(())
    }

    /// The files that [`ProjectEditor::save`] would replace.
    pub fn unsaved(&self) -> impl Iterator<Item = &PathBuf> {
        let files = self.reading.outline.files.iter();
        files.filter(|&(path, bytes)| self.saved.get(path) != Some(bytes)).map(|(path, _)| path)
    }

    /// Replaces each changed file in one step, and gives their paths. It refuses if another program has changed the
    /// project since it was read.
    pub fn save(&mut self) -> Result<Vec<PathBuf>> {
        let (current, drafter) = (&self.reading.outline.files, Drafter::default());
        let mut drafts = Vec::new();
        for (path, bytes) in self.unsaved().filter_map(|path| current.get_key_value(path)) {
            // A rename would get past it, and Perforce and the like mark files so until they are checked out.
            if path.metadata().is_ok_and(|about| about.permissions().readonly()) {
                return Err(Diagnostic::io("write", path, &std::io::Error::other("it is read-only")));
            }
            let draft = drafter.durable(path, bytes, path).map_err(|cause| Diagnostic::io("write", path, &cause))?;
            drafts.push((path, draft));
        }
        for (path, bytes) in &self.saved {
            if !drafts.is_empty() && files::read(path)? != *bytes {
                let error = Diagnostic::error("this file has changed since it was read, so the edit is not saved");
                return Err(error.with_code("project-changed").with_hint("make the edit again").in_file(path));
            }
        }
        let mut written = Vec::new();
        for (path, draft) in drafts {
            draft.commit().map_err(|cause| Diagnostic::io("write", path, &cause))?;
            self.saved.insert(path.clone(), current[path].clone());
            written.push(path.clone());
        }
        Ok(written)
    }

    fn set_wanted(&mut self, wanted: Wanted, settings: &ItemSettings) -> Result<Vec<Diagnostic>> {
        self.edit(wanted.file, |editor, file, warnings| {
            editor.with_settings(Wanted { file, ..wanted }, settings, warnings)
        })
    }

    fn remove_wanted(&mut self, wanted: Wanted) -> Result<Vec<Diagnostic>> {
        self.edit(wanted.file, |editor, file, warnings| editor.without_item(Wanted { file, ..wanted }, warnings))
    }

    fn edit(
        &mut self,
        file: &Path,
        change: impl FnOnce(&Self, &Path, &mut Vec<Diagnostic>) -> Result<Reading>,
    ) -> Result<Vec<Diagnostic>> {
        let (file, mut warnings) = (given(file)?, Vec::new());
        let file = files::Finder::default().find(&self.project().folder, &file).unwrap_or(file);
        self.reading = change(self, &file, &mut warnings).map_err(|error| error.in_file(&file))?;
        warnings.dedup();
        Ok(warnings.into_iter().map(|warning| warning.in_file(&file)).collect())
    }

    /// With no settings, the file is copied.
    fn with_item(&self, file: &Path, how: Option<&ItemSettings>, warnings: &mut Vec<Diagnostic>) -> Result<Reading> {
        let lookup = Lookup::new(self.pipeline, self.project())?;
        let item = self.new_item(file, how.is_none())?;
        let (sources, output) = (lookup.sources()?, lookup.output_of(&item, file));
        let named = self.reading.listings(&lookup, Wanted { file, output: None }).into_iter().map(|(_, other)| other);
        let matched = sources.iter().filter(|it| it.path == file && it.item.is_copy == item.is_copy);
        if let Some(other) = named.chain(matched.map(|source| &*source.item)).next() {
            let error = Diagnostic::error("the project has this file already").with_code("already-listed");
            return Err(other.source.origin.blame(error));
        }
        let name = &item.source.text;
        let paths = item.link.as_ref().map_or_else(|| name.clone(), |link| format!("{name};{link}"));
        let mut lines = vec![format!("#begin {name}")];
        if let Some(settings) = how {
            let tools = choose(&lookup, file, settings, ["", ""], warnings)?;
            let values = values::checked(&tools, &settings.parameters)?;
            // Both are written even if they are empty, or the item would inherit those of the one before it.
            lines.extend([Slot::Importer.line(&tools.importer), Slot::Processor.line(&tools.processor)]);
            lines.extend(values.iter().map(|value| patch::parameter_line(&value.name, &value.text)));
            lines.push(format!("/build:{paths}"));
        } else {
            lines.push(format!("/copy:{paths}"));
        }
        if let Some(other) = sources.iter().find(|source| files::folded(&source.output) == files::folded(&output)) {
            let error = Diagnostic::error(format!("{} is written to {output} already", files::shown(&other.path)));
            let error = error.with_code("name-collision").with_hint("remove that item, or rename one of the files");
            return Err(other.item.source.origin.blame(error));
        }
        self.reading.patched(|patch| patch.append(lines))
    }

    fn new_item(&self, file: &Path, is_copy: bool) -> Result<Item> {
        if file.is_dir() {
            return Err(Diagnostic::error("this is a folder").with_hint("name its files, as in \"art/**/*.png\""));
        }
        if !file.is_file() {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let error = Diagnostic::error("there is no such file").with_code("not-found");
            return Err(error.suggesting(&name, files::Finder::default().neighbours(file)));
        }
        let folder = &self.project().folder;
        let text = values::plain_path(&files::relative(folder, file))?.to_owned();
        let link = match text.rsplit_once('/') {
            Some((_, name)) if !file.starts_with(folder) => Some(values::plain_path(name)?.to_owned()),
            _ => None,
        };
        let source = Written { base: folder.as_path().into(), text, origin: Origin::default() };
        Ok(Item { link, is_copy, ..Item::new(source) })
    }

    fn with_settings(
        &self,
        wanted: Wanted,
        settings: &ItemSettings,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Reading> {
        let (lookup, file) = (Lookup::new(self.pipeline, self.project())?, wanted.file);
        let mut reading = self.reading.patched(|patch| self.name_matches(patch, &lookup, file))?;
        let mut nth = 0;
        while let Some(item) = reading.build_of(&lookup, wanted, nth) {
            let importer = patch::tool(&reading.outline, item, &Slot::Importer)?;
            let processor = patch::tool(&reading.outline, item, &Slot::Processor)?;
            let tools = choose(&lookup, file, settings, [importer, processor], warnings)?;
            let old = lookup.tools(file, importer, processor).ok();
            let values = values::checked(&tools, &settings.parameters)?;
            // Each step moves the item, and decides which lines the next one finds to be its own.
            let position = |reading: &Reading| reading.build_of(&lookup, wanted, nth).expect("a step keeps its item");
            if settings.importer.is_some() {
                reading = reading.patched(|patch| patch.set_importer(item, &tools.importer))?;
            }
            if settings.processor.is_some() {
                let keeps = |name: &str, value: &str| carries_over(old.as_ref(), &tools, name, value, warnings);
                reading = reading.patched(|patch| patch.set_processor(position(&reading), &tools.processor, keeps))?;
            }
            reading = reading.patched(|patch| patch.set_parameters(position(&reading), &values))?;
            nth += 1;
        }
        if nth > 0 {
            Ok(reading)
        } else if lookup.sources()?.iter().any(|source| wanted.is(&source.path, &source.output) && source.item.is_copy)
        {
            let error = Diagnostic::error("this file is copied, so it has no processor").with_code("wrong-processor");
            Err(error.with_hint("to have it built, remove it and add it again"))
        } else {
            Err(self.not_listed(file))
        }
    }

    /// Lists `file` by name after each wildcard that builds it, where it has the same settings.
    fn name_matches(&self, patch: &mut Patch, lookup: &Lookup, file: &Path) -> Result<()> {
        if !self.may_have_wildcards() {
            return Ok(());
        }
        for source in lookup.sources()?.iter().filter(|it| it.path == file && it.is_from_wildcard && !it.item.is_copy) {
            let (wildcard, mut items) = (&source.item.source, self.reading.outline.items());
            if source.item.link.iter().chain([&wildcard.text]).any(|path| path.contains("$(")) {
                return Err(wildcard.origin.blame(by_hand("this wildcard takes other files for other targets")));
            }
            let found = items.find(|(_, item)| item.source.origin.place() == wildcard.origin.place());
            let (position, _) = found.expect("the outline has every item");
            let mut line = format!("/build:{}", values::plain_path(&files::relative(&wildcard.base, file))?);
            if source.item.link.is_some() || lookup.output_of(&source.item, file) != source.output {
                line += &format!(";{}", values::plain_path(&source.output)?);
            }
            patch.insert_after(position, &line)?;
        }
        Ok(())
    }

    /// Only then is it worth finding every source, which is most of an edit's work.
    fn may_have_wildcards(&self) -> bool {
        self.project().items.iter().any(|item| Wildcard::is_in(&item.source.text) || item.source.text.contains("$("))
    }

    fn without_item(&self, wanted: Wanted, warnings: &mut Vec<Diagnostic>) -> Result<Reading> {
        let lookup = Lookup::new(self.pipeline, self.project())?;
        let mut reading = self.reading.clone();
        while let Some(&(position, item)) = reading.listings(&lookup, wanted).first() {
            reading = reading.patched(|patch| patch.remove(position, item))?;
        }
        let was_named = !self.reading.listings(&lookup, wanted).is_empty();
        let after = Lookup::new(self.pipeline, &reading.project)?;
        if self.may_have_wildcards()
            && let Some(source) = after.sources()?.iter().find(|it| wanted.is(&it.path, &it.output))
        {
            let Written { text, origin, .. } = &source.item.source;
            let error = Diagnostic::error(format!("the wildcard {text} takes this file")).with_code("wildcard-matches");
            let error = origin.blame(error.with_hint("move the file, or narrow the wildcard"));
            if !was_named {
                return Err(error);
            }
            warnings.push(error.into_warning());
        }
        drop(after);
        if was_named { Ok(reading) } else { Err(self.not_listed(wanted.file)) }
    }

    fn not_listed(&self, file: &Path) -> Diagnostic {
        let project = self.project();
        let names = project.items.iter().map(|item| &item.source.text);
        let error = Diagnostic::error(format!("{} does not list this file", files::shown(&project.files[0])));
        error.with_code("not-listed").suggesting(&files::relative(&project.folder, file), names)
    }
}

fn is_project(file: &Path) -> bool {
    ["mgcb", "contentproj"].contains(&files::extension(file).as_str())
}

fn given(path: &Path) -> Result<PathBuf> {
    Ok(files::on_disk(files::absolute(&current_dir()?, path)))
}

fn by_hand(message: &str) -> Diagnostic {
    Diagnostic::error(message).with_code("edit-by-hand").with_hint("make this edit in a text editor")
}

/// The tools that `settings` make of an item's present ones.
fn choose<'a>(
    lookup: &Lookup<'a>,
    file: &Path,
    settings: &ItemSettings,
    [importer, processor]: [&str; 2],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Chosen<'a>> {
    let importer = settings.importer.as_deref().map_or(Ok(importer), values::plain_name)?;
    let processor = settings.processor.as_deref().map_or(Ok(processor), values::plain_name)?;
    let tools = lookup.tools(file, importer, processor)?;
    if tools.built_in.is_none() {
        let name = if tools.processor.is_empty() { "its processor" } else { &tools.processor };
        let warning = Diagnostic::warning(format!("{name} is left to the game's C#, so the item is not checked"));
        warnings.push(warning.with_code("item-unchecked"));
    }
    Ok(tools)
}

/// Whether a new processor gets a parameter of the old one. Losing a default is not worth a warning.
fn carries_over(old: Option<&Chosen>, new: &Chosen, name: &str, value: &str, warnings: &mut Vec<Diagnostic>) -> bool {
    let settings = |tools: &Chosen| tools.built_in.map(|processor| values::with_parameter(processor, name, value));
    if settings(new).is_none_or(|settings| settings.problems.is_empty()) {
        return true;
    }
    if old.and_then(settings).is_none_or(|settings| !settings.summary.is_empty()) {
        let warning = Diagnostic::warning(format!("{name}={value} is dropped, as {} cannot take it", new.processor));
        warnings.push(warning.with_code("parameter-dropped"));
    }
    false
}
