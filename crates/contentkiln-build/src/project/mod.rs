//! What a project says, as it says it. The build resolves that against its options and the disk.

mod contentproj;
mod mgcb;
pub(crate) mod outline;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::MemoryBudget;
use contentkiln::xnb::{Platform, Profile, Target};

use crate::diagnostic::MAX_LISTED;
use crate::{Diagnostic, Place, Result, files};
use outline::Outline;

/// A list of things to build: a `.mgcb` or `.contentproj` file, MGCB's command line, or a bare folder.
#[derive(Clone, Debug)]
pub struct Project {
    /// What output names are relative to.
    pub(crate) folder: PathBuf,
    /// Every project file that was read, the main one first.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) target: Target,
    pub(crate) config: String,
    pub(crate) output_dir: Written,
    pub(crate) intermediate_dir: Written,
    pub(crate) references: Vec<Written>,
    pub(crate) items: Vec<Item>,
    /// The paths of the items under an `$if` that does not hold, which a build with other defines has.
    pub(crate) conditional_items: Vec<Item>,
    /// Whether every file in the folder that has an importer is an item.
    pub(crate) is_bare_folder: bool,
    pub(crate) switches: Switches,
    pub(crate) problems: Vec<Diagnostic>,
    is_misused: bool,
    /// Includes and lists multiply, so a small project could fill the memory.
    budget: MemoryBudget,
}

/// MGCB's options that say how to run rather than what to build.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Switches {
    pub(crate) rebuild: bool,
    pub(crate) clean: bool,
    pub(crate) keep_removed: bool,
    pub(crate) quiet: bool,
    pub(crate) help: bool,
}

/// Where something was said. `None` is the command line, or a folder's own contents.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin(Option<(Arc<Path>, usize)>);

impl Origin {
    pub(crate) fn place(&self) -> Option<Place> {
        self.0.as_ref().map(|(file, line)| Place { file: file.to_path_buf(), line: *line })
    }

    pub(crate) fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.listed(self.place())
    }
}

/// A path as it was written, with the folder that it starts from.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    pub(crate) base: Arc<Path>,
    pub(crate) text: String,
    pub(crate) origin: Origin,
}

/// An importer's or processor's name, with where it was given.
pub(crate) type ToolName = Option<Arc<(String, Origin)>>;

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) source: Written,
    /// The output's path, if it does not follow from the source's.
    pub(crate) link: Option<String>,
    pub(crate) is_copy: bool,
    pub(crate) importer: ToolName,
    pub(crate) processor: ToolName,
    pub(crate) parameters: Arc<[Parameter]>,
}

impl Item {
    /// An item that is built by its extension.
    pub(crate) fn new(source: Written) -> Self {
        Self { source, link: None, is_copy: false, importer: None, processor: None, parameters: Arc::default() }
    }

    /// Its importer and processor as they are written. One that is left to the default is empty.
    pub(crate) fn tool_names(&self) -> [&str; 2] {
        [&self.importer, &self.processor].map(|tool| tool.as_deref().map_or("", |(name, _)| name))
    }

    /// The bytes of memory that it takes.
    pub(crate) fn size(&self) -> usize {
        let size = |parameter: &Parameter| size_of::<Parameter>() + parameter.name.len() + parameter.value.len();
        let paths = self.source.text.len() + self.link.as_ref().map_or(0, String::len);
        size_of::<Self>() + paths + self.parameters.iter().map(size).sum::<usize>()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) value: String,
    pub(crate) origin: Origin,
    /// Whether it was written in MGCB's grammar, which loses some values.
    pub(crate) is_from_mgcb: bool,
}

