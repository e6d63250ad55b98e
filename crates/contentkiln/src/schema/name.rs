//! .NET type names as trees, parsed from XNB's spelling or from XML's.

use std::fmt;

use crate::{Error, Result, text};

/// The assembly of `int` and `List`. Its full name depends on the runtime that is written for.
pub(crate) const CORE_LIBRARY: &str = "System.Private.CoreLib";
/// The assembly of XNA's types. Its full name depends on the runtime that is written for.
pub(crate) const FRAMEWORK: &str = "MonoGame.Framework";
pub(crate) const LIST: &str = "System.Collections.Generic.List`1";

const MAX_NAME_NESTING: usize = 32;

/// The name of a .NET type.
///
/// ```
/// use contentkiln::schema::TypeName;
///
/// let name = TypeName::parse("Game.Pair`2[[System.Int32, mscorlib],[Game.Dog[], Game]], Game")?;
/// assert_eq!(name.to_string(), "Game.Pair[System.Int32,Game.Dog[]]");
/// assert!(name.matches(&TypeName::parse("Pair[System.Int32, Dog[]]")?));
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TypeName {
    /// The namespace and name, such as ``Game.Outer+Pair`2``. XML leaves the `` `2`` out.
    pub path: String,
    /// The generic arguments.
    pub arguments: Vec<TypeName>,
    /// The dimensions of each pair of array brackets, innermost first: `int[][,]` has 1 and 2.
    pub array_ranks: Vec<u8>,
    /// The assembly, with its version if that is known.
    pub assembly: Option<String>,
}

impl TypeName {
    /// The name of a type that is neither generic nor an array.
    pub fn new(path: impl Into<String>, assembly: Option<&str>) -> Self {
        let assembly = assembly.map(str::to_owned);
        Self { path: path.into(), arguments: Vec::new(), array_ranks: Vec::new(), assembly }
    }

    /// Adds generic arguments, and their count to the path if it has none.
    #[must_use]
    pub fn with_arguments(mut self, arguments: Vec<TypeName>) -> Self {
        if !arguments.is_empty() && !self.path.contains('`') {
            self.path += &format!("`{}", arguments.len());
        }
        Self { arguments, ..self }
    }

    /// The name of an array of this type.
    #[must_use]
    pub fn array(mut self, rank: u8) -> Self {
        self.array_ranks.push(rank);
        self
    }

    /// Reads a name in .NET's spelling or XML's.
    pub fn parse(text: &str) -> Result<Self> {
        let mut parser = Parser { rest: text };
        parser.qualified(0).filter(|_| parser.rest.is_empty()).ok_or_else(|| {
            Error::new(format!("`{}` is not a type name", text::clip(text)))
                .with_hint("write it like Game.Dog, Game.Dog[] or System.Collections.Generic.List[Game.Dog]")
        })
    }

    /// The path without counts of generic arguments.
    pub fn plain_path(&self) -> String {
        let parts = self.path.split('+').map(|part| part.split('`').next().unwrap_or(part));
        parts.collect::<Vec<_>>().join("+")
    }

    /// The namespace, which may be empty.
    pub fn namespace(&self) -> &str {
        self.path.rsplit_once('.').map_or("", |(namespace, _)| namespace)
    }

    /// Whether both may name one type. Assemblies do not count, a name with no namespace fits any
    /// namespace, and a list fits an array, since both are stored alike.
    pub fn matches(&self, other: &Self) -> bool {
        match (self.item(), other.item()) {
            (Some(ours), Some(theirs)) => ours.matches(&theirs),
            (None, None) => {
                self.array_ranks == other.array_ranks
                    && self.has_path_of(other)
                    && self.arguments.len() == other.arguments.len()
                    && self.arguments.iter().zip(&other.arguments).all(|(ours, theirs)| ours.matches(theirs))
            }
            _ => false,
        }
    }

    pub(crate) fn has_path_of(&self, other: &Self) -> bool {
        let shortens = |long: &str, short: &str| {
            !short.contains('.') && long.strip_suffix(short).is_some_and(|rest| rest.ends_with(['.', '+']))
        };
        let (ours, theirs) = (self.plain_path(), other.plain_path());
        ours == theirs || shortens(&ours, &theirs) || shortens(&theirs, &ours)
    }

    /// The item type of a list or of an array with one dimension.
    pub(crate) fn item(&self) -> Option<Self> {
        match (self.array_ranks.split_last(), &self.arguments[..]) {
            (Some((1, inner)), _) => Some(Self { array_ranks: inner.to_vec(), ..self.clone() }),
            (None, [item]) if self.path == LIST => Some(item.clone()),
            _ => None,
        }
    }

    pub(crate) fn array_brackets(&self) -> String {
        self.array_ranks.iter().map(|&rank| format!("[{}]", ",".repeat(usize::from(rank).max(1) - 1))).collect()
    }
}

/// XML's spelling, with no assemblies.
impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.plain_path())?;
        if !self.arguments.is_empty() {
            write!(f, "[{}]", self.arguments.iter().map(Self::to_string).collect::<Vec<_>>().join(","))?;
        }
        f.write_str(&self.array_brackets())
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, stops: &[char]) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(stops).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken.trim()
    }

    fn qualified(&mut self, depth: usize) -> Option<TypeName> {
        let mut name = self.unqualified(depth)?;
        if self.eat(',') {
            name.assembly = Some(self.until(&[']']).to_owned());
        }
        Some(name)
    }

    fn unqualified(&mut self, depth: usize) -> Option<TypeName> {
        let path = self.until(&['[', ']', ',']);
        (!path.is_empty() && depth < MAX_NAME_NESTING).then_some(())?;
        let mut name = TypeName::new(path, None);
        while self.eat('[') {
            if self.rest.trim_start().starts_with([']', ',']) {
                let rank = self.until(&[']']).matches(',').count() + 1;
                (name.array_ranks.len() + depth < MAX_NAME_NESTING).then_some(())?;
                name.array_ranks.push(rank.try_into().ok()?);
            } else {
                (name.arguments.is_empty() && name.array_ranks.is_empty()).then_some(())?;
                name = name.with_arguments(self.arguments(depth + 1)?);
            }
            self.eat(']').then_some(())?;
        }
        Some(name)
    }

    fn arguments(&mut self, depth: usize) -> Option<Vec<TypeName>> {
        let mut arguments = Vec::new();
        loop {
            if self.eat('[') {
                arguments.push(self.qualified(depth)?);
                self.eat(']').then_some(())?;
            } else {
                arguments.push(self.unqualified(depth)?);
            }
            if !self.eat(',') {
                return Some(arguments);
            }
        }
    }
}
