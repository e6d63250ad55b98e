//! A type as the game's loader sees it, for code that is to read it with no reflection.
//!
//! A schema has the types that sources name, with their names in XML. These are the types that built files name,
//! which may hold textures and the like, with their names and their accessibility in C#.

use contentkiln::schema::{Kind, Primitive, Schema, TypeName};
use contentkiln::xnb::RuntimeDescription;
use contentkiln::{Error, Result};

use crate::Assemblies;
use crate::assemblies::arity;
use crate::describe::Describer;
use crate::library::{self, COLLECTION, DICTIONARY, HASH_SET, LIST, OBJECT, XNA};
use crate::members::{self, Chosen};
use crate::metadata::{Category, Class, Reader};
use crate::types::{Origin, Type};

/// A type that C# in any assembly can name.
#[non_exhaustive]
pub struct Mention {
    /// Its name.
    pub name: TypeName,
    /// Whether it is a struct or an enum.
    pub is_value_type: bool,
}

/// What the reflective reader does for a class, struct or interface.
#[non_exhaustive]
pub struct Declaration {
    /// How a value is made.
    pub creation: Creation,
    /// The class whose data comes first.
    pub base: Option<TypeName>,
    /// Its own members, in the file's order.
    pub members: Vec<Stored>,
}

/// How a value is made before its members are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Creation {
    /// By `new`.
    Constructor,
    /// By a constructor that other assemblies cannot call.
    HiddenConstructor,
    /// It is a struct with no constructor.
    Zero,
    /// It is abstract or needs arguments, so only existing values are read into.
    Impossible,
}

/// A member that files hold.
#[non_exhaustive]
pub struct Stored {
    /// Its name in C#.
    pub name: String,
    /// Its declared type.
    pub ty: Mention,
    /// Whether it is a shared resource.
    pub is_shared: bool,
    /// How it gets its value.
    pub access: Access,
    /// Whether other assemblies can write that with its name.
    pub is_exposed: bool,
}

/// How a member gets its value.
#[derive(Clone, PartialEq, Eq)]
pub enum Access {
    /// It is a field.
    Field,
    /// Through the setter of this name.
    Setter(String),
    /// It has no setter, so the data is read into what the getter of this name returns.
    Getter(String),
}

impl Assemblies {
    /// The type that a built file calls `name`, or why generated code cannot name it.
    pub fn mention(&self, name: &TypeName) -> Result<Mention> {
        self.exposed(&self.built_type(name)?)
    }

    /// Why code in other assemblies cannot name `name`, if a type that is defined here is the cause.
    pub fn why_hidden(&self, name: &TypeName) -> Option<String> {
        let plain = TypeName::new(&name.path, name.assembly.as_deref());
        let own = self.type_named(&plain).class_id().and_then(|id| self.reader(id.assembly).why_hidden(id.row).ok()?);
        match own {
            Some(reason) => Some(format!("`{plain}` {reason}")),
            None => name.arguments.iter().find_map(|argument| self.why_hidden(argument)),
        }
    }

    /// The integer that the enum `name` is stored as.
    pub fn underlying_type(&self, name: &TypeName) -> Result<Primitive> {
        let schema = Schema::default();
        let ty = Describer::new(self, &schema).describe(&self.built_type(name)?);
        match schema.kind(ty) {
            Kind::Enum(named) => Ok(named.underlying),
            _ => Err(Error::new(format!("`{name}` is not an enum of integers"))),
        }
    }

    /// What the reflective reader of `runtime` does for `name`. It reads an unmarked property with no setter only
    /// if the file has a reader that can fill its value, which `is_filled` says for the property's type.
    pub fn declaration(
        &self,
        name: &TypeName,
        runtime: &RuntimeDescription,
        is_filled: &dyn Fn(&TypeName) -> Result<bool>,
    ) -> Result<Declaration> {
        let ty = self.built_type(name)?;
        let (Some(id), Some(class)) = (ty.class_id(), self.class(&ty)?) else { return self.library_declaration(&ty) };
        let reader = self.reader(id.assembly);
        if reader.is_reference_only() {
            return Err(Error::new("its assembly is a reference assembly, which has no private members"));
        }
        let mut members = Vec::new();
        let chosen = self.chosen_members(&ty, class, runtime)?;
        for chosen in chosen.iter().filter(|chosen| chosen.in_xnb && class.category != Category::Interface) {
            let is_marked =
                |name: &str| class.properties.iter().any(|it| it.name == name && it.attributes.serializer.is_some());
            let has_no_setter = matches!(chosen.access, members::Access::Property { setter: None, .. });
            if !has_no_setter || is_marked(&chosen.name) || is_filled(&self.name_of(&chosen.ty))? {
                members.push(self.stored(chosen, class, reader)?);
            }
        }
        let base = class.base.as_ref().map(|base| self.exposed(&base.substitute(ty.generics()))).transpose()?;
        Ok(Declaration { creation: creation(class, reader)?, base: base.map(|base| base.name), members })
    }

    /// Whether other assemblies can make a `name` with `new`.
    pub fn can_construct(&self, name: &TypeName) -> Result<bool> {
        let ty = self.built_type(name)?;
        let (Some(id), Some(class)) = (ty.class_id(), self.class(&ty)?) else { return Ok(false) };
        self.exposed(&ty)?;
        Ok(creation(class, self.reader(id.assembly))? == Creation::Constructor)
    }

