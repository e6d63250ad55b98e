//! Where vehicles come from and go back to: files, folders, zipped mods and the standard streams.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use contentkiln_pipeline::{Diagnostic, Result, files};
use contentkiln_rig::{EXTENSIONS, Grammar, Inventory, Vehicle};
use contentkiln_support::draft::{self, Draft, Drafter};

use super::archive::{Archive, read_text_file};

/// The path that stands for standard input or output.
const STREAM: &str = "-";

/// The place of one vehicle.
#[derive(PartialEq, Eq)]
pub(super) enum Input {
    File(PathBuf),
    Zipped { archive: PathBuf, name: String },
    Piped,
}

fn is_vehicle(path: impl AsRef<Path>) -> bool {
    EXTENSIONS.contains(&files::extension(path.as_ref()).as_str())
}

impl Input {
    /// The vehicles that `path` is or holds, and an error for each archive among them that cannot be opened.
    pub(super) fn all_at(path: &Path) -> Vec<Result<Self>> {
        if path == STREAM {
            return vec![Ok(Self::Piped)];
        }
        let found: Vec<_> = match path.ancestors().find(|above| Archive::is_one(above)) {
            Some(archive) if archive == path => Self::all_in_archive(archive),
            Some(archive) => {
                let key = |path: &Path| files::folded(&path.to_string_lossy().replace('\\', "/"));
                let is_named = |input: &Self| key(&input.path()) == key(path);
                let (named, others): (Vec<_>, Vec<_>) =
                    Self::all_in_archive(archive).into_iter().partition(|input| input.as_ref().map_or(true, is_named));
                if let ([], [Ok(other), ..]) = (&named[..], &others[..]) {
                    let error = Diagnostic::error("the archive has no vehicle of this name").in_file(path);
                    return vec![Err(error.with_hint(format!("name one, such as {}", files::shown(&other.path()))))];
                }
                named
            }
            None if path.is_dir() => files::files_under(path, &[]).into_iter().flat_map(Self::all_in_file).collect(),
            None => return vec![Ok(Self::File(path.to_owned()))],
        };
        if found.is_empty() {
            let hint = format!("a vehicle's name ends in .{}", EXTENSIONS.join(", ."));
            return vec![Err(Diagnostic::error("there is no vehicle here").with_hint(hint).in_file(path))];
        }
        found
    }

    fn all_in_file(file: PathBuf) -> Vec<Result<Self>> {
        match file {
            file if Archive::is_one(&file) => Self::all_in_archive(&file),
            file if is_vehicle(&file) => vec![Ok(Self::File(file))],
            _ => Vec::new(),
        }
    }

    fn all_in_archive(path: &Path) -> Vec<Result<Self>> {
        let zipped = |name| Ok(Self::Zipped { archive: path.to_owned(), name });
        match Archive::open(path) {
            Ok(archive) => archive.names().into_iter().filter(|name| is_vehicle(name)).map(zipped).collect(),
            Err(error) => vec![Err(error)],
        }
    }

    /// The only vehicle that `path` is or holds.
    pub(super) fn one_at(path: &Path) -> Result<Self> {
        let mut all = Self::all_at(path).into_iter().collect::<Result<Vec<_>>>()?;
        if all.len() > 1 {
            let error = Diagnostic::error(format!("there are {} vehicles here", all.len())).in_file(path);
            return Err(error.with_hint(format!("name one, such as {}", files::shown(&all[0].path()))));
        }
        Ok(all.remove(0))
    }

