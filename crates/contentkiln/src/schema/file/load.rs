//! Finding a file's types by name, and describing them into a schema.

use std::cell::{LazyCell, RefCell};
use std::collections::HashMap;

use super::stock::{Stock, primitive_label};
use super::{Contents, Entry, Language};
use crate::schema::{Kind, Primitive, Schema, TypeDef, TypeName, TypeRef};
use crate::text::clip;
use crate::xnb::{DynamicLayout, RuntimeDescription};
use crate::{Error, Location, Result};

/// The types that a schema has from files. A file's id and an entry's position are a type's origin.
#[derive(Default)]
pub(in crate::schema) struct Loaded {
    types: RefCell<HashMap<(u64, usize), TypeRef>>,
    origins: RefCell<HashMap<TypeRef, (u64, usize)>>,
}

/// What decides the members of a C# class in `runtime`.
pub(super) fn member_rules(runtime: &RuntimeDescription) -> Vec<&'static str> {
    let rules = [
        ("private-setters", runtime.reads_private_setters),
        ("only-settable", runtime.reads_only_what_it_can_set),
        ("fills-values", runtime.fills_existing_values),
    ];
    rules.into_iter().filter(|&(_, holds)| holds).map(|(word, _)| word).collect()
}

impl Contents {
    pub(super) fn entry_of(&self, schema: &Schema, ty: TypeRef) -> Option<&Entry> {
        let (id, position) = *schema.loaded.origins.borrow().get(&ty)?;
        (id == self.id).then(|| &self.entries[position])
    }

    pub(super) fn locate(&self, error: Error, offset: usize) -> Error {
        error.moved_to(Location::in_text(&self.text, offset))
    }

    /// The position of the type that a source means by `name`.
    pub(super) fn search(&self, name: &TypeName) -> Result<Option<usize>> {
        // A whole name beats a short or an earlier one, a root beats a part, and a choice beats its base class.
        let rank = |entry: &Entry| {
            let is_choice = matches!(entry.definition.kind, Kind::Choice(_));
            (entry.name.path != name.path, !entry.is_root, entry.name.to_string() != name.to_string(), !is_choice)
        };
        let mut fits: Vec<_> = self.entries.iter().enumerate().filter(|(_, entry)| entry.is_named(name)).collect();
        fits.sort_by_key(|(_, entry)| rank(entry));
        match fits[..] {
            [] => Ok(None),
            // The game's own builder knows only the roots by name.
            [(_, best), ..] if !best.is_root && Schema::default().resolve(name).is_ok() => Ok(None),
            [(_, best), (_, next), ..] if rank(best) == rank(next) => {
                let message = format!("`{name}` may be `{}` or `{}` of the schema file", best.label, next.label);
                Err(Error::new(message).with_hint("write the whole name"))
            }
            [(position, _), ..] => Ok(Some(position)),
        }
    }

    /// Fails if a game with the runtime `wanted` would misread what is built from these types.
    pub(super) fn check_runtime(&self, wanted: &RuntimeDescription) -> Result<()> {
        match &self.language {
            Language::CSharp { runtime, member_rules: rules } if *rules != member_rules(wanted) => {
                let message = format!(
                    "the schema file is for {}, and {} reads other members of a C# class",
                    clip(runtime),
                    wanted.name
                );
                Err(Error::unsupported(message).with_hint("generate it again with --runtime, or use the assembly"))
            }
            _ => Ok(()),
        }
    }
}

impl Entry {
    fn is_named(&self, name: &TypeName) -> bool {
        let is_other_name = |path: &String| {
            TypeName::parse(path).is_ok_and(|other| other.with_arguments(self.name.arguments.clone()).matches(name))
        };
        // Most are told apart with no allocation.
        let last_part = name.path.rsplit(['.', '+']).next().and_then(|part| part.split('`').next());
        (self.name.path.contains(last_part.unwrap_or_default()) || !self.name.path.contains('.'))
            && self.name.matches(name)
            || self.definition.aliases.iter().chain(&self.definition.runtime_name).any(is_other_name)
    }
}

/// Describes the entries at `positions`, with all that they mention.
pub(super) fn entries(
    file: &Contents,
    schema: &Schema,
    positions: impl IntoIterator<Item = usize>,
) -> Result<Vec<TypeRef>> {
    Loader::run(file, schema, |loader| Ok(positions.into_iter().map(|position| loader.reserve(position)).collect()))
}

