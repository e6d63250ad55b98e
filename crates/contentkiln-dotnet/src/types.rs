//! Types as signatures spell them, with references between assemblies already followed.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::library;

/// A class, struct, enum or interface that a loaded assembly defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ClassId {
    pub(crate) assembly: usize,
    pub(crate) row: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Game(ClassId),
    /// .NET or XNA, of which we know what `library` lists.
    Library,
    /// An assembly of this name that is not at hand, or that lacks the type.
    Missing(Arc<str>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Named(Arc<Named>),
    Array(Arc<Type>, u8),
    Reference(Arc<Type>),
    ClassParameter(usize),
    MethodParameter(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub(crate) path: Arc<str>,
    pub(crate) origin: Origin,
    pub(crate) arguments: Vec<Type>,
    /// Whether the signature called it a value type, which is all we learn of a foreign one.
    /// Not every mention says, so it is no part of the type's identity.
    pub(crate) is_marked_struct: bool,
    /// How many names its full spelling has.
    size: usize,
}

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.origin == other.origin && self.path == other.path && self.arguments == other.arguments
    }
}

impl Eq for Named {}

impl Hash for Named {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.origin {
            Origin::Game(id) => id.hash(state),
            _ => self.path.hash(state),
        }
        self.arguments.hash(state);
    }
}

/// What generic parameters stand for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Generics<'a> {
    pub(crate) class: &'a [Type],
    pub(crate) method: &'a [Type],
}

impl Type {
    /// `class A<T> { A<List<T>> next; }` names ever larger types, so their size needs a limit.
    const MAX_SIZE: usize = 32;

    pub(crate) fn named(path: impl Into<Arc<str>>, origin: Origin, is_marked_struct: bool) -> Self {
        Self::Named(Arc::new(Named { path: path.into(), origin, arguments: Vec::new(), is_marked_struct, size: 1 }))
    }

    pub(crate) fn library(path: &str) -> Self {
        Self::named(path, Origin::Library, library::is_struct(path))
    }

    pub(crate) fn with_arguments(&self, arguments: Vec<Type>) -> Self {
        let Self::Named(named) = self else { return self.clone() };
        let size = arguments.iter().map(Self::size).fold(1, usize::saturating_add);
        let (path, origin) = (named.path.clone(), named.origin.clone());
        Self::Named(Arc::new(Named { path, origin, arguments, is_marked_struct: named.is_marked_struct, size }))
    }

    pub(crate) fn array(self, rank: u8) -> Self {
        Self::Array(Arc::new(self), rank)
    }

    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Named(named) => named.size,
            Self::Array(inner, _) | Self::Reference(inner) => inner.size().saturating_add(1),
            Self::ClassParameter(_) | Self::MethodParameter(_) => 1,
        }
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.size() > Self::MAX_SIZE
    }

    /// Whether the compiler made it up. C# cannot spell the names of those.
    pub(crate) fn is_compiler_generated(&self) -> bool {
        matches!(self, Self::Named(named) if named.path.contains('<'))
    }

    /// Whether it has a generic parameter in it.
    pub(crate) fn is_open(&self) -> bool {
        match self {
            Self::Named(named) => named.arguments.iter().any(Self::is_open),
            Self::Array(inner, _) | Self::Reference(inner) => inner.is_open(),
            Self::ClassParameter(_) | Self::MethodParameter(_) => true,
        }
    }

    /// Whether both are one type, but for their generic arguments.
    pub(crate) fn is_instance_of_same(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Named(one), Self::Named(other)) if one.origin == other.origin && one.path == other.path)
    }

    /// The name of its assembly, if that is not at hand.
    pub(crate) fn missing_assembly(&self) -> Option<&str> {
        match self {
            Self::Named(named) if let Origin::Missing(assembly) = &named.origin => Some(assembly),
            _ => None,
        }
    }

    pub(crate) fn is_string(&self) -> bool {
        self.library_path() == library::STRING
    }

    pub(crate) fn class_id(&self) -> Option<ClassId> {
        match self {
            Self::Named(named) if let Origin::Game(id) = named.origin => Some(id),
            _ => None,
        }
    }

    /// The path of a type of .NET or XNA, and nothing for any other.
    pub(crate) fn library_path(&self) -> &str {
        match self {
            Self::Named(named) if named.origin == Origin::Library => &named.path,
            _ => "",
        }
    }

    pub(crate) fn arguments(&self) -> &[Type] {
        match self {
            Self::Named(named) => &named.arguments,
            _ => &[],
        }
    }

    /// What the parameters stand for in this type's own members.
    pub(crate) fn generics(&self) -> Generics<'_> {
        Generics { class: self.arguments(), method: &[] }
    }

    pub(crate) fn substitute(&self, generics: Generics) -> Self {
        match self {
            Self::Named(named) if named.arguments.is_empty() => self.clone(),
            Self::Named(named) => {
                self.with_arguments(named.arguments.iter().map(|argument| argument.substitute(generics)).collect())
            }
            Self::Array(item, rank) => item.substitute(generics).array(*rank),
            Self::Reference(target) => Self::Reference(Arc::new(target.substitute(generics))),
            Self::ClassParameter(index) => generics.class.get(*index).unwrap_or(self).clone(),
            Self::MethodParameter(index) => generics.method.get(*index).unwrap_or(self).clone(),
        }
    }
}

/// The name alone, as a message shows it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(named) => f.write_str(named.path.split('`').next().unwrap_or_default()),
            Self::Array(item, rank) => write!(f, "{item}[{}]", ",".repeat(usize::from(*rank).saturating_sub(1))),
            Self::Reference(target) => write!(f, "ref {target}"),
            Self::ClassParameter(_) | Self::MethodParameter(_) => f.write_str("T"),
        }
    }
}

/// A method's parameters and result, with generic parameters left open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    pub(crate) has_this: bool,
    pub(crate) generic_count: usize,
    pub(crate) parameters: Vec<Type>,
    pub(crate) result: Option<Type>,
}

impl Signature {
    pub(crate) fn argument_count(&self) -> usize {
        usize::from(self.has_this) + self.parameters.len()
    }

    pub(crate) fn substitute(&self, generics: Generics) -> Self {
        let parameters = self.parameters.iter().map(|parameter| parameter.substitute(generics)).collect();
        Self { parameters, result: self.result.as_ref().map(|result| result.substitute(generics)), ..*self }
    }
}
