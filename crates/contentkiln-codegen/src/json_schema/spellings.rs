//! What a source may call a type.

use contentkiln::schema::{Primitive, Schema, TypeName, TypeRef};

/// The usual names of `ty`, its whole one first. There may be repeats.
pub(super) fn spellings(schema: &Schema, ty: TypeRef) -> Vec<String> {
    let (name, definition) = (schema.name(ty), schema.get(ty));
    let mut names = vec![name.to_string()];
    let earlier = definition.aliases.iter().chain(&definition.runtime_name).filter_map(|it| TypeName::parse(it).ok());
    for path in [name.clone()].into_iter().chain(earlier).map(|name| name.plain_path()) {
        let starts = [0].into_iter().chain(path.match_indices(['.', '+']).map(|(offset, _)| offset + 1));
        for path in starts.map(|start| &path[start..]).chain(keyword(&path)) {
            names.extend([false, true].map(|is_short| with_path(name, path, is_short).to_string()));
            // A place implies its subclasses' arguments.
            if name.array_ranks.is_empty() && !path.contains('.') {
                names.push(path.to_owned());
            }
        }
    }
    names
}

fn keyword(path: &str) -> Option<&'static str> {
    Primitive::ALL.iter().find(|primitive| primitive.type_name().path == path)?.keyword()
}

/// `name` under another path. Its arguments have C#'s keywords, and if `is_short` no namespaces.
fn with_path(name: &TypeName, path: &str, is_short: bool) -> TypeName {
    let argument = |argument: &TypeName| {
        let whole = argument.plain_path();
        let path = whole.rsplit('.').next().filter(|_| is_short).unwrap_or(&whole);
        with_path(argument, keyword(&whole).unwrap_or(path), is_short)
    };
    let mut other = TypeName::new(path, None).with_arguments(name.arguments.iter().map(argument).collect());
    other.array_ranks.clone_from(&name.array_ranks);
    other
}