/// Describes the type that the file spells as `mention`.
pub(super) fn mentioned(file: &Contents, schema: &Schema, mention: &TypeName) -> Result<TypeRef> {
    Loader::run(file, schema, |loader| loader.resolve(mention))
}

/// Types get their names first and their definitions later, so that a long chain of them does not nest.
struct Loader<'a> {
    file: &'a Contents,
    schema: &'a Schema,
    stock: &'a dyn Fn(&str) -> Option<TypeRef>,
    undefined: Vec<(usize, TypeRef)>,
}

impl Loader<'_> {
    fn run<T>(file: &Contents, schema: &Schema, start: impl FnOnce(&mut Loader) -> Result<T>) -> Result<T> {
        let stock = LazyCell::new(|| Stock::of(schema));
        let mut loader = Loader { file, schema, stock: &|label| stock.find(schema, label), undefined: Vec::new() };
        let result = start(&mut loader)?;
        while let Some((position, ty)) = loader.undefined.pop() {
            schema.complete(ty, loader.define(&file.entries[position])?);
        }
        Ok(result)
    }

    fn reserve(&mut self, position: usize) -> TypeRef {
        let (loaded, origin) = (&self.schema.loaded, (self.file.id, position));
        *loaded.types.borrow_mut().entry(origin).or_insert_with(|| {
            let ty = self.schema.declare(self.file.entries[position].name.clone());
            loaded.origins.borrow_mut().insert(ty, origin);
            self.undefined.push((position, ty));
            ty
        })
    }

    fn define(&mut self, entry: &Entry) -> Result<TypeDef> {
        let mut definition = entry.definition.clone();
        let mentions: Vec<_> = match &mut definition.kind {
            Kind::Class(class) => {
                let members = class.members.iter_mut().map(|member| &mut member.ty);
                class.base.iter_mut().chain(&mut class.interfaces).chain(members).collect()
            }
            Kind::Choice(choice) => choice.variants.iter_mut().chain([&mut choice.declared]).collect(),
            _ => Vec::new(),
        };
        for ty in mentions {
            let (mention, offset) = &self.file.mentions[ty.index()];
            *ty = self.resolve(mention).map_err(|error| self.file.locate(error, *offset))?;
        }
        if definition.reader.is_some() || entry.is_built_in_rust && entry.needs_code.is_some() {
            definition.layout = Some(OUT_OF_REACH);
        }
        Ok(definition)
    }

    fn resolve(&mut self, mention: &TypeName) -> Result<TypeRef> {
        let element = TypeName { array_ranks: Vec::new(), ..mention.clone() };
        let (schema, label) = (self.schema, element.to_string());
        let ty = match (&*element.plain_path(), &element.arguments[..]) {
            _ if let Some(&position) = self.file.by_label.get(&label) => self.reserve(position),
            ("List", [item]) => schema.list(self.resolve(item)?),
            ("Dictionary", [key, value]) => schema.dictionary(self.resolve(key)?, self.resolve(value)?),
            ("Nullable", [inner]) => schema.nullable(self.resolve(inner)?),
            ("Shared", [target]) => schema.shared(self.resolve(target)?),
            ("External", [target]) => schema.external(self.resolve(target)?),
            ("object", []) => schema.object(),
            _ if let Some(&primitive) = Primitive::ALL.iter().find(|&&it| primitive_label(it) == label) => {
                schema.primitive(primitive)
            }
            _ => (self.stock)(&label).ok_or_else(|| {
                let known = self.file.entries.iter().map(|entry| &entry.label);
                Error::new(format!("the schema file does not define `{}`", clip(&label))).suggesting(&label, known)
            })?,
        };
        Ok(mention.array_ranks.iter().fold(ty, |item, &rank| schema.array(item, rank)))
    }
}

/// Stands in for a Rust type's own XNB form.
const OUT_OF_REACH: DynamicLayout = DynamicLayout {
    pass_through: |input, _, place| {
        let name = input.state().schema.name(place.ty);
        Err(Error::unsupported(format!("`{name}` has an XNB layout of its own, which a schema file cannot hold"))
            .with_code("needs-code")
            .with_hint("use a builder that has the Rust type"))
    },
};
