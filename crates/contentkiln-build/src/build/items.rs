//! From the items that a project lists to files on disk: wildcards, letter case and repeats.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::context::not_found;
use super::rivals::CONTESTED;
use super::session::Session;
use crate::files::Wildcard;
use crate::project::{Item, Origin, Written};
use crate::{Diagnostic, Result, files};

/// Files that other assets read, or that builds make. A bare folder passes over them in silence.
const SIDE_FILES: &[&str] =
    &["bin", "dll", "fxh", "hlsl", "ldtkl", "md", "mtl", "otf", "resx", "tj", "tsj", "tsx", "ttc", "ttf", "tx", "xnb"];

/// About the bytes of memory that an item's job, record and report take.
const JOB_SIZE: usize = 2048;
/// A suggestion compares a name with a whole folder, which is too slow for a project whose files are all gone.
const MAX_SUGGESTIONS: usize = 20;

/// One file to build or copy.
pub(crate) struct Source<'p> {
    pub(crate) item: Cow<'p, Item>,
    /// As the disk spells it.
    pub(crate) path: PathBuf,
    /// The main output, relative to the output folder, as the project spells it.
    pub(crate) output: String,
    pub(super) problems: Vec<Diagnostic>,
    pub(crate) is_from_wildcard: bool,
}

impl<'a> Session<'a> {
    pub(super) fn sources(&self, problems: &mut Vec<Diagnostic>) -> Result<Vec<Source<'a>>> {
        let project = self.project;
        let mut sources = if project.is_bare_folder { self.whole_folder(problems) } else { Vec::new() };
        let (mut budget, mut missing) = (self.pipeline.registry().memory_budget(), 0);
        for item in &project.items {
            let (written, earlier) = (self.resolved.expand(&item.source.text), sources.len());
            if Wildcard::is_in(&written) {
                match self.matching(item, &written) {
                    Ok(matches) => sources.extend(matches),
                    Err(problem) => problems.push(item.source.origin.blame(problem)),
                }
            } else {
                sources.push(self.listed(item, &written, &mut missing));
            }
            let bytes = (sources.len() - earlier).saturating_mul(JOB_SIZE + item.size());
            budget.charge(bytes, "the project's items").map_err(|error| item.source.origin.blame(error.into()))?;
        }
        Ok(self.without_collisions(without_repeats(sources)))
    }

    fn listed<'p>(&self, item: &'p Item, written: &str, missing: &mut usize) -> Source<'p> {
        let base = &item.source.base;
        let wanted = files::absolute(base, written);
        let output = self.output_name(item, &wanted, item.link.as_deref());
        let (path, problem) = match self.finder.find(base, &wanted) {
            Some(found) if found.as_os_str() == wanted.as_os_str() && (cfg!(windows) || !written.contains('\\')) => {
                (found, None)
            }
            Some(found) => {
                let warning = other_spelling(written, &files::relative(base, &found));
                (found, Some(warning))
            }
            None => {
                *missing += 1;
                let mut error = not_found(written);
                if *missing <= MAX_SUGGESTIONS {
                    let name = wanted.file_name().unwrap_or_default().to_string_lossy();
                    error = error.suggesting(&name, self.finder.neighbours(&wanted));
                }
                (wanted, Some(error))
            }
        };
        let problem = item.link.as_deref().and_then(refuse_folder).or(problem);
        Source { item: Cow::Borrowed(item), path, output, problems: Vec::from_iter(problem), is_from_wildcard: false }
    }

    /// A link after a wildcard names the folder that stands for the part before the wildcard.
    fn matching<'p>(&self, item: &'p Item, pattern: &str) -> Result<Vec<Source<'p>>> {
        let wildcard = Wildcard::new(pattern)?;
        let wanted = files::absolute(&item.source.base, &wildcard.folder);
        let folder = self.finder.find(&item.source.base, &wanted).unwrap_or_else(|| wanted.clone());
        let source = |path: &PathBuf| {
            let rest = Some(files::relative(&folder, path)).filter(|rest| wildcard.matches(rest))?;
            let link = item.link.as_ref().map(|link| format!("{link}/{rest}"));
            let output = self.output_name(item, &wanted.join(rest), link.as_deref());
            Some(Source {
                item: Cow::Borrowed(item),
                path: path.clone(),
                output,
                problems: Vec::new(),
                is_from_wildcard: true,
            })
        };
        let matches: Vec<_> = self.files_under(&folder).iter().filter_map(source).collect();
        if matches.is_empty() {
            return Err(Diagnostic::warning(format!("no file matches {pattern}")).with_code("wildcard-empty"));
        }
        Ok(matches)
    }

    fn whole_folder(&self, problems: &mut Vec<Diagnostic>) -> Vec<Source<'static>> {
        let folder = &self.resolved.folder;
        let (mut known, mut unknown): (Vec<_>, _) = self
            .files_under(folder)
            .iter()
            .cloned()
            .partition(|path: &PathBuf| self.pipeline.importer_for(path).is_ok());
        // Of two files with one name the later is built, and `hero.png` must win over `hero.aseprite` and `hero.dae`.
        let yields = |extension: &str| CONTESTED.contains(&extension) || ["3ds", "dae"].contains(&extension);
        known.sort_by_key(|path| !yields(&files::extension(path)));
        unknown.retain(|path| !SIDE_FILES.contains(&files::extension(path).as_str()));
        let is_project = |path: &mut PathBuf| ["mgcb", "contentproj"].contains(&files::extension(path).as_str());
        for project in unknown.extract_if(.., is_project) {
            let message = format!("{} is not used, so files are built by extension alone", files::shown(&project));
            problems.push(
                Diagnostic::warning(message)
                    .with_code("project-unused")
                    .with_hint("to build that project, name it or its folder"),
            );
        }
        if !unknown.is_empty() {
            let names: Vec<_> = unknown.iter().take(5).map(|path| files::relative(folder, path)).collect();
            let more = if unknown.len() > 5 { format!(" and {} more", unknown.len() - 5) } else { String::new() };
            let message = format!("no importer is known for {}{more}, so nothing is made from that", names.join(", "));
            problems.push(
                Diagnostic::warning(message)
                    .with_code("no-importer")
                    .with_hint("a .mgcb file can copy files with `/copy:`"),
            );
        }
        let item = Item::new(Written { base: folder.as_path().into(), text: String::new(), origin: Origin::default() });
        let source = |path: PathBuf| {
            let output = self.output_name(&item, &path, None);
            Source { item: Cow::Owned(item.clone()), path, output, problems: Vec::new(), is_from_wildcard: true }
        };
        known.into_iter().map(source).collect()
    }

    pub(super) fn output_name(&self, item: &Item, source: &Path, link: Option<&str>) -> String {
        let output_dir = &self.resolved.output_dir;
        let name = match link {
            Some(link) => files::relative(output_dir, &files::absolute(output_dir, self.resolved.expand(link))),
            None => files::relative(&self.resolved.folder, source),
        };
        let stem = |name: &'_ str, extension: &str| {
            name.rsplit_once('.')
                .filter(|(_, own)| own.eq_ignore_ascii_case(extension))
                .map_or(name.len(), |(stem, _)| stem.len())
        };
        if item.is_copy {
            return name;
        }
        let name = &name[..stem(&name, &files::extension(source))];
        format!("{}.xnb", if link.is_some() { &name[..stem(name, "xnb")] } else { name })
    }
}

