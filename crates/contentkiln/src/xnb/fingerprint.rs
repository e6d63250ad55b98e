//! Telling that a Rust type has changed since a file was built.
//!
//! XNB has nothing but the order of the members, so a changed type would load as garbage. But each reader in the table
//! has a version. For a type that has none and that C# cannot load, since it names no assembly, that is a checksum of
//! its members' names and forms. A file with any other version there is taken on trust.

use std::collections::HashSet;

use super::{Reader, names};
use crate::schema::{Framing, Kind, Part, Schema, TypeName, TypeRef};
use crate::{Error, Result};

/// The bits that tell a fingerprint from a version that somebody chose.
const MARK: u32 = 0xC000_0000;
/// Each alias doubles the fingerprints that a type may once have had.
const MAX_CANDIDATES: usize = 4096;

/// The version that the table has for `ty`.
pub(super) fn version(schema: &Schema, ty: TypeRef) -> i32 {
    if !has_fingerprint(schema, ty) {
        return schema.get(ty).version;
    }
    let lines = lines(schema, ty, schema.name(ty));
    marked(lines.iter().fold(0, |sum, spellings| extend(sum, &spellings[0])))
}

/// Whether a table that has `version` for the reader called `reader` was written for another form of `ty`.
pub(super) fn is_stale(schema: &Schema, ty: TypeRef, reader: &str, version: i32) -> bool {
    if !is_fingerprint(version) || !has_fingerprint(schema, ty) || version == self::version(schema, ty) {
        return false;
    }
    let Some(name) = TypeName::parse(reader).ok().and_then(|reader| reader.arguments.into_iter().next()) else {
        return false;
    };
    let (mut sums, is_enum) = (vec![0], matches!(schema.kind(ty), Kind::Enum(_)));
    let mut fits = false;
    for spellings in lines(schema, ty, &name) {
        let extended = sums.iter().flat_map(|&sum| spellings.iter().map(move |line| extend(sum, line)));
        sums = extended.take(MAX_CANDIDATES).collect();
        // An enum may have gained variants at its end.
        fits = (fits && is_enum) || sums.iter().any(|&sum| marked(sum) == version);
    }
    !fits
}

fn is_fingerprint(version: i32) -> bool {
    version.cast_unsigned() & MARK == MARK
}

fn has_fingerprint(schema: &Schema, ty: TypeRef) -> bool {
    let definition = schema.get(ty);
    matches!(definition.kind, Kind::Class(_) | Kind::Enum(_))
        && schema.name(ty).assembly.is_none()
        && (definition.version, &definition.runtime_name, &definition.reader) == (0, &None, &None)
}

fn marked(sum: u32) -> i32 {
    (sum | MARK).cast_signed()
}

fn extend(sum: u32, line: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(sum);
    hasher.update(line.as_bytes());
    hasher.update(b"\n");
    hasher.finalize()
}

/// The text that is summed, line by line: the name, then each member or number. A line has its present spelling, then
/// those that aliases allow. This text is a stored format.
fn lines(schema: &Schema, ty: TypeRef, name: &TypeName) -> Vec<Vec<String>> {
    let mut lines = vec![vec![name.plain_path()]];
    if let Kind::Enum(named) = schema.kind(ty) {
        lines.push(vec![named.underlying.name().to_owned()]);
        let mut seen = HashSet::new();
        for &(_, number) in named.variants.iter().filter(|(_, number)| seen.insert(*number)) {
            let names = named.variants.iter().filter(|(_, other)| *other == number);
            lines.push(names.map(|(name, _)| format!("{name} {number}")).collect());
        }
    }
    for part in schema.parts(ty).iter().filter(|part| part.member.in_xnb) {
        let (forms, names) = (forms(schema, part), [&part.member.name].into_iter().chain(&part.member.aliases));
        lines.push(names.flat_map(|name| forms.iter().map(move |form| format!("{name} {form}"))).collect());
    }
    lines
}

/// How a member is stored. A tag names the type by itself.
fn forms(schema: &Schema, part: &Part) -> Vec<String> {
    let flag = match part.place.framing {
        Framing::Tag => return vec!["tagged".to_owned()],
        Framing::Handle => return vec!["shared".to_owned()],
        Framing::Flag => "?",
        Framing::Bare | Framing::Uncounted => "",
    };
    let (name, aliases) = (schema.name(part.place.ty), &schema.get(part.place.ty).aliases);
    let paths = [&name.path].into_iter().chain(aliases);
    paths.map(|path| format!("{}{flag}", TypeName { path: path.clone(), ..name.clone() })).collect()
}

impl Reader<'_> {
    /// Fails if `ty`, which the reader at `position` reads, has changed, or a type that it holds with no tag has.
    pub(super) fn check_current(&self, position: usize, ty: TypeRef) -> Result<()> {
        let (schema, slot) = (self.state.schema, &self.slots[position]);
        if !self.slots.iter().any(|slot| is_fingerprint(slot.version)) {
            return Ok(());
        }
        if is_stale(schema, ty, slot.name, slot.version) {
            return Err(stale(schema.name(ty)));
        }
        let (mut owners, mut seen) = (vec![ty], HashSet::new());
        while let Some(owner) = owners.pop() {
            let parts = schema.parts(owner).iter().filter(|_| schema.get(owner).reader.is_none());
            for Part { place, .. } in parts.filter(|part| part.place.framing != Framing::Tag) {
                if seen.insert(place.ty) {
                    self.check_untagged(place.ty)?;
                    owners.push(place.ty);
                }
            }
        }
        Ok(())
    }

    /// No tag says which entry is this type's, and several may have its name.
    fn check_untagged(&self, ty: TypeRef) -> Result<()> {
        let schema = self.state.schema;
        let own = version(schema, ty);
        if !is_fingerprint(own) || self.slots.iter().any(|slot| slot.version == own) {
            return Ok(());
        }
        let reads = |name| TypeName::parse(name).is_ok_and(|reader| names::reads(schema, &reader, ty));
        let mut entries = self.slots.iter().filter(|slot| reads(slot.name)).peekable();
        if entries.peek().is_some() && entries.all(|slot| is_stale(schema, ty, slot.name, slot.version)) {
            return Err(stale(schema.name(ty)));
        }
        Ok(())
    }
}

fn stale(name: &TypeName) -> Error {
    Error::new(format!("`{name}` has changed since this file was built"))
        .with_code("stale-xnb")
        .with_hint("rebuild the file")
}
