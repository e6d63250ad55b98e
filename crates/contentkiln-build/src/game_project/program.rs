//! The programs that load some content: where each is compiled to, and what it takes along besides the content.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use contentkiln_dotnet::Assemblies;
use indexmap::IndexSet;
use roxmltree::Node;

use super::msbuild::{CsProject, metadata};
use super::{Candidate, Search};
use crate::files::{self, Wildcard};
use crate::markup;

/// The items that go into a program with no `CopyToOutputDirectory`.
const PACKED_KINDS: &[&str] = &["EmbeddedResource", "Resource", "AndroidAsset", "AndroidResource", "BundleResource"];

/// A C# project that uses the content, with the projects that it references.
pub(crate) struct Program {
    /// Its own first.
    projects: Vec<CsProject>,
    /// The files in their folders that no build made.
    files: Vec<PathBuf>,
}

impl Search {
    /// The programs among the content's users, or if there are none, the libraries.
    pub(crate) fn into_programs(self) -> Vec<Program> {
        let referenced: Vec<_> = self.users.iter().flat_map(|user| user.project.project_references()).collect();
        // A phone's game is a library that no other project references.
        let is_program = |Candidate { project, lists_content, .. }: &Candidate| {
            project.is_program() || *lists_content && !referenced.contains(&project.path)
        };
        let has_program = self.users.iter().any(is_program);
        let programs = self.users.into_iter().filter(|user| is_program(user) || !has_program);
        programs.map(|user| Program::new(user.project)).collect()
    }
}

impl Program {
    fn new(own: CsProject) -> Self {
        let mut paths: IndexSet<_> = own.project_references().collect();
        let (mut projects, mut next) = (vec![own], 0);
        while let Some(path) = paths.get_index(next) {
            next += 1;
            if let Ok(library) = CsProject::read(path) {
                paths.extend(library.project_references());
                projects.push(library);
            }
        }
        let is_output = |folder: &walkdir::DirEntry| folder.file_name() == "bin" || folder.file_name() == "obj";
        let files = projects.iter().flat_map(|project| files::files_outside(project.folder(), is_output)).collect();
        Self { projects, files }
    }

    /// Its project file.
    pub(crate) fn path(&self) -> &Path {
        &self.projects[0].path
    }

    /// The latest build of its assembly.
    pub(crate) fn assembly(&self) -> Option<PathBuf> {
        let project = &self.projects[0];
        let stem = project.path.file_stem()?.to_string_lossy();
        let name = project.property("AssemblyName").filter(|name| !name.contains("$(")).unwrap_or(&stem);
        let names = [format!("{name}.dll"), format!("{name}.exe")];
        let is_named = |file: &PathBuf| {
            names.iter().any(|name| file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
        };
        // A reference assembly has no code.
        let is_skipped =
            |folder: &walkdir::DirEntry| ["ref", "refint", "obj"].iter().any(|name| folder.file_name() == *name);
        let files = self.output_folders().into_iter().flat_map(|folder| files::files_outside(&folder, is_skipped));
        // Since .NET Core, the `.exe` is only a launcher.
        files.filter(|file| is_named(file) && Assemblies::version_of(file).is_some()).max_by_key(|file| modified(file))
    }

    fn output_folders(&self) -> IndexSet<PathBuf> {
        let project = &self.projects[0];
        let named = ["OutputPath", "OutDir", "BaseOutputPath", "ArtifactsPath"].map(|name| project.property(name));
        let known_start = |path: &str| path.split("$(").next().filter(|start| !start.is_empty()).map(str::to_owned);
        let named = named.into_iter().flatten().filter_map(known_start).chain(["bin".to_owned()]);
        let mut folders: IndexSet<_> = named.map(|path| files::absolute(project.folder(), path)).collect();
        if project.property("UseArtifactsOutput").is_some() {
            folders.extend(project.imports.iter().map(|file| file.with_file_name("artifacts")));
        }
        folders
    }

    /// A source file that was changed after `assembly` was compiled.
    pub(crate) fn source_newer_than(&self, assembly: &Path) -> Option<&PathBuf> {
        // A change inside a library does not touch the program's own file.
        let beside = assembly.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path());
        let compiled = beside
            .filter(|file| file == assembly || files::extension(file) == "dll")
            .map(|file| modified(&file))
            .max()?;
        self.sources().find(|file| modified(file) > compiled)
    }

    /// The C# files in its folders.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|file| files::extension(file) == "cs")
    }

    /// The content projects that it lists, or that lie in its folders.
    pub(crate) fn content_projects(&self) -> impl Iterator<Item = PathBuf> {
        let listed =
            self.projects.iter().flat_map(|project| project.items.iter().filter_map(|item| project.find(&item.name)));
        listed
            .chain(self.files.iter().cloned())
            .filter(|file| ["mgcb", "contentproj"].contains(&&*files::extension(file)))
    }

    /// Those of `candidates` that it copies to its output, or has inside it.
    pub(crate) fn shipped<'a>(&self, candidates: &'a [PathBuf]) -> Vec<&'a PathBuf> {
        let patterns: Vec<_> = self.projects.iter().flat_map(shipped_paths).collect();
        let (wildcards, plain): (Vec<_>, Vec<_>) = patterns.iter().partition(|path| Wildcard::is_in(path));
        let wildcards: Vec<_> = wildcards.into_iter().filter_map(|pattern| Wildcard::new(pattern).ok()).collect();
        let plain: IndexSet<_> = plain.into_iter().collect();
        let is_shipped = |file: &&PathBuf| {
            let path = comparable(file);
            plain.contains(&path)
                || wildcards.iter().any(|it| path.strip_prefix(&it.folder).is_some_and(|rest| it.matches(rest)))
        };
        candidates.iter().filter(is_shipped).collect()
    }
}

/// The paths of the files that a project ships, which may have wildcards.
fn shipped_paths(project: &CsProject) -> Vec<String> {
    let is_shipped = |item: &Node| {
        PACKED_KINDS.contains(&item.tag_name().name())
            || metadata(*item, "CopyToOutputDirectory").is_some_and(|when| !when.eq_ignore_ascii_case("Never"))
    };
    let mut written = Vec::from_iter(project.property("ApplicationIcon").map(str::to_owned));
    for file in project.imports.iter().chain([&project.path]) {
        let text = files::read(file).unwrap_or_default();
        let (text, ..) = encoding_rs::UTF_8.decode(&text);
        let Ok(document) = markup::parse(&text) else { continue };
        let items = document.descendants().filter(is_shipped);
        let lists = items.filter_map(|item| item.attribute("Include").or(item.attribute("Update")));
        written.extend(lists.flat_map(|list| list.split(';')).map(|path| project.expand(path.trim(), file)));
    }
    let unescaped = written.iter().map(|path| percent_encoding::percent_decode_str(path).decode_utf8_lossy());
    unescaped.map(|path| comparable(&files::absolute(project.folder(), &*path))).collect()
}

fn comparable(path: &Path) -> String {
    files::folded(&path.to_string_lossy().replace('\\', "/"))
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}
