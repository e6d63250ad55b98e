//! Reading `<Resources>` and `<ExternalReferences>`, and the members that point into them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::cursor::{Cursor, Element};
use super::read::{Parser, expect};
use crate::schema::{Kind, TypeRef, Typed, Value};
use crate::text::clip;
use crate::{Error, Result};

/// Each reference gets a copy of the name, so a long one could make a small file fill the memory.
const MAX_EXTERNAL_NAME: usize = 4096;

/// The offset of each entry of a section, by its id.
type Entries<'a> = HashMap<Cow<'a, str>, usize>;

pub(super) struct References<'a> {
    /// At `<Asset>`. The sections come after it, so the first reference looks ahead from here.
    start: Cursor<'a>,
    sections: Option<Sections<'a>>,
    /// The resources that are pointed at, in that order, each with its offset and declared type.
    wanted: Vec<(usize, TypeRef)>,
    by_offset: HashMap<usize, usize>,
    by_value: HashMap<String, usize>,
    /// Each entry is read once for each type that it is wanted as, however many members point at it.
    checked: HashSet<(usize, TypeRef)>,
    external_names: HashMap<usize, Box<str>>,
}

#[derive(Default)]
struct Sections<'a> {
    resources: Option<Entries<'a>>,
    externals: Option<Entries<'a>>,
    end: usize,
}

impl<'a> References<'a> {
    pub(super) fn new(start: Cursor<'a>) -> Self {
        let (wanted, by_offset, by_value, checked, external_names) = Default::default();
        Self { start, sections: None, wanted, by_offset, by_value, checked, external_names }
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
            let asset = expect(&mut cursor, "Asset")?;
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

impl<'a> Parser<'a, '_> {
    /// Runs `read` inside the element at `offset`, then comes back.
    fn visit<T>(
        &mut self,
        offset: usize,
        name: &str,
        read: impl FnOnce(&mut Self, &Element<'a>) -> Result<T>,
    ) -> Result<T> {
        let here = self.cursor;
        self.cursor = here.moved_to(offset);
        let result = expect(&mut self.cursor, name).and_then(|element| read(self, &element));
        self.cursor = here;
        result.map_err(|error| here.place(error, offset))
    }

    pub(super) fn shared(&mut self, target: TypeRef) -> Result<Value> {
        let start = self.cursor.offset();
        let id = self.cursor.text()?;
        if id.trim().is_empty() {
            return Ok(Value::Null);
        }
        let Some(resources) = &self.references.sections()?.resources else {
            let warning = Error::new(format!("`{}` becomes null: the file has no `<Resources>`", clip(id.trim())));
            self.warn(warning.with_code("xml-ignored"), start);
            return Ok(Value::Null);
        };
        let offset = find(Some(resources), id.trim(), "Resources")?;
        if !self.references.checked.insert((offset, target)) {
            return Ok(Value::Shared(self.references.by_offset[&offset]));
        }
        let identity = self.visit(offset, "Resource", |parser, element| parser.check_resource(element, target))?;
        let references = &mut self.references;
        let mut index = *references.by_offset.entry(offset).or_insert(references.wanted.len());
        if let Some(identity) = identity {
            index = *references.by_value.entry(identity).or_insert(index);
            references.by_offset.insert(offset, index);
        }
        if index == references.wanted.len() {
            references.wanted.push((offset, target));
        }
        Ok(Value::Shared(index))
    }

    /// Checks that a resource fits `target`. MonoGame merges equal strings and numbers, so for those
    /// it gives what to compare. A Rust type's objects stay apart, since each can be changed later.
    fn check_resource(&mut self, element: &Element<'a>, target: TypeRef) -> Result<Option<String>> {
        let Some(name) = element.attribute("Type") else { return Ok(None) };
        let ty = self.named_type(name, target)?;
        if self.options.root.is_some() || !matches!(self.schema.kind(ty), Kind::Primitive(_) | Kind::Enum(_)) {
            return Ok(None);
        }
        let resource = self.standalone(target, element)?;
        Ok(self.identity(resource.ty, &resource.value))
    }

    /// Reads the resources that are pointed at, one after another, so that a chain does not nest.
    pub(super) fn read_resources(&mut self) -> Result<(Vec<Typed>, Vec<usize>)> {
        let mut resources = Vec::new();
        while let Some(&(offset, declared)) = self.references.wanted.get(resources.len()) {
            let earlier = self.mistakes.len();
            let resource = self.visit(offset, "Resource", |parser, element| parser.standalone(declared, element));
            self.add_step(earlier, |error| error.in_resource(resources.len()));
            resources.push(resource.map_err(|error| error.in_resource(resources.len()))?);
        }
        Ok((resources, self.references.wanted.iter().map(|&(offset, _)| offset).collect()))
    }

    pub(super) fn external(&mut self) -> Result<Value> {
        let Some(reference) = self.cursor.open_if("Reference")? else { return Ok(Value::External("".into())) };
        let id = self.cursor.text()?;
        self.cursor.close(&reference)?;
        let offset = find(self.references.sections()?.externals.as_ref(), id.trim(), "ExternalReferences")?;
        if !self.references.external_names.contains_key(&offset) {
            let name = self.visit(offset, "ExternalReference", |parser, _| parser.external_name())?;
            self.references.external_names.insert(offset, name.into());
        }
        Ok(Value::External(self.references.external_names[&offset].clone()))
    }

    fn external_name(&mut self) -> Result<String> {
        match self.cursor.text()?.trim() {
            file if file.len() > MAX_EXTERNAL_NAME => {
                Err(Error::new(format!("an external reference may be {MAX_EXTERNAL_NAME} bytes long")))
            }
            file => self.options.asset_name.unwrap_or(&without_extension)(file),
        }
    }
}

fn without_extension(file: &str) -> Result<String> {
    match file.rsplit_once('.') {
        Some((name, extension)) if extension.eq_ignore_ascii_case("xnb") => Ok(name.to_owned()),
        _ => Err(Error::new(format!("an external reference must name a built .xnb file, not `{}`", clip(file)))),
    }
}
