//! A set of assemblies, and finding types in it.

use std::fmt;
use std::path::{Path, PathBuf};

use contentkiln::schema::{Schema, TypeName, TypeRef, TypeSource};
use contentkiln::xnb::{Runtime, RuntimeDescription};
use contentkiln::{Error, MAX_NESTING, Result};

use crate::describe::Describer;
use crate::library;
use crate::metadata::{Assembly, Category, Class, Reader};
use crate::types::{ClassId, Origin, Type};

// The names that `contentkiln` respells for each runtime.
const CORE_LIBRARY: &str = "System.Private.CoreLib";
const FRAMEWORK: &str = "MonoGame.Framework";

/// A game's assemblies. Load them once, and share them between threads and files.
///
/// ```
/// use std::sync::Arc;
///
/// use contentkiln::schema::{Schema, TypeName};
/// use contentkiln::Registry;
/// use contentkiln_dotnet::Assemblies;
///
/// # let game_dll = test_support::golden("xml/GameLib.dll");
/// let game = Arc::new(Assemblies::load([game_dll])?);
/// let schema = Schema::new(Registry::default().add_source(game));
/// let dog = schema.resolve(&TypeName::parse("GameLib.Dog")?)?;
/// assert_eq!(schema.members(dog)[1].name, "furColors");
/// # Ok::<(), contentkiln::Error>(())
/// ```
pub struct Assemblies {
    pub(crate) loaded: Vec<Assembly>,
    /// The files beside those asked for that should have been assemblies, by assembly name.
    unreadable: Vec<(String, Error)>,
    /// The types that have a hand-written writer or XML serializer, each with that class.
    hand_written: Vec<(Type, Type)>,
    /// The runtime whose enum numbers are in their code. For MGCB's sake, it is often not the game's.
    pub(crate) compiled_for: &'static RuntimeDescription,
}

impl Assemblies {
    /// Reads these files, and the assemblies that they use if those lie beside them.
    /// Those of .NET, XNA, MonoGame and FNA are not needed, and are skipped.
    pub fn load(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let (assemblies, errors) = Self::load_readable(files);
        errors.into_iter().next().map_or(Ok(assemblies), Err)
    }

    /// Like [`Assemblies::load`], but carries on past files that cannot be read, with an error for each.
    pub fn load_readable(files: impl IntoIterator<Item = impl AsRef<Path>>) -> (Self, Vec<Error>) {
        let compiled_for = RuntimeDescription::of(Runtime::MonoGame, None);
        let mut this = Self { loaded: Vec::new(), unreadable: Vec::new(), hand_written: Vec::new(), compiled_for };
        let errors = files.into_iter().filter_map(|file| this.add(file.as_ref()).err()).collect();
        let mut next = 0;
        while let Some(user) = this.loaded.get(next) {
            let folder = user.path.parent().map(Path::to_owned).unwrap_or_default();
            for name in user.references.clone() {
                if let Some(file) = this.is_wanted(&name).then(|| file_beside(&folder, &name)).flatten()
                    && let Err(error) = this.add(&file)
                {
                    this.unreadable.push((name, error));
                }
            }
            next += 1;
        }
        this.hand_written = this.find_hand_written();
        let mut used = this.loaded.iter().flat_map(|assembly| &assembly.references);
        if let Some(runtime) = used.find_map(|name| library::runtime_of_assembly(name)) {
            this.compiled_for = RuntimeDescription::of(runtime, None);
        }
        (this, errors)
    }

    /// The version of the assembly in `file`, such as `3.8.0.1641`.
    pub fn version_of(file: &Path) -> Option<String> {
        let full_name = Assembly::open(file).ok()?.full_name;
        full_name.split(", ").find_map(|part| part.strip_prefix("Version=")).map(str::to_owned)
    }

