//! Types as C# spells them.

use contentkiln::schema::{Primitive, TypeName};

use super::identifier;

/// A type in generated code, which must be `using System.Collections.Generic`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Type {
    /// Such as `List<global::Game.Dog>`.
    pub(crate) code: String,
    /// Such as `ListOfDog`, for the names of methods.
    pub(crate) label: String,
}

impl Type {
    /// The type that .NET calls `name`.
    pub(crate) fn named(name: &TypeName) -> Self {
        Self::instance(&name.path, name.arguments.iter().map(Self::named).collect()).in_arrays(&name.array_ranks)
    }

    /// Like [`Self::named`], with no short forms. In the game's own namespace, `List` may be another type.
    pub(crate) fn qualified(name: &TypeName) -> Self {
        let arguments: Vec<_> = name.arguments.iter().map(Self::qualified).collect();
        let code = qualified(&name.path, &arguments);
        Self { code, ..Self::instance(&name.path, arguments) }.in_arrays(&name.array_ranks)
    }

    /// The type at a .NET `path`, with its generic `arguments` and those of the types around it.
    pub(crate) fn instance(path: &str, arguments: Vec<Self>) -> Self {
        let keyword = Primitive::ALL.iter().find(|it| it.type_name().path == path).and_then(|it| it.keyword());
        let code = match (path, &arguments[..]) {
            _ if let Some(keyword) = keyword => keyword.to_owned(),
            ("System.Object", _) => "object".to_owned(),
            ("System.Nullable`1", [inner]) => format!("{inner}?"),
            ("System.Collections.Generic.List`1", [item]) => format!("List<{item}>"),
            ("System.Collections.Generic.Dictionary`2", [key, value]) => format!("Dictionary<{key}, {value}>"),
            _ => qualified(path, &arguments),
        };
        let own = path.rsplit(['.', '+']).next().and_then(|last| last.split('`').next()).unwrap_or_default();
        Self { code, label: label(own, &arguments) }
    }

    pub(crate) fn object() -> Self {
        Self::instance("System.Object", Vec::new())
    }

    pub(crate) fn array(&self, rank: u8) -> Self {
        let commas = ",".repeat(usize::from(rank).saturating_sub(1));
        Self { code: self.array_with(&commas), label: format!("ArrayOf{}", self.label) }
    }

    /// Arrays of arrays of these. The innermost rank is the first.
    pub(crate) fn in_arrays(self, ranks: &[u8]) -> Self {
        ranks.iter().fold(self, |item, &rank| item.array(rank))
    }

    /// An array of these, with `size` in its brackets. C# writes the outermost brackets first.
    pub(crate) fn array_with(&self, size: &str) -> String {
        let (element, inner) = self.code.split_at(self.code.trim_end_matches(['[', ',', ']']).len());
        format!("{element}[{size}]{inner}")
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.code)
    }
}

/// `PairOfInt32AndString` for `Pair` and those arguments.
pub(crate) fn label(own: &str, arguments: &[Type]) -> String {
    let labels: Vec<_> = arguments.iter().map(|argument| argument.label.as_str()).collect();
    if labels.is_empty() { own.to_owned() } else { format!("{own}Of{}", labels.join("And")) }
}

fn qualified(path: &str, arguments: &[Type]) -> String {
    let mut arguments = arguments.iter().map(|argument| argument.code.as_str());
    let part = |part: &str| match part.split_once('`') {
        Some((name, count)) => {
            let own: Vec<_> = arguments.by_ref().take(count.parse().unwrap_or(0)).collect();
            format!("{}<{}>", identifier(name), own.join(", "))
        }
        None => identifier(part),
    };
    format!("global::{}", path.split(['.', '+']).map(part).collect::<Vec<_>>().join("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_dotnet_become_those_of_csharp() {
        let code = |name| Type::named(&TypeName::parse(name).unwrap()).code;
        assert_eq!(code("System.Int32[][,]"), "int[,][]");
        assert_eq!(code("System.Nullable`1[[System.Single]][]"), "float?[]");
        assert_eq!(
            code("a.event.Outer`1+In+Most`1[[System.Object],[B[]]]"),
            "global::a.@event.Outer<object>.In.Most<global::B[]>"
        );
    }
}
