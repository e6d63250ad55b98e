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

    /// Reports a file's mistakes in their order, but for the last, which it returns.
    pub(super) fn report_all(&self, first: &Error, context: &mut Context) -> Diagnostic {
        let mut last = self.explain(first, context);
        for error in first.later_errors() {
            let next = self.explain(error, context);
            context.report(std::mem::replace(&mut last, next));
        }
        last
    }

    /// Says why a type may be unknown, if that is the mistake.
    fn explain(&self, error: &Error, context: &Context) -> Diagnostic {
        let diagnostic = Diagnostic::from(error.clone());
        if error.kind() != ErrorKind::UnknownType {
            return diagnostic;
        }
        let is_rust_game =
            || context.project_dir().ancestors().take(3).any(|folder| folder.join("Cargo.toml").is_file());
        let hint = match &self.loaded().errors[..] {
            [] if error.hint().is_some() => return diagnostic,
            [] if !self.references.is_empty() => {
                return diagnostic
                    .with_hint("no referenced assembly has it; is its namespace right, and the C# project built?");
            }
            [] if context.pipeline().is_extended() => "add the type to the pipeline with `add_type`".to_owned(),
            [] if is_rust_game() => {
                "a Rust type is built by the game's own builder, which adds it with `Pipeline::add_type`".to_owned()
            }
            [] => "name the assembly that has it with /reference:Game.dll or --reference".to_owned(),
            errors => errors.iter().map(Error::to_string).collect::<Vec<_>>().join("; "),
        };
        diagnostic.sharing_cause(&hint).with_hint(hint)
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
        for error in errors {
            context.report(Diagnostic::from(error.clone()).into_warning().with_code("reference-unreadable"));
        }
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
