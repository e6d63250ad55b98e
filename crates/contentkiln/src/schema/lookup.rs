//! Finding a type by the name that a file gives it.

use super::{Kind, Primitive, Schema, TypeName, TypeRef};
use crate::text::{clip, did_you_mean};
use crate::{Error, ErrorKind, Result};

/// Somewhere to look up types that are not Rust's, such as a game's assemblies.
pub trait TypeSource: Send + Sync {
    /// Describes the type called `name` into `schema`, or gives `None` if there is no such type.
    /// `name` is not an array, and its generic `arguments` are already resolved.
    fn find(&self, schema: &Schema, name: &TypeName, arguments: &[TypeRef]) -> Result<Option<TypeRef>>;

    /// The names that it knows, for suggestions.
    fn names(&self) -> Vec<String>;
}

impl Schema {
    /// Finds a type among the built-in ones, then the registry's, then those of its sources.
    pub fn resolve(&self, name: &TypeName) -> Result<TypeRef> {
        let arguments = name.arguments.iter().map(|argument| self.resolve(argument)).collect::<Result<Vec<_>>>()?;
        let element = TypeName { array_ranks: Vec::new(), ..name.clone() };
        let ty = self.find(&element, &arguments)?.ok_or_else(|| self.unknown(&element))?;
        Ok(name.array_ranks.iter().fold(ty, |item, &rank| self.array(item, rank)))
    }

    fn find(&self, name: &TypeName, arguments: &[TypeRef]) -> Result<Option<TypeRef>> {
        let exact = |&ty: &TypeRef| self.name(ty).path == name.path;
        let builtin = match arguments {
            [] => self.keyword(&name.path).or_else(|| self.builtin_types().find(exact)),
            _ => self.builtin_generic(name, arguments),
        };
        if let Some(ty) = builtin
            .or_else(|| self.registered().find(|ty| exact(ty) && self.is_named(*ty, name)))
            .or_else(|| self.library_enum(|path| path == name.path))
        {
            return Ok(Some(ty));
        }
        for source in self.registry.sources() {
            if let Some(ty) = source.find(self, name, arguments)? {
                return Ok(Some(ty));
            }
        }
        // Looser matches come last, so that a game's own `Point` beats XNA's.
        let is_short_for = |full: &TypeName| name.namespace().is_empty() && full.matches(name);
        Ok(self
            .registered()
            .find(|&ty| self.is_named(ty, name))
            .or_else(|| self.builtin_types().find(|&ty| is_short_for(self.name(ty))))
            .or_else(|| self.library_enum(|path| is_short_for(&TypeName::new(path, None)))))
    }

    /// The type that a C# keyword stands for.
    fn keyword(&self, word: &str) -> Option<TypeRef> {
        let primitive = Primitive::ALL.iter().find(|primitive| primitive.keyword() == Some(word));
        primitive.map(|&primitive| self.primitive(primitive)).or_else(|| (word == "object").then(|| self.object()))
    }

    /// The registry's Rust types.
    pub(crate) fn registered(&self) -> impl Iterator<Item = TypeRef> {
        self.registry.describers().map(|describe| describe(self))
    }

    /// The types that may have a reader of their own.
    pub(crate) fn types_with_readers(&self) -> impl Iterator<Item = TypeRef> {
        self.registered().chain(self.builtin_types())
    }

    /// Whether a file that says `name` may mean `ty`, under its own name or an earlier one.
    pub fn is_named(&self, ty: TypeRef, name: &TypeName) -> bool {
        let definition = self.get(ty);
        let own = self.name(ty);
        let renamed = |path: &String| {
            TypeName::parse(path).is_ok_and(|other| other.with_arguments(own.arguments.clone()).matches(name))
        };
        match (&definition.kind, &name.arguments[..]) {
            _ if own == name => true,
            (Kind::Array(item) | Kind::List(item), _) => name.item().is_some_and(|name| self.is_named(*item, &name)),
            (Kind::Dictionary(key, value), [key_name, value_name]) if name.array_ranks.is_empty() => {
                own.has_path_of(name) && self.is_named(*key, key_name) && self.is_named(*value, value_name)
            }
            (Kind::Nullable(inner), [name_inside]) if own.has_path_of(name) => self.is_named(*inner, name_inside),
            (Kind::Shared(target), [name_inside]) if own.has_path_of(name) => self.is_named(*target, name_inside),
            (Kind::Choice(choice), _) => self.is_named(choice.declared, name),
            // A game sees the asset where the pipeline saw a reference to it.
            (Kind::External(target), _) => own.matches(name) || self.is_named(*target, name),
            _ => own.matches(name) || definition.aliases.iter().chain(&definition.runtime_name).any(renamed),
        }
    }

