//! The enums of XNA and .NET, so that data can hold them with neither at hand.

use std::sync::LazyLock;

use super::{CORE_LIBRARY, Enum, FRAMEWORK, Kind, Primitive, Schema, TypeDef, TypeName, TypeRef, XNA};
use crate::xnb::RuntimeDescription;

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

    /// The members, if `runtime` has its own.
    fn members_in(&self, runtime: &RuntimeDescription) -> Option<&'static str> {
        let own = self.path.strip_prefix(XNA)?;
        runtime.enums.iter().find(|(path, _)| *path == own).map(|&(_, members)| members)
    }

    fn describe(&self, runtime: &RuntimeDescription) -> Enum {
        let mut number = -1;
        let variants = self.members_in(runtime).unwrap_or(self.members).split_whitespace().map(|member| {
            let (name, stated) = member.split_once('=').unwrap_or((member, ""));
            number = stated.parse().unwrap_or(number + 1);
            (name.to_owned(), number)
        });
        Enum { is_flags: self.marks.contains(&"flags"), ..Enum::new(Primitive::Int32, variants.collect()) }
    }
}

impl RuntimeDescription {
    /// The number that `other` has for this runtime's `number` of the enum at `path`. What has no name
    /// in both stays as it is.
    pub fn renumber_enum(&self, path: &str, number: i64, other: &Self) -> i64 {
        if self.runtime == other.runtime {
            return number;
        }
        let differs = |listed: &&Listed| listed.path == path && listed.members_in(self) != listed.members_in(other);
        let Some(listed) = LISTED.iter().find(differs) else { return number };
        let (ours, theirs) = (listed.describe(self), listed.describe(other));
        let renumber = |number: i64| {
            let own = ours.variants.iter().find(|(_, own)| *own == number);
            let same = own.and_then(|(name, _)| theirs.variants.iter().find(|(other, _)| other == name));
            same.map_or(number, |&(_, number)| number)
        };
        if !ours.is_flags {
            return renumber(number);
        }
        (0..i64::BITS).fold(0, |all, bit| all | renumber(number & 1 << bit))
    }
}

impl Schema {
    /// The first of these enums whose path is wanted.
    pub(super) fn library_enum(&self, is_wanted: impl Fn(&str) -> bool) -> Option<TypeRef> {
        let listed = LISTED.iter().find(|listed| is_wanted(listed.path))?;
        let name = TypeName::new(listed.path, Some(listed.assembly()));
        Some(self.define(name, || TypeDef::new(Kind::Enum(listed.describe(self.runtime())))))
    }
}