fn other_spelling(written: &str, on_disk: &str) -> Diagnostic {
    let message = if written != on_disk && files::composed(written) == files::composed(on_disk) {
        format!("the project and the disk encode the accents of {written} differently (Unicode NFC and NFD)")
    } else {
        format!("the project says {written}, but the disk has {on_disk}")
    };
    Diagnostic::warning(message)
        .with_code("path-spelling")
        .with_hint("spell them alike, since other tools may not find it")
}

fn refuse_folder(link: &str) -> Option<Diagnostic> {
    matches!(link.rsplit(['/', '\\']).next(), Some("" | "." | "..")).then(|| {
        Diagnostic::error(format!("the output's name, {link}, is a folder"))
            .with_code("output-name")
            .with_hint("add the name of the file")
    })
}

/// A file that is listed again replaces its earlier item, as in MGCB, unless it is given another
/// name. A file that is listed by name is left out of wildcards.
fn without_repeats(sources: Vec<Source<'_>>) -> Vec<Source<'_>> {
    let mut kept: Vec<Option<Source>> = Vec::with_capacity(sources.len());
    let mut by_file: HashMap<_, Vec<usize>> = HashMap::with_capacity(sources.len());
    let key = |source: &Source| (source.path.as_os_str().to_owned(), source.item.is_copy);
    let has_wildcards = sources.iter().any(|source| source.is_from_wildcard);
    let named: HashSet<_> =
        sources.iter().filter(|source| has_wildcards && !source.is_from_wildcard).map(key).collect();
    for source in sources.into_iter().filter(|source| !(source.is_from_wildcard && named.contains(&key(source)))) {
        let earlier = by_file.entry(key(&source)).or_default();
        let is_replaced = |other: &Source| {
            files::folded(&other.output) == files::folded(&source.output)
                || (source.item.link.is_none() && !source.item.is_copy)
        };
        if let Some(&position) = earlier.iter().find(|&&position| kept[position].as_ref().is_some_and(is_replaced)) {
            kept[position] = None;
        }
        earlier.push(kept.len());
        kept.push(Some(source));
    }
    kept.into_iter().flatten().collect()
}