    /// What messages call it. A zipped vehicle is named as if its archive were a folder.
    pub(super) fn path(&self) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Zipped { archive, name } => {
                archive.join(name.replace(char::is_control, " ").trim_start_matches(['/', '\\']))
            }
            Self::Piped => "<stdin>".into(),
        }
    }

    /// The folder or archive in which the game looks for its resources.
    pub(super) fn home(&self) -> Option<&Path> {
        match self {
            Self::File(path) => path.parent().filter(|folder| *folder != "").or(Some(".".as_ref())),
            Self::Zipped { archive, .. } => Some(archive),
            Self::Piped => None,
        }
    }

    pub(super) fn read(&self) -> Result<Vehicle> {
        match self {
            Self::File(path) => Ok(Grammar::for_path(path).parse(files::read(path)?)),
            Self::Zipped { archive, name } => Ok(Grammar::for_path(name).parse(Archive::open(archive)?.read(name)?)),
            Self::Piped => {
                let bytes =
                    read_text_file(io::stdin()).map_err(|cause| Diagnostic::io("read", &self.path(), &cause))?;
                let is_part =
                    bytes.split(|&byte| byte == b'\n').any(|line| line.trim_ascii().starts_with(b"addonpart_"));
                Ok(if is_part { Grammar::addon_part() } else { Grammar::vehicle() }.parse(bytes))
            }
        }
    }

    /// Reads a vehicle that the game can read too.
    pub(super) fn open(&self) -> Result<Vehicle> {
        let vehicle = self.read()?;
        vehicle.ensure_readable()?;
        Ok(vehicle)
    }

    /// Puts a vehicle back where it came from. A pipe gets it even if it is as it was.
    pub(super) fn save(&self, original: &Vehicle, changed: &Vehicle) -> Result<()> {
        match self {
            Self::Piped => write(STREAM.as_ref(), changed.as_bytes()),
            _ if changed == original => Ok(()),
            Self::File(path) => write(path, changed.as_bytes()),
            Self::Zipped { archive, name } => {
                let rewritten = Archive::open(archive)?.with_replaced(name, changed.as_bytes())?;
                write(archive, &rewritten)
            }
        }
    }
}

pub(super) fn write(file: &Path, contents: &[u8]) -> Result<()> {
    static DRAFTER: LazyLock<Drafter> = LazyLock::new(Drafter::default);
    // These name an open stream, which the shell may have pointed at a plain file.
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| file.starts_with(name));
    let written = if file == STREAM {
        let written = io::stdout().write_all(contents).and_then(|()| io::stdout().flush());
        written.or_else(|cause| if cause.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(cause) })
    } else if is_stream || draft::is_special(file) {
        File::options().append(true).open(file).and_then(|mut stream| stream.write_all(contents))
    } else {
        DRAFTER.durable(file, contents, file).and_then(Draft::commit)
    };
    written.map_err(|cause| Diagnostic::io("write", file, &cause))
}

/// Adds a mod as the game sees it: all of an archive, or a folder without the folders in it.
pub(super) fn add_mod(inventory: &mut Inventory, home: &Path) -> Result<()> {
    if Archive::is_one(home) {
        let mut archive = Archive::open(home)?;
        for name in archive.names() {
            let contents = if Inventory::needs_contents(&name) { archive.read(&name)? } else { Vec::new() };
            inventory.add(name.rsplit(['/', '\\']).next().unwrap_or(&name), &contents);
        }
        return Ok(());
    }
    let entries = home.read_dir().map_err(|cause| Diagnostic::io("read", home, &cause))?;
    entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.is_file())
        .try_for_each(|file| add_file(inventory, &file))
}

/// Adds all that is at `path`, in any folders and archives.
pub(super) fn add_all(inventory: &mut Inventory, path: &Path) -> Result<()> {
    if !path.is_dir() {
        return add_mod(inventory, path);
    }
    let add =
        |file: PathBuf| if Archive::is_one(&file) { add_mod(inventory, &file) } else { add_file(inventory, &file) };
    files::files_under(path, &[]).into_iter().try_for_each(add)
}

fn add_file(inventory: &mut Inventory, file: &Path) -> Result<()> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    inventory.add(&name, &if Inventory::needs_contents(&name) { files::read(file)? } else { Vec::new() });
    Ok(())
}
