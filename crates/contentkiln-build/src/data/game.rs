//! The game's types, in its schema file and its assemblies. Each is read once for a build, and only if an item needs it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use contentkiln::convert::GameCode;
use contentkiln::schema::{Schema, SchemaFile, TypeName, TypeRef, TypeSource};
use contentkiln::{Error, ErrorKind};
use contentkiln_dotnet::Assemblies;

use crate::{Context, Diagnostic, Result, files};

struct Loaded {
    assemblies: Assemblies,
    /// One for each reference that could not be read.
    errors: Vec<Error>,
    started: SystemTime,
}

struct LoadedFile {
    file: contentkiln::Result<SchemaFile>,
    started: SystemTime,
}

/// One item's way to the game's types, which notes what it asks of them.
pub(crate) struct Game {
    references: Vec<PathBuf>,
    loaded: Arc<OnceLock<Loaded>>,
    /// The types that the assemblies have given it so far.
    answers: Mutex<Vec<TypeName>>,
    schema_file: Option<PathBuf>,
    loaded_file: Arc<OnceLock<LoadedFile>>,
    has_asked_file: AtomicBool,
    has_type_from_file: AtomicBool,
}

impl Game {
    pub(crate) fn new(context: &mut Context) -> Arc<Self> {
        let (references, schema_file) = (context.references(), context.schema_file());
        for file in references.iter().map(PathBuf::as_path).chain(schema_file) {
            context.hash_ahead(file);
        }
        Arc::new(Self {
            references: references.to_vec(),
            loaded: context.once(OnceLock::new),
            answers: Mutex::default(),
            schema_file: schema_file.map(Path::to_owned),
            loaded_file: context.once(OnceLock::new),
            has_asked_file: false.into(),
            has_type_from_file: false.into(),
        })
    }

    /// A schema that finds the pipeline's types, and then the game's.
    pub(crate) fn schema(self: &Arc<Self>, context: &Context) -> Schema {
        Schema::for_target(context.registry().clone().add_source(self.clone()), context.target())
    }

    /// The schema file, if there is one that can be read.
    fn ask_file(&self) -> Option<&SchemaFile> {
        let path = self.schema_file.as_ref()?;
        self.has_asked_file.store(true, Ordering::Relaxed);
        let load = || LoadedFile { started: SystemTime::now(), file: SchemaFile::read(path) };
        self.loaded_file.get_or_init(load).file.as_ref().ok()
    }

    fn asked_file(&self) -> Option<&LoadedFile> {
        self.loaded_file.get().filter(|_| self.has_asked_file.load(Ordering::Relaxed))
    }

    /// Fails if the item has looked for a type in a schema file that cannot be read.
    pub(crate) fn check_schema_file(&self) -> Result<()> {
        let Some(LoadedFile { file: Err(error), .. }) = self.asked_file() else { return Ok(()) };
        Err(Diagnostic::from(error.clone()).with_code("schema-unreadable").sharing_cause(error.to_string()))
    }

    fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| {
            let started = SystemTime::now();
            let (assemblies, errors) = Assemblies::load_readable(&self.references);
            Loaded { assemblies, errors, started }
        })
    }

    pub(crate) fn answers(&self) -> MutexGuard<'_, Vec<TypeName>> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The assemblies, if the item has a type from them.
    pub(crate) fn assemblies_in_use(&self) -> Option<&Assemblies> {
        (!self.answers().is_empty()).then(|| &self.loaded().assemblies)
    }

    /// The code of the types that the item has so far, if it has any of the game's.
    pub(super) fn code<'a>(&'a self, schema: &'a Schema) -> Option<Box<dyn GameCode + 'a>> {
        if self.has_type_from_file.load(Ordering::Relaxed) {
            return Some(Box::new(self.ask_file()?.code(schema)));
        }
        Some(Box::new(self.assemblies_in_use()?.code(schema)))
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
    pub(crate) fn explain(&self, error: &Error, context: &Context) -> Diagnostic {
        let diagnostic = Diagnostic::from(error.clone());
        if error.kind() != ErrorKind::UnknownType {
            return diagnostic;
        }
        let is_rust_game =
            || context.project_dir().ancestors().take(3).any(|folder| folder.join("Cargo.toml").is_file());
        let hint = match &self.loaded().errors[..] {
            [] if error.hint().is_some() => return diagnostic,
            [] if self.schema_file.is_some() => {
                return diagnostic.with_hint("the schema file does not have it; is that older than the game's types?");
            }
            [] if !self.references.is_empty() => {
                return diagnostic
                    .with_hint("no referenced assembly has it; is its namespace right, and the C# project built?");
            }
            [] if context.pipeline().is_extended() => "add the type to the pipeline with `add_type`".to_owned(),
            [] if is_rust_game() => {
                "a Rust type is built by the game's own builder, which adds it with `Pipeline::add_type`, \
                 or from a schema file with --schema"
                    .to_owned()
            }
            [] => "name the assembly that has it with /reference:Game.dll or --reference".to_owned(),
            errors => errors.iter().map(Error::to_string).collect::<Vec<_>>().join("; "),
        };
        diagnostic.sharing_cause(&hint).with_hint(hint)
    }

    /// Makes the item depend on the files behind the types that it has.
    pub(super) fn track(&self, context: &mut Context) -> Result<()> {
        // Even a type that the schema file lacks may be added to it.
        if let Some((path, loaded)) = self.schema_file.as_ref().zip(self.asked_file()) {
            depend_on_unchanged(path, loaded.started, context)?;
        }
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
        used.into_iter().try_for_each(|file| depend_on_unchanged(file, *started, context))
    }
}

/// Fails if `file` has changed since it was read. An assembly that was found beside a reference was not hashed ahead, so
/// its record would be of other bytes than the item was built from.
fn depend_on_unchanged(file: &Path, read_at: SystemTime, context: &mut Context) -> Result<()> {
    context.depend_on(file)?;
    let modified = file.metadata().and_then(|metadata| metadata.modified());
    if modified.is_ok_and(|time| (read_at..SystemTime::now()).contains(&time)) {
        let error = Diagnostic::error(format!("{} changed during the build", files::shown(file)));
        return Err(error.with_hint("build again"));
    }
    Ok(())
}

impl TypeSource for Game {
    fn find(&self, schema: &Schema, name: &TypeName, arguments: &[TypeRef]) -> contentkiln::Result<Option<TypeRef>> {
        // The code of one cannot complete the other's objects, so all of an item's types come from one.
        if self.assemblies_in_use().is_none()
            && let Some(file) = self.ask_file()
            && let Some(ty) = file.find(schema, name, arguments)?
        {
            self.has_type_from_file.store(true, Ordering::Relaxed);
            return Ok(Some(ty));
        }
        let found = self.loaded().assemblies.find(schema, name, arguments)?;
        if found.is_some() && self.has_type_from_file.load(Ordering::Relaxed) {
            let error = Error::new(format!("`{name}` is not in the schema file, where this file's other types are"));
            return Err(error.with_hint("generate the schema file again, or build without it"));
        }
        self.answers().extend(found.map(|ty| schema.name(ty).clone()));
        Ok(found)
    }

    fn names(&self) -> Vec<String> {
        let of_file = self.ask_file().map(SchemaFile::names);
        of_file.into_iter().flatten().chain(self.loaded().assemblies.names()).collect()
    }
}
