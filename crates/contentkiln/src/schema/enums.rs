//! The enums of XNA and .NET, so that data can hold them with neither at hand.

use std::sync::LazyLock;

use super::{CORE_LIBRARY, Enum, FRAMEWORK, Kind, Primitive, Schema, TypeDef, TypeName, TypeRef};

struct Listed {
    path: &'static str,
    marks: Vec<&'static str>,
    members: &'static str,
}

static LISTED: LazyLock<Vec<Listed>> = LazyLock::new(|| {
    let parse = |block: &'static str| {
        let (head, members) = block.split_once('\n')?;
        let mut words = head.split(' ');
        Some(Listed { path: words.next()?, marks: words.collect(), members })
    };
    include_str!("enums.txt").split("\n\n").skip(1).filter_map(parse).collect()
});

pub(super) fn paths() -> impl Iterator<Item = &'static str> {
    LISTED.iter().map(|listed| listed.path)
}

impl Listed {
    fn assembly(&self) -> &str {
        let usual = if self.path.starts_with("System.") { CORE_LIBRARY } else { FRAMEWORK };
        self.marks.iter().copied().find(|&mark| mark != "flags").unwrap_or(usual)
    }

    fn describe(&self) -> Enum {
        let mut number = -1;
        let variants = self.members.split_whitespace().map(|member| {
            let (name, stated) = member.split_once('=').unwrap_or((member, ""));
            number = stated.parse().unwrap_or(number + 1);
            (name.to_owned(), number)
        });
        Enum { is_flags: self.marks.contains(&"flags"), ..Enum::new(Primitive::Int32, variants.collect()) }
    }
}

impl Schema {
    /// The first of these enums whose path is wanted.
    pub(super) fn library_enum(&self, is_wanted: impl Fn(&str) -> bool) -> Option<TypeRef> {
        let listed = LISTED.iter().find(|listed| is_wanted(listed.path))?;
        let name = TypeName::new(listed.path, Some(listed.assembly()));
        Some(self.define(name, || TypeDef::new(Kind::Enum(listed.describe()))))
    }
}
