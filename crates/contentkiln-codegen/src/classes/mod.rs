//! C# classes for the types of a schema file, with their readers.

mod catalog;
mod declare;
mod plan;
mod spelling;

use std::sync::Arc;

use contentkiln::schema::{Schema, SchemaFile, TypeName};
use contentkiln::xnb::{self, ReaderEntry};
use contentkiln::{Registry, Result};

use crate::csharp::Code;
use crate::readers::write::{self, Registration, Style};
use crate::{GeneratedFile, ReaderClass};
use catalog::Catalog;
use spelling::Spelling;

/// The types of `file` as C# classes, and readers that load them into any assembly, in MonoGame and in FNA.
///
/// An asset may be one of those types, or an array or a list of one. For other assets, such as a dictionary,
/// `tables` has the lists of readers of built files.
///
/// ```
/// use contentkiln::schema::SchemaFile;
/// use contentkiln::{Content, Registry};
/// use contentkiln_codegen::{ReaderClass, classes};
///
/// #[derive(Content)]
/// struct Flea {
///     bites: Vec<u8>,
/// }
///
/// let file = SchemaFile::of(Registry::default().add::<Flea>())?;
/// let code = classes(&file, &[], &ReaderClass::new("Game", "Readers"))?;
/// assert!(code.text.contains("public List<byte> bites;"));
/// # Ok::<(), contentkiln::Error>(())
/// ```
pub fn classes(file: &SchemaFile, tables: &[Vec<ReaderEntry>], class: &ReaderClass) -> Result<GeneratedFile> {
    let schema = Schema::new(Registry::default().add_source(Arc::new(file.clone())));
    let mut roots = file.types(&schema)?;
    // Built files have other types too, such as textures.
    let mut names: Vec<_> = tables.iter().flatten().map(|entry| &entry.name).collect();
    names.sort();
    names.dedup();
    let generic = names.into_iter().filter_map(|name| TypeName::parse(name).ok()).filter(|it| !it.arguments.is_empty());
    roots.extend(generic.filter_map(|reader| xnb::type_read_by(&schema, &reader).ok()));

    let catalog = Catalog::new(&schema, &roots)?;
    let spelling = Spelling::new(&catalog, class);
    let mut code = Code::file("classes");
    declare::all(&mut code, &spelling);
    let readers = plan::readers(&spelling, &roots)?;
    write::class(&mut code, &readers, class, Style { registration: Registration::LookUp, visibility: "public" })?;
    Ok(GeneratedFile { text: code.finish(), warnings: catalog.warnings() })
}
