//! C# readers that stand in for those that built files name.

mod accessors;
mod built;
pub(crate) mod model;
pub(crate) mod stock;
pub(crate) mod write;

use contentkiln::xnb::{ReaderEntry, Runtime, RuntimeDescription};
use contentkiln::{Error, Result};
use contentkiln_dotnet::Assemblies;

use crate::GeneratedFile;
use crate::csharp::Code;
use write::{Registration, Style};

/// The class that holds a file's readers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReaderClass {
    /// It may not be empty.
    pub namespace: String,
    /// Its own name.
    pub name: String,
    /// Whether `Register` runs by itself when its assembly is loaded, on .NET 5 and later.
    pub registers_on_load: bool,
}

impl ReaderClass {
    /// A class whose `Register` the game calls.
    pub fn new(namespace: impl Into<String>, name: impl Into<String>) -> Self {
        Self { namespace: namespace.into(), name: name.into(), registers_on_load: false }
    }
}

/// Readers for all that built files hold. `tables` has each file's list of readers, and `game` the types.
///
/// ```
/// use contentkiln::xnb::{Container, Target};
/// use contentkiln_codegen::{ReaderClass, readers};
/// use contentkiln_dotnet::Assemblies;
///
/// # let game_dll = test_support::golden("xml/GameLib.dll");
/// # let file = test_support::read(test_support::golden("xml/expected/dog.xnb"));
/// let (game, table) = (Assemblies::load([game_dll])?, Container::open(&file)?.readers()?);
/// let code = readers(&[table], &game, Target::default().runtime_description(), &ReaderClass::new("Game", "Readers"))?;
/// assert!(code.text.contains("value.size = input.ReadInt32();"));
/// # Ok::<(), contentkiln::Error>(())
/// ```
pub fn readers(
    tables: &[Vec<ReaderEntry>],
    game: &Assemblies,
    runtime: &RuntimeDescription,
    class: &ReaderClass,
) -> Result<GeneratedFile> {
    let registration = match runtime.runtime {
        Runtime::MonoGame => Registration::Call,
        Runtime::Fna => Registration::LookUp,
        other => {
            let message = format!("readers are generated for MonoGame and FNA, and not for {}", other.name());
            return Err(Error::unsupported(message).with_code("runtime-cannot-load"));
        }
    };
    let readers = built::plan(tables, game, runtime);
    let mut code = Code::file("readers");
    write::class(&mut code, &readers, class, Style { registration, visibility: "internal" })?;
    let warning = |text: &String| {
        let hint = "it loads as before, but may not survive trimming; `--allow reflective-reader` accepts that";
        Error::new(text).with_code("reflective-reader").with_hint(hint)
    };
    Ok(GeneratedFile { text: code.finish(), warnings: readers.omissions.iter().map(warning).collect() })
}
