//! The importers and processors of C# libraries that projects name, built in.
//!
//! They are not in the [`Pipeline`](crate::Pipeline)'s lists. A build uses them only for a project that references
//! the library, in a version whose layout is known.

#[cfg(feature = "libraries")]
mod aseprite;
#[cfg(feature = "libraries")]
mod extended;
#[cfg(feature = "libraries")]
mod ldtk;
#[cfg(feature = "libraries")]
mod payload;
mod version;

use std::path::Path;

use contentkiln::schema::{Schema, TypeRef};

use crate::extend::{AnyImporter, AnyProcessor, Data, Settings};
use crate::project::Parameter;
use crate::{Context, Diagnostic, NoSettings, Result, Xnb};
pub(crate) use version::Version;

#[cfg(feature = "libraries")]
pub(crate) static LIBRARIES: [&Library; 3] = [&extended::LIBRARY, &aseprite::LIBRARY, &ldtk::LIBRARY];
#[cfg(not(feature = "libraries"))]
pub(crate) static LIBRARIES: [&Library; 0] = [];

/// A C# library with a content pipeline extension.
pub(crate) struct Library {
    /// Of the package and the assembly that games use.
    pub(crate) name: &'static str,
    /// The other packages that games use, which share its version.
    pub(crate) parts: &'static [&'static str],
    /// The assembly that a content project references.
    pub(crate) extension: &'static str,
    /// The package that has that assembly.
    pub(crate) extension_package: &'static str,
    /// The assemblies of others that projects reference along with it.
    pub(crate) companions: &'static [&'static str],
    /// The BLAKE3 digests of the released extensions that do not state their version.
    pub(crate) unversioned: &'static [(&'static str, Version)],
    pub(crate) tools: &'static [Tool],
}

/// An importer together with its processor.
pub(crate) struct Tool {
    pub(crate) importer: &'static str,
    pub(crate) processor: &'static str,
    pub(crate) extensions: &'static [&'static str],
    /// The first and the last of each run of versions that was compared with the library's own output.
    pub(crate) versions: &'static [(Version, Version)],
    /// The C# type that a game gets.
    pub(crate) runtime_type: fn(Version) -> &'static str,
    settings: fn(&str, &[Parameter]) -> Settings,
    build: fn(Version, &Settings, &mut Context) -> Result<Xnb>,
}

/// A library's tool, as one version has it.
#[derive(Clone, Copy)]
pub(crate) struct LibraryTool {
    pub(crate) tool: &'static Tool,
    pub(crate) version: Version,
}

const NO_SETTINGS: fn(&str, &[Parameter]) -> Settings = Settings::fill::<NoSettings>;

impl Library {
    /// Whether a package or an assembly of this name is the library's.
    pub(crate) fn owns(&self, name: &str) -> bool {
        let mut names =
            [self.name, self.extension, self.extension_package].into_iter().chain(self.parts.iter().copied());
        names.any(|own| own.eq_ignore_ascii_case(name))
    }
}

impl AnyImporter for Tool {
    fn name(&self) -> &'static str {
        self.importer
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    fn recognises(&self, _: &Path) -> bool {
        true
    }

    fn default_processor(&self) -> &'static str {
        self.processor
    }

    fn version(&self) -> u32 {
        0
    }

    /// No other processor can follow, so the whole work is left to its own.
    fn run(&self, _: &mut Context) -> Result<Data> {
        Ok(Data::new(()))
    }
}

impl AnyProcessor for Tool {
    fn name(&self) -> &'static str {
        self.processor
    }

    fn version(&self) -> u32 {
        0
    }

    fn output(&self, _: &Schema) -> Option<(TypeRef, &'static str)> {
        None
    }

    fn settings(&self, parameters: &[Parameter]) -> Settings {
        (self.settings)(self.processor, parameters)
    }

    fn run(&self, _: Data, settings: &Settings, context: &mut Context) -> Result<Xnb> {
        let version = context.library_version().expect("a library's tool is planned with its version");
        (self.build)(version, settings, context)
    }
}

/// The error for what a library builds but cannot load. Its code keeps the item from MGCB.
fn unloadable(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).with_code("runtime-cannot-load")
}
