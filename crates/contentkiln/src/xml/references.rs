//! Reading `<Resources>` and `<ExternalReferences>`, and the members that point into them.

use std::borrow::Cow;
use std::collections::HashMap;

use super::XmlDecoder;
use super::cursor::{Cursor, Element};
use super::scalar::{parse_enum, parse_primitive};
use crate::schema::{Kind, TypeRef};
use crate::text::clip;
use crate::walk::Decoder;
use crate::{Error, MemoryBudget, Result};

/// The offset of each entry of a section, by its id.
type Entries<'a> = HashMap<Cow<'a, str>, usize>;

pub(super) struct References<'a> {
    /// At `<Asset>`. The sections come after it, so the first reference looks ahead from here.
    start: Cursor<'a>,
    sections: Option<Sections<'a>>,
    /// For an entry's offset and a type that it is wanted as, its key. However many members point at it, it is
    /// checked once.
    keys: HashMap<(usize, TypeRef), usize>,
    by_value: HashMap<(TypeRef, String), usize>,
    external_names: HashMap<usize, String>,
    /// Each reference gets a copy of the name, so a long one could make a small file fill the memory.
    budget: MemoryBudget,
}

#[derive(Default)]
struct Sections<'a> {
    resources: Option<Entries<'a>>,
    externals: Option<Entries<'a>>,
    end: usize,
}

impl<'a> References<'a> {
    pub(super) fn new(start: Cursor<'a>, budget: MemoryBudget) -> Self {
        let (keys, by_value, external_names) = Default::default();
        Self { start, sections: None, keys, by_value, external_names, budget }
    }

    /// Moves a cursor from the end of the asset to the end of the sections.
    pub(super) fn read_sections_at(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let sections = match self.sections.take() {
            Some(sections) => sections,
            None => Sections::read(*cursor)?,
        };
        *cursor = cursor.moved_to(sections.end);
        self.sections = Some(sections);
        Ok(())
    }

    fn sections(&mut self) -> Result<&Sections<'a>> {
        if self.sections.is_none() {
            let mut cursor = self.start;
            let asset = cursor.expect("Asset")?;
            cursor.skip(&asset)?;
            self.read_sections_at(&mut cursor)?;
        }
        Ok(self.sections.get_or_insert_default())
    }
}

impl<'a> Sections<'a> {
    fn read(mut cursor: Cursor<'a>) -> Result<Self> {
        let mut sections = Self::default();
        loop {
            let (name, entries, entry_name) = match cursor.peek()? {
                Some(name @ "Resources") => (name, &mut sections.resources, "Resource"),
                Some(name @ "ExternalReferences") => (name, &mut sections.externals, "ExternalReference"),
                _ => return Ok(Self { end: cursor.offset(), ..sections }),
            };
            let (section, entries) = (cursor.open(name)?, entries.get_or_insert_default());
            while let Some(entry) = cursor.open_if(entry_name)? {
                let problem = match entry.attribute("ID") {
                    Some(id) => entries.insert(id, entry.offset).map(|_| "this ID is used twice"),
                    None => Some("this element needs an ID attribute"),
                };
                if let Some(problem) = problem {
                    return Err(cursor.place(Error::new(problem), entry.offset));
                }
                cursor.skip(&entry)?;
            }
            cursor.close(&section)?;
        }
    }
}

fn find(entries: Option<&Entries>, id: &str, section: &str) -> Result<usize> {
    entries.and_then(|entries| entries.get(id).copied()).ok_or_else(|| {
        let mut known: Vec<_> = entries.into_iter().flat_map(HashMap::keys).collect();
        known.sort();
        Error::new(format!("`<{section}>` has no entry with the ID `{}`", clip(id))).suggesting(id, known)
    })
}

impl<'a> XmlDecoder<'a> {
    /// Runs `read` inside the element at `offset`, then comes back.
    fn visit<T>(
        &mut self,
        offset: usize,
        name: &str,
        read: impl FnOnce(&mut Self, &Element<'a>) -> Result<T>,
    ) -> Result<T> {
        let here = self.cursor;
        self.cursor = here.moved_to(offset);
        let result = self.cursor.expect(name).and_then(|element| read(self, &element));
        self.cursor = here;
        result.map_err(|error| here.place(error, offset))
    }

    /// Whether a shared member points at an object. If not, its text is passed over.
    pub(super) fn has_shared_object(&mut self) -> Result<bool> {
        let (mut ahead, start) = (self.cursor, self.cursor.offset());
        let id = ahead.text()?;
        if !id.trim().is_empty() {
            if self.references.sections()?.resources.is_some() {
                return Ok(true);
            }
            let warning = Error::new(format!("`{}` becomes null: the file has no `<Resources>`", clip(id.trim())));
            self.warn(warning.with_code("xml-ignored"), start)?;
        }
        self.cursor = ahead;
        Ok(false)
    }

    pub(super) fn resource_key(&mut self, target: TypeRef) -> Result<usize> {
        let id = self.cursor.text()?;
        let offset = find(self.references.sections()?.resources.as_ref(), id.trim(), "Resources")?;
        if let Some(&key) = self.references.keys.get(&(offset, target)) {
            return Ok(key);
        }
        let key = match self.visit(offset, "Resource", |input, element| input.check_resource(element, target))? {
            Some(value) => *self.references.by_value.entry(value).or_insert(offset),
            None => offset,
        };
        self.references.keys.insert((offset, target), key);
        Ok(key)
    }

    /// Checks that a resource fits `target`. MonoGame merges equal strings and numbers, so for those
    /// it gives what to compare. A Rust type's objects stay apart, since each can be changed later.
    fn check_resource(&mut self, element: &Element<'a>, target: TypeRef) -> Result<Option<(TypeRef, String)>> {
        let Some(name) = element.attribute("Type") else { return Ok(None) };
        let schema = self.state().schema;
        let ty = self.named_type(name, schema.without_nullable(target))?;
        let value = match schema.kind(ty) {
            _ if self.options.root.is_some() || element.attribute("Null").is_some() => return Ok(None),
            Kind::Primitive(primitive) => parse_primitive(*primitive, &self.cursor.text()?).map(|it| format!("{it:?}")),
            Kind::Enum(named) => parse_enum(named, &self.cursor.text()?).map(|number| number.to_string()),
            _ => return Ok(None),
        };
        // A mistake is reported when the resource is read.
        Ok(value.ok().map(|value| (ty, value)))
    }

    pub(super) fn external_name(&mut self) -> Result<String> {
        let Some(reference) = self.cursor.open_if("Reference")? else { return Ok(String::new()) };
        let id = self.cursor.text()?;
        self.cursor.close(&reference)?;
        let offset = find(self.references.sections()?.externals.as_ref(), id.trim(), "ExternalReferences")?;
        if !self.references.external_names.contains_key(&offset) {
            let to_name = self.options.asset_name.unwrap_or(&without_extension);
            let name = self.visit(offset, "ExternalReference", |input, _| to_name(input.cursor.text()?.trim()))?;
            self.references.external_names.insert(offset, name);
        }
        let name = &self.references.external_names[&offset];
        self.references.budget.charge(name.len(), "the external references").map(|()| name.clone())
    }
}

fn without_extension(file: &str) -> Result<String> {
    match file.rsplit_once('.') {
        Some((name, extension)) if extension.eq_ignore_ascii_case("xnb") => Ok(name.to_owned()),
        _ => Err(Error::new(format!("an external reference must name a built .xnb file, not `{}`", clip(file)))),
    }
}
