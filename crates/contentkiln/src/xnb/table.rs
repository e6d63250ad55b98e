//! The list of readers at the start of a payload, built in MonoGame's order.

use super::{RuntimeDescription, fingerprint, names};
use crate::Result;
use crate::schema::{Kind, Schema, TypeName, TypeRef};

/// One reader that a file names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReaderEntry {
    /// The reader's .NET name.
    pub name: String,
    /// The version of the type that it reads.
    pub version: i32,
}

impl ReaderEntry {
    /// An entry with this name and version.
    pub fn new(name: impl Into<String>, version: i32) -> Self {
        Self { name: name.into(), version }
    }
}

pub(super) struct Table<'s> {
    schema: &'s Schema,
    runtime: &'static RuntimeDescription,
    pub(super) entries: Vec<ReaderEntry>,
    /// The names of an earlier file's entries, each with whether a type has taken it.
    inherited: Option<Vec<(Option<TypeName>, bool)>>,
    /// By [`TypeRef::index`].
    states: Vec<State>,
}

#[derive(Clone, Copy, Default)]
struct State {
    is_mentioned: bool,
    has_instance: bool,
    position: Option<usize>,
}

impl<'s> Table<'s> {
    pub(super) fn new(
        schema: &'s Schema,
        runtime: &'static RuntimeDescription,
        earlier: Option<&[ReaderEntry]>,
    ) -> Self {
        let unclaimed = |entry: &ReaderEntry| (TypeName::parse(&entry.name).ok(), false);
        let inherited = earlier.map(|entries| entries.iter().map(unclaimed).collect());
        Self { schema, runtime, entries: earlier.unwrap_or_default().to_vec(), inherited, states: Vec::new() }
    }

    fn state(&mut self, ty: TypeRef) -> &mut State {
        if self.states.len() <= ty.index() {
            self.states.resize(ty.index() + 1, State::default());
        }
        &mut self.states[ty.index()]
    }

    /// The tag that goes before a value of `ty`.
    #[inline]
    pub(super) fn tag(&mut self, ty: TypeRef) -> Result<usize> {
        match self.states.get(ty.index()) {
            Some(State { position: Some(position), .. }) => Ok(position + 1),
            _ => self.first_tag(ty),
        }
    }

    #[cold]
    fn first_tag(&mut self, ty: TypeRef) -> Result<usize> {
        self.mention(ty)?;
        let position = match self.state(ty).position {
            Some(position) => position,
            None => self.append(ty)?,
        };
        Ok(position + 1)
    }

    /// Lists `ty` and then, depth first, the types that it declares, whether or not any is written.
    pub(super) fn mention(&mut self, ty: TypeRef) -> Result<()> {
        if self.state(ty).is_mentioned {
            return Ok(());
        }
        let mut stack = vec![ty];
        while let Some(ty) = stack.pop() {
            if std::mem::replace(&mut self.state(ty).is_mentioned, true) {
                continue;
            }
            match self.schema.kind(ty) {
                Kind::Choice(_) | Kind::Shared(_) => {}
                // The earlier file loaded without whatever it lacks.
                _ if self.inherited.is_some() => self.state(ty).position = self.claim(ty),
                _ => _ = self.append(ty)?,
            }
            stack.extend(self.declared_by(ty).into_iter().rev());
        }
        Ok(())
    }

    /// Base classes are listed only when the first instance is written.
    #[inline]
    pub(super) fn mention_bases(&mut self, class: TypeRef) -> Result<()> {
        let has_instance = self.states.get(class.index()).is_some_and(|state| state.has_instance);
        if has_instance { Ok(()) } else { self.first_instance(class) }
    }

    #[cold]
    fn first_instance(&mut self, class: TypeRef) -> Result<()> {
        self.state(class).has_instance = true;
        // A reader of its own takes the place of the base class's too.
        let schema = self.schema;
        let derived = schema.lineage(class).take_while(|&ty| schema.get(ty).reader.is_none());
        derived.zip(schema.lineage(class).skip(1)).try_for_each(|(_, base)| self.mention(base))
    }

    fn append(&mut self, ty: TypeRef) -> Result<usize> {
        let name = names::reader_name(self.schema, ty, self.runtime)?;
        // An earlier file's runtime is only a guess.
        if self.inherited.is_none() {
            names::check_loadable(self.schema.name(ty), &name, self.runtime)?;
        }
        // Types that differ here, such as references to a texture and to its source, can be one in the game.
        let version = fingerprint::version(self.schema, ty);
        let is_same =
            |entry: &ReaderEntry| entry.name == name && !fingerprint::is_stale(self.schema, ty, &name, entry.version);
        let mut listed = self.entries.iter().filter(|_| !self.runtime.allows_repeated_readers);
        let position = listed.position(is_same).unwrap_or(self.entries.len());
        if position == self.entries.len() {
            self.entries.push(ReaderEntry { name, version });
        }
        self.state(ty).position = Some(position);
        Ok(position)
    }

    /// Names can repeat, so an entry that no type has yet is preferred. So is the same sort of
    /// reader, since a list and an array of one item type can each read the other's data.
    fn claim(&mut self, ty: TypeRef) -> Option<usize> {
        let own = names::reader_name(self.schema, ty, self.runtime).ok()?;
        let fits = self.inherited.as_mut()?.iter_mut().enumerate().filter_map(|(position, (name, is_taken))| {
            let name = name.as_ref().filter(|name| names::reads(self.schema, name, ty))?;
            // What is written now has the type's present form.
            let ReaderEntry { name: spelt, version } = &self.entries[position];
            let is_stale = fingerprint::is_stale(self.schema, ty, spelt, *version);
            (!is_stale).then(|| (!own.starts_with(&name.path), is_taken, position))
        });
        let (_, is_taken, position) = fits.min()?;
        *is_taken = true;
        Some(position)
    }

    fn declared_by(&self, ty: TypeRef) -> Vec<TypeRef> {
        let definition = self.schema.get(ty);
        match &definition.kind {
            _ if definition.reader.is_some() => Vec::new(),
            Kind::Enum(named) => vec![self.schema.primitive(named.underlying)],
            Kind::Class(class) => class.members.iter().filter(|member| member.in_xnb).map(|member| member.ty).collect(),
            Kind::Choice(choice) => vec![choice.declared],
            other => other.inner_types(),
        }
    }
}
