//! A set of types as a text file, for tools that have neither the game's code nor its assemblies.

mod capture;
mod check;
mod compare;
mod complete;
mod defaults;
mod load;
pub(crate) mod notes;
pub(crate) mod outline;
mod parse;
mod print;
mod shape;
mod stock;
mod words;

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

pub(crate) use compare::changes_in_saves;
pub(super) use load::Loaded;
pub(super) use notes::Notebook;
use outline::Outline;
use shape::Shape;

use super::{Schema, TypeDef, TypeName, TypeRef, TypeSource};
use crate::convert::GameCode;
use crate::{Error, Registry, Result, draft, text};

#[cfg(doctest)]
#[doc = include_str!("../../../../../docs/schema-files.md")]
struct Manual;

/// The first word of every file.
const MAGIC: &str = "kiln-schema";
const FORMAT_VERSION: u32 = 1;

/// A set of types, with what their code would do to a source as far as that is data. Cloning is cheap.
///
/// ```
/// use contentkiln::convert::{Conversion, Source};
/// use contentkiln::schema::SchemaFile;
/// use contentkiln::{Content, Registry, xnb};
///
/// #[derive(Content)]
/// struct Flea {
///     #[content(default = 4)]
///     size: i32,
/// }
///
/// let text = SchemaFile::of(Registry::default().add::<Flea>())?.to_string();
/// assert!(text.contains("member size int optional = 4"));
///
/// // In another program, which does not have the type:
/// let file = SchemaFile::parse(&text)?;
/// let schema = file.schema();
/// let mut code = file.code(&schema);
/// let mut conversion = Conversion::new(Source::Json(r#"{ "$kiln": "Flea" }"#), &schema).with_code(&mut code);
/// assert_eq!(conversion.to_xnb(&Default::default(), None)?.to_vec(), xnb::to_bytes(&Flea { size: 4 })?);
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone)]
pub struct SchemaFile(Arc<Contents>);

struct Contents {
    /// Tells this file's types from another's in one schema.
    id: u64,
    text: String,
    language: Language,
    entries: Vec<Entry>,
    by_label: HashMap<String, usize>,
    /// Every mention of a type, with its offset. The [`TypeRef`]s in `entries` are positions in this.
    mentions: Vec<(TypeName, usize)>,
}

enum Language {
    Rust,
    /// Runtimes differ in which members of a class they read.
    CSharp {
        runtime: String,
        member_rules: Vec<String>,
    },
}

/// One type.
struct Entry {
    /// What the file calls it. Unlike its name, it is unique.
    label: String,
    offset: usize,
    name: TypeName,
    definition: TypeDef,
    /// Whether it was asked for, and is not just a part of another.
    is_root: bool,
    /// Whether the Rust builder passes its values through the Rust type, which sorts maps and runs proxies.
    is_built_in_rust: bool,
    /// Whether an enum has no values but the named ones.
    is_closed: bool,
    /// Whether Rust's `Ord` for an enum is that of its numbers.
    is_ordered: bool,
    /// Whether a C# class overrides `Equals`, which decides what shared objects are one.
    has_equals: bool,
    /// Why no source can be built without the type's code.
    needs_code: Option<String>,
    /// For each of its own members, or each variant.
    own: Vec<Rules>,
    /// By position in [`Schema::members`], with the member's name. A C# constructor may set any of them.
    inherited: BTreeMap<usize, (String, Rules)>,
    outline: Outline,
}

/// What a type's code does with one member.
#[derive(Clone, Default, PartialEq)]
struct Rules {
    shape: Shape,
    default: Option<Fallback>,
    /// Whether a source adds to the default.
    fills: bool,
    /// Whether null in a source leaves the default, as it does for a C# collection with no setter.
    ignores_null: bool,
    asset_name: Option<AssetName>,
}

/// The value of a member that a source leaves out.
#[derive(Clone, PartialEq)]
enum Fallback {
    Json {
        text: String,
        offset: usize,
    },
    /// Why it is not data.
    Unknown(String),
}

/// Where an `external` member gets its asset's name.
#[derive(Clone, PartialEq)]
enum AssetName {
    Fixed(String),
    Member(String),
}

impl SchemaFile {
    /// The Rust types that were added to `registry`, and all that they hold.
    pub fn of(registry: &Registry) -> Result<Self> {
        Self::of_added(registry, &Registry::default())
    }