impl Project {
    /// Reads a project file. A folder stands for its one project file, or, if it has none, for all
    /// that is in it. Mistakes inside the file are reported by the build, all at once.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = files::on_disk(files::absolute(&current_dir()?, path));
        if path.is_dir() {
            return Self::in_folder(path);
        }
        let folder = path.parent().unwrap_or(&path);
        match files::extension(&path).as_str() {
            _ if !path.exists() => Err(Diagnostic::error(format!("{} not found", files::shown(&path)))),
            "mgcb" => mgcb::read_file(Self::empty(folder), &path),
            "contentproj" => contentproj::read(Self::empty(folder), &path),
            _ => Err(Diagnostic::error(format!("{} is not a project", files::shown(&path)))
                .with_hint("name a .mgcb file, a .contentproj file or a folder")),
        }
    }

    /// Reads a `.mgcb` file, and notes what each line holds for. `texts` stand in for their files on the disk.
    pub(crate) fn with_outline(path: &Path, texts: BTreeMap<PathBuf, Vec<u8>>) -> Result<(Self, Outline)> {
        mgcb::read_outline(Self::empty(path.parent().unwrap_or(path)), path, Outline::of(texts))
    }

    /// All that is in a folder, whatever project files it has. `keeps_removed` is MGCB's `/incremental`.
    pub fn of_assets(folder: &Path, keeps_removed: bool) -> Result<Self> {
        let folder = files::on_disk(files::absolute(&current_dir()?, folder));
        folder.read_dir().map_err(|cause| Diagnostic::io("read", &folder, &cause))?;
        let mut project = Self::bare(&folder);
        project.switches.keep_removed = keeps_removed;
        let rules = folder.with_file_name("Builder").join("Builder.cs");
        if rules.is_file() {
            let warning =
                Diagnostic::warning("the rules in this file are not run, so files are built by extension alone");
            let hint = "to use them, add the package ContentKiln.Build and derive from ContentKiln.KilnContentBuilder";
            project.problems.push(warning.with_code("project-unused").with_hint(hint).in_file(rules));
        }
        Ok(project)
    }

    /// Reads MGCB's own command line, such as `/@:Content.mgcb /platform:DesktopGL`.
    pub fn from_arguments<S: AsRef<str>>(arguments: impl IntoIterator<Item = S>) -> Result<Self> {
        Ok(mgcb::read_arguments(Self::empty(&current_dir()?), arguments))
    }

    /// Whether `argument` is one of MGCB's options, or a `.mgcb` file.
    pub fn is_mgcb_argument(argument: &str) -> bool {
        mgcb::is_argument(argument)
    }

    /// Whether the project or its command line says `/quiet`.
    pub fn wants_quiet(&self) -> bool {
        self.switches.quiet
    }

    /// Whether the project or its command line says `/help`.
    pub fn wants_help(&self) -> bool {
        self.switches.help
    }

    /// Whether the command line itself is wrong, rather than a file that it names.
    pub fn is_misused(&self) -> bool {
        self.is_misused
    }

    /// The folder that asset names are relative to.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The project files that were read, includes too.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The mistakes in the project's own text. If one is an error, nothing is built.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// A project with MGCB's defaults.
    pub(crate) fn empty(folder: &Path) -> Self {
        let mut target = Target::default();
        (target.platform, target.profile) = (Platform::Windows, Profile::HiDef);
        let written = |text: &str| Written { base: folder.into(), text: text.to_owned(), origin: Origin::default() };
        Self {
            folder: folder.to_owned(),
            files: Vec::new(),
            target,
            config: String::new(),
            output_dir: written(""),
            intermediate_dir: written("obj"),
            references: Vec::new(),
            items: Vec::new(),
            conditional_items: Vec::new(),
            is_bare_folder: false,
            switches: Switches::default(),
            problems: Vec::new(),
            is_misused: false,
            budget: MemoryBudget::default(),
        }
    }

    fn add_item(&mut self, item: Item) -> Result<()> {
        self.charge(item.size())?;
        self.items.push(item);
        Ok(())
    }

    fn add_reference(&mut self, path: Written) -> Result<()> {
        self.charge(size_of::<Written>() + path.text.len())?;
        self.references.push(path);
        Ok(())
    }

    /// A project is read before any options apply, so its budget is always the default one.
    fn charge(&mut self, bytes: usize) -> Result<()> {
        let charged = self.budget.charge(bytes, "the project");
        charged.map_err(|error| Diagnostic::from(error).with_hint("look for includes or lists that multiply"))
    }

    /// A file that is no project at all has a mistake on every line, so not all are kept.
    fn add_problem(&mut self, problem: Diagnostic) {
        if problem.has_room_among(&self.problems) {
            self.problems.push(problem);
        }
    }

    /// Whether reading on could change nothing.
    fn should_stop_reading(&self) -> bool {
        let is_full = self.problems.len() >= MAX_LISTED && self.problems.iter().any(Diagnostic::is_error);
        is_full || self.problems.last().is_some_and(|problem| problem.code() == "memory-limit")
    }

    fn in_folder(folder: PathBuf) -> Result<Self> {
        let entries = folder.read_dir().map_err(|cause| Diagnostic::io("read", &folder, &cause))?;
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        // A ported game often keeps its old `.contentproj` beside the `.mgcb` that it uses.
        for extension in ["mgcb", "contentproj"] {
            match &paths.iter().filter(|path| files::extension(path) == extension).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Self::open(only),
                several => {
                    let names: Vec<_> = several.iter().map(|path| files::shown(path)).collect();
                    return Err(Diagnostic::error(format!("{} has several projects", files::shown(&folder)))
                        .with_hint(format!("name one of {}", names.join(", "))));
                }
            }
        }
        Ok(Self::bare(&folder))
    }

    pub(crate) fn bare(folder: &Path) -> Self {
        let mut project = Self { is_bare_folder: true, ..Self::empty(folder) };
        project.target.platform = Platform::DesktopGL;
        project.output_dir.text = "bin".to_owned();
        project
    }
}

pub(crate) fn current_dir() -> Result<PathBuf> {
    let folder = std::env::current_dir().map(files::on_disk);
    folder.map_err(|cause| Diagnostic::error(format!("cannot find the current folder: {cause}")))
}