    fn stored(&self, chosen: &Chosen, class: &Class, reader: Reader) -> Result<Stored> {
        let name = &chosen.name;
        let is_encouraged = !class.properties.iter().any(|it| it.name == *name && it.attributes.is_discouraged);
        let (access, is_exposed) = match chosen.access {
            members::Access::Property { setter: Some(setter), .. } => {
                let setter = &class.methods[setter];
                (Access::Setter(setter.name.clone()), is_encouraged && reader.is_callable(setter)?)
            }
            members::Access::Property { getter: Some(getter), .. } => {
                let getter = &class.methods[getter];
                (Access::Getter(getter.name.clone()), is_encouraged && reader.is_callable(getter)?)
            }
            _ => {
                let field = class.fields.iter().find(|field| field.name == *name);
                (
                    Access::Field,
                    field.is_some_and(|it| it.is_public && !it.is_read_only && !it.attributes.is_discouraged),
                )
            }
        };
        let ty = self.exposed(&chosen.ty).map_err(|cause| Error::new(format!("in `{name}`, {}", cause.message())))?;
        Ok(Stored { name: name.clone(), ty, is_shared: chosen.format.is_shared, access, is_exposed })
    }

    fn library_declaration(&self, ty: &Type) -> Result<Declaration> {
        let creation = match ty.library_path() {
            OBJECT | COLLECTION | HASH_SET => Creation::Constructor,
            path if library::is_interface(path) => Creation::Impossible,
            path if library::is_reflected_struct(path) => Creation::Zero,
            _ => return Err(unknown(&self.name_of(ty))),
        };
        let field = |(name, ty): (&str, Type)| {
            let ty = self.exposed(&ty)?;
            Ok(Stored { name: name.to_owned(), ty, is_shared: false, access: Access::Field, is_exposed: true })
        };
        Ok(Declaration {
            creation,
            base: None,
            members: library::fields(ty).into_iter().map(field).collect::<Result<_>>()?,
        })
    }

    /// Unlike a source, a built file says in which assembly each type is.
    fn built_type(&self, name: &TypeName) -> Result<Type> {
        let plain = TypeName::new(&name.path, name.assembly.as_deref());
        let assembly = name.assembly.as_deref().and_then(|full| full.split(',').next());
        let element = match (self.type_named(&plain), assembly) {
            (ty, _) if ty.class_id().is_some() => ty,
            (_, Some(assembly)) if !library::is_library_assembly(assembly) => return Err(missing(&plain, assembly)),
            (_, None) if !name.path.starts_with("System.") && !name.path.starts_with(XNA) => {
                return Err(Error::new(format!("the file does not say which assembly has `{plain}`")));
            }
            _ => {
                let is_value_type = is_library_value_type(&plain).ok_or_else(|| unknown(&plain))?;
                Type::named(name.path.as_str(), Origin::Library, is_value_type)
            }
        };
        if name.arguments.len() != arity(&name.path) {
            return Err(Error::new(format!("`{name}` has the wrong number of generic arguments")));
        }
        let arguments = name.arguments.iter().map(|argument| self.built_type(argument)).collect::<Result<_>>()?;
        Ok(name.array_ranks.iter().fold(element.with_arguments(arguments), |item, &rank| item.array(rank)))
    }

    fn exposed(&self, ty: &Type) -> Result<Mention> {
        self.check_exposed(ty)?;
        Ok(Mention { name: self.name_of(ty), is_value_type: self.is_value_type(ty)? })
    }

    fn check_exposed(&self, ty: &Type) -> Result<()> {
        let reason = match ty {
            _ if ty.is_too_large() => Some("has generic arguments that nest too deep"),
            Type::Array(item, _) => return self.check_exposed(item),
            Type::Named(named) => match &named.origin {
                Origin::Game(_) if ty.is_compiler_generated() => Some("has no name in C#"),
                Origin::Game(id) => self.reader(id.assembly).why_hidden(id.row)?,
                Origin::Missing(assembly) => return Err(missing(&self.name_of(ty), assembly)),
                Origin::Library if named.path.contains(".Content.Pipeline.") => Some("belongs to the pipeline"),
                Origin::Library => (&*named.path == "System.IntPtr").then_some("is a pointer"),
            },
            _ => Some("is a reference"),
        };
        match reason {
            Some(reason) => Err(Error::new(format!("`{ty}` {reason}"))),
            None => ty.arguments().iter().try_for_each(|argument| self.check_exposed(argument)),
        }
    }
}

fn creation(class: &Class, reader: Reader) -> Result<Creation> {
    let constructor = class.methods.iter().find(|it| it.name == ".ctor" && it.signature.parameters.is_empty());
    Ok(match constructor {
        None if class.category == Category::Struct => Creation::Zero,
        Some(constructor) if !class.is_abstract && reader.is_callable(constructor)? => Creation::Constructor,
        Some(_) if !class.is_abstract => Creation::HiddenConstructor,
        _ => Creation::Impossible,
    })
}

/// A name alone does not say whether a type is a struct, so it has to be known.
fn is_library_value_type(name: &TypeName) -> Option<bool> {
    let path = name.path.as_str();
    if library::is_struct(path) {
        return Some(true);
    }
    let is_class = [LIST, DICTIONARY, COLLECTION, HASH_SET].contains(&path) || path.ends_with(".Graphics.Texture");
    if is_class || library::is_interface(path) {
        return Some(false);
    }
    let schema = Schema::default();
    Some(schema.get(schema.resolve(name).ok()?).is_value_type)
}

fn unknown(name: &TypeName) -> Error {
    Error::new(format!("`{name}` is not one of the .NET and XNA types that are known here"))
}

fn missing(name: &TypeName, assembly: &str) -> Error {
    Error::new(format!("no referenced assembly has `{name}`, which should be in `{assembly}`"))
}