    /// Like [`SchemaFile::of`], for the types that `base` lacks.
    pub fn of_added(registry: &Registry, base: &Registry) -> Result<Self> {
        capture::rust(registry, base)
    }

    /// The C# types `roots`, all that they hold, and the subclasses of those among `others`.
    /// `Assemblies::schema_file` calls it.
    pub fn of_csharp(
        schema: &Schema,
        roots: &[TypeRef],
        others: &[TypeRef],
        code: &mut dyn GameCode,
        has_equals: &dyn Fn(TypeRef) -> bool,
    ) -> Result<Self> {
        capture::csharp(schema, roots, others, code, has_equals)
    }

    /// Reads a file's text, and checks all of it.
    pub fn parse(text: &str) -> Result<Self> {
        let file = Self(Arc::new(parse::contents(text.trim_start_matches('\u{FEFF}'))?));
        check::file(&file).map(|()| file)
    }

    /// Reads a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(&read_text(path)?).map_err(|error| error.in_file(path))
    }

    /// Writes the file, unless it is current, and says whether it did. Another sort of file at `path` is an error,
    /// and is kept.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<bool> {
        let path = path.as_ref();
        if path.exists() {
            let old = read_text(path)?;
            if old.lines().eq(self.0.text.lines()) {
                return Ok(false);
            }
            if !old.is_empty() && !old.lines().any(|line| line.starts_with(MAGIC)) {
                let error = Error::new("this is not a schema file, so it is not replaced");
                return Err(error.with_hint("choose another name, or delete it").in_file(path));
            }
        }
        let written = draft::Drafter::default().create(draft::folder_of(path), path).and_then(|mut draft| {
            draft.file().write_all(self.0.text.as_bytes())?;
            draft.commit()
        });
        written
            .map(|_| true)
            .map_err(|cause| Error::new(format!("cannot write the schema file: {cause}")).in_file(path))
    }

    /// Describes all of the file's types into `schema`, in the file's order. Built-in types are not among them.
    pub fn types(&self, schema: &Schema) -> Result<Vec<TypeRef>> {
        load::entries(&self.0, schema, 0..self.0.entries.len())
    }

    /// What stands in for the types' code, for one [`Conversion`](crate::convert::Conversion) that uses `schema`.
    /// It gives the code's results, or refuses. The registry of `schema` must have this file as a source.
    pub fn code<'a>(&'a self, schema: &'a Schema) -> impl GameCode + 'a {
        complete::Completer::new(&self.0, schema)
    }

    /// Whether `ty` is an enum of this file that can hold no number but those of its names.
    pub fn is_closed_enum(&self, schema: &Schema, ty: TypeRef) -> bool {
        self.0.entry_of(schema, ty).is_some_and(|entry| entry.is_closed)
    }

    /// A schema that finds this file's types by name.
    pub fn schema(&self) -> Schema {
        Schema::new(Registry::default().add_source(Arc::new(self.clone())))
    }
}

fn read_text(path: &Path) -> Result<String> {
    if draft::is_special(path) {
        return Err(Error::new("a schema file cannot be a pipe or a device").in_file(path));
    }
    let bytes = fs::read(path).map_err(|cause| Error::new(format!("cannot read the schema file: {cause}")));
    bytes.and_then(|bytes| Ok(text::decode(&bytes)?.into_owned())).map_err(|error| error.in_file(path))
}

impl TypeSource for SchemaFile {
    fn find(&self, schema: &Schema, name: &TypeName, _: &[TypeRef]) -> Result<Option<TypeRef>> {
        let Some(position) = self.0.search(name)? else { return Ok(None) };
        Ok(load::entries(&self.0, schema, [position])?.pop())
    }

    fn names(&self) -> Vec<String> {
        self.0.entries.iter().map(|entry| entry.name.to_string()).collect()
    }
}

/// The file's text.
impl fmt::Display for SchemaFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.text)
    }
}

impl fmt::Debug for SchemaFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SchemaFile({} types)", self.0.entries.len())
    }
}

impl Entry {
    /// Those of the member at `index` of the `count` that it has with its base classes'.
    fn rules(&self, index: usize, count: usize) -> Option<&Rules> {
        match index.checked_sub(count - self.own.len()) {
            Some(own) => self.own.get(own),
            None => self.inherited.get(&index).map(|(_, rules)| rules),
        }
    }
}
