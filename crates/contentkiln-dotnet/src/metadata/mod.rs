//! One assembly's tables, read on demand. No other module knows `cildec`.

mod attributes;
mod class;
mod code;
mod exposure;
mod operation;
mod symbols;
mod tokens;

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use cildec::tables::{AssemblyRefRow, CustomAttributeRow};
use cildec::{Metadata, PeImage, Rid, Strictness, StringIndex, TableId};
use contentkiln::{Error, Result};

pub(crate) use attributes::{Attributes, Serializer};
pub(crate) use class::{Category, Class, Field, Method, Property};
pub(crate) use operation::{Body, Callee, Comparison, Conversion, FieldRef, Number, Op, Operator, Relation};
pub use symbols::Statement;
pub(crate) use symbols::Symbols;
pub(crate) use tokens::Reader;

/// Nested types deeper than this can only come from a table that loops.
const MAX_ENCLOSING: usize = 32;

/// Of all types and references together. Any number of rows can share one long name.
const MAX_NAME_BYTES: usize = 32 << 20;
/// Each is looked for on the disk.
const MAX_REFERENCES: u32 = 2000;

struct Parsed<'a> {
    image: PeImage<'a>,
    metadata: Metadata<'a>,
}

self_cell::self_cell! {
    struct File {
        owner: Vec<u8>,
        #[covariant]
        dependent: Parsed,
    }
}

/// What is wrong with an assembly's bytes.
pub(crate) struct Damage(String);

impl From<cildec::Error> for Damage {
    fn from(error: cildec::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<&str> for Damage {
    fn from(cause: &str) -> Self {
        Self(cause.to_owned())
    }
}

impl Damage {
    fn in_file(self, path: &Path) -> Error {
        Error::new(format!("`{}` is damaged or cut short ({})", path.display(), self.0))
            .with_hint("build the C# project again")
    }
}

pub(crate) struct Assembly {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    /// With the version, culture and key, as XNB names it.
    pub(crate) full_name: String,
    /// The names of the assemblies that it uses.
    pub(crate) references: Vec<String>,
    /// The path of each type, by row from 1.
    paths: Vec<Arc<str>>,
    rows: HashMap<Arc<str>, u32>,
    classes: Vec<OnceLock<Result<Class>>>,
    file: File,
}

impl Assembly {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| {
            Error::new(format!("cannot read the assembly `{}`: {error}", path.display()))
                .with_hint("build the C# project first, and check the path of the reference")
        })?;
        let foreign = |what: &str| {
            Error::new(format!("`{}` is not a .NET assembly: it is {what}", path.display()))
                .with_hint("reference the .dll that the C# project builds")
        };
        if !bytes.starts_with(b"MZ") {
            return Err(foreign(if bytes.is_empty() { "empty" } else { "another kind of file" }));
        }
        if PeImage::parse(&bytes).is_ok_and(|image| image.data_directory(cildec::pe::CLI_HEADER_DIRECTORY).is_empty()) {
            return Err(foreign("native code"));
        }
        let file = File::try_new(bytes, |bytes| {
            // The lenient mode takes a cut file for one with no types.
            let image = PeImage::parse_with(bytes, Strictness::Strict)?;
            Ok::<_, Damage>(Parsed { metadata: image.metadata()?, image })
        });
        file.and_then(|file| Self::index(path, file)).map_err(|damage| damage.in_file(path))
    }

    fn index(path: &Path, file: File) -> Result<Self, Damage> {
        let metadata = &file.borrow_dependent().metadata;
        let (tables, strings) = (metadata.tables(), metadata.strings());
        let own = tables.assembly(1)?;
        let name = strings.str(own.name)?.to_owned();
        let culture = Some(strings.str(own.culture)?).filter(|culture| !culture.is_empty()).unwrap_or("neutral");
        let version = [own.major_version, own.minor_version, own.build_number, own.revision_number];
        let version = version.map(|part| part.to_string()).join(".");
        let token = key_token(metadata.blobs().get(own.public_key)?);
        let full_name = format!("{name}, Version={version}, Culture={culture}, PublicKeyToken={token}");

        let mut name_bytes = 0;
        let mut counted = |name: String| {
            name_bytes += name.len();
            if name_bytes > MAX_NAME_BYTES {
                return Err(Damage(format!("its types' names take over {} MiB", MAX_NAME_BYTES >> 20)));
            }
            Ok(name)
        };
        if tables.row_count(TableId::AssemblyRef) > MAX_REFERENCES {
            return Err(Damage(format!("it uses more than {MAX_REFERENCES} other assemblies")));
        }
        let references = tables.iter::<AssemblyRefRow>().map(|(_, row)| counted(strings.str(row?.name)?.to_owned()));
        let references = references.collect::<Result<_, Damage>>()?;
        let paths =
            (1..=tables.row_count(TableId::TypeDef)).map(|row| counted(defined_path(metadata, row)?).map(Arc::from));
        let paths: Vec<Arc<str>> = paths.collect::<Result<_, _>>()?;
        let rows = paths.iter().cloned().zip(1..).collect();
        let classes = paths.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { path: path.to_owned(), name, full_name, references, paths, rows, classes, file })
    }

    /// Each type's path and row.
    pub(crate) fn types(&self) -> impl Iterator<Item = (&Arc<str>, u32)> {
        self.paths.iter().zip(1..)
    }

    pub(crate) fn row_of(&self, path: &str) -> Option<u32> {
        self.rows.get(path).copied()
    }

    /// Whether it has a `Main` method.
    pub(crate) fn is_program(&self) -> bool {
        self.file.borrow_dependent().image.entry_point_token().is_some()
    }

    fn metadata(&self) -> &Metadata<'_> {
        &self.file.borrow_dependent().metadata
    }

    /// The rows of the types that carry the attribute called `name`.
    pub(crate) fn types_marked(&self, name: &str) -> HashSet<u32> {
        let rows = self.metadata().tables().iter::<CustomAttributeRow>().filter_map(|(_, row)| row.ok());
        rows.filter(|row| row.parent.table() == Some(TableId::TypeDef))
            .filter(|row| self.attribute_name(row).is_ok_and(|found| found == name))
            .map(|row| row.parent.rid())
            .collect()
    }
}

fn key_token(public_key: &[u8]) -> String {
    if public_key.is_empty() {
        return "null".to_owned();
    }
    let digest = sha1_smol::Sha1::from(public_key).digest().bytes();
    digest.iter().rev().take(8).fold(String::new(), |mut token, byte| {
        _ = write!(token, "{byte:02x}");
        token
    })
}

fn dotted(metadata: &Metadata, namespace: StringIndex, name: StringIndex) -> Result<String, Damage> {
    Ok(match (metadata.strings().str(namespace)?, metadata.strings().str(name)?) {
        ("", name) => name.to_owned(),
        (namespace, name) => format!("{namespace}.{name}"),
    })
}

fn defined_path(metadata: &Metadata, mut row: u32) -> Result<String, Damage> {
    let mut inner = String::new();
    for _ in 0..MAX_ENCLOSING {
        let definition = metadata.tables().type_def(row)?;
        let path = dotted(metadata, definition.type_namespace, definition.type_name)? + &inner;
        match metadata.tables().enclosing_type(Rid::new(row))? {
            Some(outer) => (row, inner) = (outer.get(), format!("+{path}")),
            None => return Ok(path),
        }
    }
    Err("a type is nested in itself".into())
}