    /// The files that were read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.loaded.iter().map(|assembly| assembly.path.as_path())
    }

    fn add(&mut self, file: &Path) -> Result<()> {
        let assembly = Assembly::open(file)?;
        if self.is_wanted(&assembly.name) {
            self.loaded.push(assembly);
        }
        Ok(())
    }

    fn is_wanted(&self, name: &str) -> bool {
        !library::is_library_assembly(name) && self.position(name).is_none()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.loaded.iter().position(|assembly| assembly.name.eq_ignore_ascii_case(name))
    }

    /// The files on which the values of a type may depend: its own assembly and those that it uses.
    pub fn files_behind(&self, name: &TypeName) -> Vec<&Path> {
        let mut used: Vec<_> = self.home_of(name).into_iter().collect();
        let mut next = 0;
        while let Some(&user) = used.get(next) {
            for other in self.loaded[user].references.iter().filter_map(|name| self.position(name)) {
                if !used.contains(&other) {
                    used.push(other);
                }
            }
            next += 1;
        }
        used.into_iter().map(|index| self.loaded[index].path.as_path()).collect()
    }

    fn home_of(&self, name: &TypeName) -> Option<usize> {
        self.position(name.assembly.as_deref()?.split(',').next()?)
    }

    fn find_hand_written(&self) -> Vec<(Type, Type)> {
        let roles = [
            ("ContentTypeWriterAttribute", ".ContentTypeWriter`1"),
            ("ContentTypeSerializerAttribute", ".ContentTypeSerializer`1"),
        ];
        let mut found = Vec::new();
        for (index, assembly) in self.loaded.iter().enumerate() {
            for (attribute, base) in roles {
                let rows = assembly.types_marked(attribute);
                for (path, row) in assembly.types().filter(|(_, row)| rows.contains(row)) {
                    let class = Type::named(path.clone(), Origin::Game(ClassId { assembly: index, row }), false);
                    let root = self.lineage(&class).unwrap_or_default().pop();
                    let root = root.filter(|root| root.library_path().ends_with(base));
                    found.extend(root.and_then(|root| root.arguments().first().cloned()).zip(Some(class)));
                }
            }
        }
        found
    }

    /// The class whose code writes `ty`, if it has one.
    pub(crate) fn hand_written(&self, ty: &Type) -> Option<&Type> {
        let is_open = |target: &Type| matches!(target.arguments().first(), Some(Type::ClassParameter(_)));
        let fits =
            |target: &Type| target == ty || is_open(target) && target.with_arguments(ty.arguments().to_vec()) == *ty;
        self.hand_written.iter().find(|(target, _)| fits(target)).map(|(_, class)| class)
    }

    pub(crate) fn reader(&self, assembly: usize) -> Reader<'_> {
        Reader::new(&self.loaded, assembly)
    }

    /// The definition of one of the game's types, and nothing for any other.
    pub(crate) fn class(&self, ty: &Type) -> Result<Option<&Class>> {
        ty.class_id().map(|id| self.reader(id.assembly).class(id.row)).transpose()
    }

    /// The type, then its base class, and so on, up to the first that is not the game's.
    pub(crate) fn lineage(&self, ty: &Type) -> Result<Vec<Type>> {
        let mut lineage = vec![ty.clone()];
        while let Some(last) = lineage.last()
            && let Some(base) = self.class(last)?.and_then(|class| class.base.as_ref())
        {
            let base = base.substitute(last.generics());
            if lineage.len() == MAX_NESTING || base.is_too_large() {
                return Err(Error::new(format!("the base classes of `{ty}` never end")));
            }
            lineage.push(base);
        }
        Ok(lineage)
    }

    pub(crate) fn is_value_type(&self, ty: &Type) -> Result<bool> {
        Ok(match (self.class(ty)?, ty) {
            (Some(class), _) => matches!(class.category, Category::Struct | Category::Enum),
            (_, Type::Named(named)) => named.is_marked_struct,
            _ => false,
        })
    }

    /// Why a type that should be in `assembly` cannot be found.
    pub(crate) fn why_missing(&self, assembly: &str) -> String {
        match (self.position(assembly), self.unreadable.iter().find(|(name, _)| name == assembly)) {
            (Some(index), _) => {
                format!("`{}` does not have it; build the C# projects again", self.loaded[index].path.display())
            }
            (_, Some((_, error))) => error.to_string(),
            _ => format!(
                "it is in the assembly `{assembly}`, which was not found; reference {assembly}.dll, or put it \
                 beside the assembly that uses it"
            ),
        }
    }

    /// The name that a schema knows `ty` by.
    pub(crate) fn name_of(&self, ty: &Type) -> TypeName {
        let named = match ty {
            Type::Named(named) => named,
            Type::Array(item, rank) => return self.name_of(item).array(*rank),
            _ => return TypeName::new(ty.to_string(), None),
        };
        let assembly = match &named.origin {
            Origin::Game(id) => &self.loaded[id.assembly].full_name,
            Origin::Library if named.path.starts_with("System.") => CORE_LIBRARY,
            Origin::Library => FRAMEWORK,
            Origin::Missing(assembly) => assembly,
        };
        let arguments = named.arguments.iter().map(|argument| self.name_of(argument)).collect();
        TypeName::new(&*named.path, Some(assembly)).with_arguments(arguments)
    }

    /// The type that a schema knows by `name`.
    pub(crate) fn type_named(&self, name: &TypeName) -> Type {
        let defined = |assembly: usize| Some(ClassId { assembly, row: self.loaded[assembly].row_of(&name.path)? });
        let plain = match self.home_of(name).and_then(defined) {
            Some(id) => Type::named(name.path.as_str(), Origin::Game(id), false),
            None => Type::library(&name.path),
        };
        let element = plain.with_arguments(name.arguments.iter().map(|argument| self.type_named(argument)).collect());
        name.array_ranks.iter().fold(element, |item, &rank| item.array(rank))
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = (&str, ClassId)> {
        self.loaded
            .iter()
            .enumerate()
            .flat_map(|(assembly, loaded)| loaded.types().map(move |(path, row)| (&**path, ClassId { assembly, row })))
    }

    /// The type that a file means by `name`: by its full path, or else by its last part.
    fn search(&self, name: &TypeName) -> Option<Type> {
        let count = name.arguments.len();
        let exact = |assembly: usize| Some(ClassId { assembly, row: self.loaded[assembly].row_of(&name.path)? });
        let plain = name.plain_path();
        let last_part = plain.rsplit(['.', '+']).next().unwrap_or_default();
        let loose = |&(path, _): &(&str, ClassId)| {
            path.contains(last_part)
                && arity(path) == count
                && TypeName::new(path, None)
                    .plain_path()
                    .strip_suffix(&plain)
                    .is_some_and(|start| start.is_empty() || !plain.contains('.') && start.ends_with(['.', '+']))
        };
        let (path, id) = match self.home_of(name).into_iter().chain(0..self.loaded.len()).find_map(exact) {
            Some(id) if arity(&name.path) == count => (name.path.as_str(), id),
            _ => self.types().find(loose)?,
        };
        Some(Type::named(path, Origin::Game(id), false))
    }
}

