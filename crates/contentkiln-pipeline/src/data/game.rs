//! The game's assemblies: read once for a build, and only if an item names a type that needs them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use contentkiln::schema::{Schema, TypeName, TypeRef, TypeSource};
use contentkiln::{Error, ErrorKind};
use contentkiln_dotnet::Assemblies;

use crate::{Context, Diagnostic, Result, files};

struct Loaded {
    assemblies: Assemblies,
    /// One for each reference that could not be read.
    errors: Vec<Error>,
    started: SystemTime,
}

/// One item's way to the assemblies, which notes what it asks of them.
pub(super) struct Game {
    references: Vec<PathBuf>,
    loaded: Arc<OnceLock<Loaded>>,
    /// The types that it has been given so far.
    answers: Mutex<Vec<TypeName>>,
}

impl Game {
    pub(super) fn new(context: &mut Context) -> Arc<Self> {
        let references = context.references().to_vec();
        Arc::new(Self { references, loaded: context.once(OnceLock::new), answers: Mutex::default() })
    }

    fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| {
            let started = SystemTime::now();
            let (assemblies, errors) = Assemblies::load_readable(&self.references);
            Loaded { assemblies, errors, started }
        })
    }

    fn answers(&self) -> MutexGuard<'_, Vec<TypeName>> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The assemblies, if the item has a type from them.
    pub(super) fn assemblies_in_use(&self) -> Option<&Assemblies> {
        (!self.answers().is_empty()).then(|| &self.loaded().assemblies)
    }

    /// Says why a type may be unknown, if that is what stopped the reading.
    pub(super) fn explain(&self, error: Error) -> Error {
        if error.kind() != ErrorKind::UnknownType {
            return error;
        }
        match &self.loaded().errors[..] {
            [] if error.hint().is_some() => error,
            [] if self.references.is_empty() => {
                error.with_hint("name the assembly that has it with /reference:Game.dll or --reference")
            }
            [] => error.with_hint("no referenced assembly has it; is its namespace right, and the C# project built?"),
            errors => error.with_hint(errors.iter().map(Error::to_string).collect::<Vec<_>>().join("; ")),
        }
    }

    /// Makes the item depend on the files behind the types that it has.
    pub(super) fn track(&self, context: &mut Context) -> Result<()> {
        let Some(assemblies) = self.assemblies_in_use() else { return Ok(()) };
        let Loaded { errors, started, .. } = self.loaded();
        let mut used: Vec<_> = self.answers().iter().flat_map(|name| assemblies.files_behind(name)).collect();
        // One that was not read may turn out to matter, say by holding a writer for the item's type.
        if !errors.is_empty() {
            used.extend(self.references.iter().filter(|file| context.find(file).is_some()).map(PathBuf::as_path));
        }
        errors.iter().for_each(|error| context.report(Diagnostic::from(error.clone()).into_warning()));
        used.sort();
        used.dedup();
        for file in used {
            context.depend_on(file)?;
            // The record would then be of other bytes than the item was built from.
            let modified = file.metadata().and_then(|metadata| metadata.modified());
            if modified.is_ok_and(|time| (*started..SystemTime::now()).contains(&time)) {
                let error = Diagnostic::error(format!("{} changed during the build", files::shown(file)));
                return Err(error.with_hint("build again"));
            }
        }
        Ok(())
    }
}

impl TypeSource for Game {
    fn find(&self, schema: &Schema, name: &TypeName, arguments: &[TypeRef]) -> contentkiln::Result<Option<TypeRef>> {
        let found = self.loaded().assemblies.find(schema, name, arguments)?;
        self.answers().extend(found.map(|ty| schema.name(ty).clone()));
        Ok(found)
    }

    fn names(&self) -> Vec<String> {
        self.loaded().assemblies.names()
    }
}