    /// The type that a text file means by `name` in a place of type `declared`. If Rust code will read
    /// the file, no other type can be found, so an unknown one is only the wrong one.
    pub(crate) fn type_named(&self, name: &TypeName, declared: TypeRef, is_exact: bool) -> Result<TypeRef> {
        let misfit = || Error::new(format!("expected `{}`, but the Type is `{name}`", self.name(declared)));
        let is_nullable = name.plain_path().ends_with("Nullable") && self.is_named(self.nullable(declared), name);
        match self.kind(declared) {
            Kind::Choice(_) => self.variant_named(declared, name),
            _ if is_nullable || self.is_named(declared, name) => Ok(declared),
            _ => match self.resolve(name).map(|ty| self.without_nullable(ty)) {
                Ok(ty) if self.is_assignable(ty, declared) => Ok(ty),
                // Where a game declares an asset, its file has a reference to one.
                Ok(ty) if matches!(self.kind(ty), Kind::External(_)) && self.is_named(ty, self.name(declared)) => {
                    Ok(ty)
                }
                Ok(_) => Err(misfit()),
                Err(unknown) if !is_exact || self.is_object(declared) => Err(unknown),
                Err(_) => Err(misfit().suggesting(&name.to_string(), [self.name(declared).to_string()])),
            },
        }
    }

    /// Replaces C#'s keywords in `name`.
    pub(crate) fn expand_keywords(&self, name: &mut TypeName) {
        if let Some(ty) = self.keyword(&name.path) {
            name.path.clone_from(&self.name(ty).path);
        }
        name.arguments.iter_mut().for_each(|argument| self.expand_keywords(argument));
    }

    /// The error for a value of type `found` where only `expected` can be read.
    #[cold]
    pub(crate) fn misfit(&self, expected: TypeRef, found: TypeRef) -> Error {
        let error = Error::new(format!("expected `{}`, found `{}`", self.name(expected), self.name(found)));
        self.listing_variants(error, expected)
    }

    /// The error for a value of an abstract type. `what` is how the format names a type.
    #[cold]
    pub(crate) fn needs_type(&self, ty: TypeRef, what: &str) -> Error {
        self.listing_variants(Error::new(format!("`{}` is abstract, so this needs {what}", self.name(ty))), ty)
    }

    /// The type of `choice` that a file means by `name`. A whole name beats a short or an earlier one.
    pub(crate) fn variant_named(&self, choice: TypeRef, name: &TypeName) -> Result<TypeRef> {
        let (variants, spelt) = (self.variants(choice), name.to_string());
        let exact = variants.iter().find(|&&ty| self.name(ty).to_string() == spelt);
        exact.or_else(|| variants.iter().find(|&&ty| self.is_named(ty, name))).copied().ok_or_else(|| {
            let error = Error::new(format!("expected `{}`, but the Type is `{}`", self.name(choice), clip(&spelt)));
            self.listing_variants(error, choice).suggesting(&spelt, self.variant_names(choice))
        })
    }

    /// The same for a save. A generic enum's arguments are part of each variant's name, but may have changed since.
    pub(crate) fn saved_variant_named(&self, choice: TypeRef, name: &TypeName) -> Result<TypeRef> {
        let arguments = &self.name(choice).arguments;
        self.variant_named(choice, name).or_else(|unknown| {
            if arguments.is_empty() || arguments.len() != name.arguments.len() {
                return Err(unknown);
            }
            self.variant_named(choice, &name.clone().with_arguments(arguments.clone())).map_err(|_| unknown)
        })
    }

    /// Adds the types that may stand in a place of type `ty`, if it is a choice.
    pub(crate) fn listing_variants(&self, error: Error, ty: TypeRef) -> Error {
        match self.kind(ty) {
            Kind::Choice(choice) if choice.variants.is_empty() => error.with_hint("no subclass is in the registry"),
            Kind::Choice(_) => error.with_hint(format!("use one of {}", self.variant_names(ty).join(", "))),
            _ => error,
        }
    }

    fn variant_names(&self, choice: TypeRef) -> Vec<String> {
        self.variants(choice).iter().map(|&ty| self.name(ty).to_string()).collect()
    }

    fn unknown(&self, name: &TypeName) -> Error {
        let ours = self.types_with_readers().map(|ty| self.name(ty).plain_path());
        let ours = ours.chain(super::enums::paths().map(str::to_owned));
        let known: Vec<_> = ours.chain(self.registry.sources().flat_map(|source| source.names())).collect();
        let last_part = |path: &str| path.rsplit(['.', '+']).next().unwrap_or(path).to_lowercase();
        let path = name.plain_path();
        let error = Error::new(format!("unknown type `{}`", clip(&path))).with_kind(ErrorKind::UnknownType);
        // A long namespace in common would make any two names look alike, so it does not count.
        let near = known.iter().filter(|known| did_you_mean(&last_part(&path), [last_part(known)]).is_some());
        match near.min_by_key(|known| strsim::osa_distance(&path, known)) {
            Some(nearest) => error.with_hint(format!("did you mean `{nearest}`?")),
            None => error,
        }
    }
}