/// How many generic arguments a type takes, with those of the types around it.
pub(crate) fn arity(path: &str) -> usize {
    path.split('+').filter_map(|part| part.split_once('`')?.1.parse::<u8>().ok()).map(usize::from).sum()
}

/// The file of the assembly `name`, in any letter case.
fn file_beside(folder: &Path, name: &str) -> Option<PathBuf> {
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let files = std::fs::read_dir(listed).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let wanted = [format!("{name}.dll"), format!("{name}.exe")];
    let file = files.filter(|file| wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(file))).min()?;
    Some(folder.join(file))
}

impl TypeSource for Assemblies {
    fn find(&self, schema: &Schema, name: &TypeName, arguments: &[TypeRef]) -> Result<Option<TypeRef>> {
        let Some(ty) = self.search(name).or_else(|| Describer::library_type(name)) else { return Ok(None) };
        let arguments = arguments.iter().map(|&argument| self.type_named(schema.name(argument))).collect();
        Ok(Some(Describer::new(self, schema).describe(&ty.with_arguments(arguments))))
    }

    fn names(&self) -> Vec<String> {
        let written_by_hand = self.types().filter(|(path, _)| !path.contains('<'));
        written_by_hand.map(|(path, _)| TypeName::new(path, None).plain_path()).collect()
    }
}

impl fmt::Debug for Assemblies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.loaded.iter().map(|assembly| &assembly.path)).finish()
    }
}
