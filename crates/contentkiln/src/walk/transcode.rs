//! The walk from any decoder to any encoder, guided by the schema alone.
//!
//! The closures on the way to each value are inlined by force. `rustfmt` would give each such argument a line.

use contentkiln_support::Step;

use super::encoder::Wanted;
use super::keys::{Equality, Key, Keys};
use super::{Decoder, Discard, Encoder, Items, Leaf, Positions, Purpose, ValueDecoder, ValueEncoder};
use super::{fields, read, write};
use crate::content::Itself;
use crate::schema::{Dynamic, Holds, Kind, Part, Place, Primitive, TypeName, TypeRef, Value};
use crate::{Error, Result};

/// A game's own code, which has a say in the values of its types: constructors, setters and getters.
///
/// `contentkiln-dotnet` implements it for a game's assemblies. Warnings and errors have member paths that
/// start at the value that was given.
pub trait GameCode {
    /// Whether each member of `class` keeps what a file gives it, so that no code need run for an object.
    fn is_plain(&mut self, class: TypeRef) -> Result<bool>;

    /// The value of the member at `index` of a plain class, where a file leaves it out or, if `is_null`, makes it
    /// null. `None` leaves it so.
    fn default(&mut self, class: TypeRef, index: usize, is_null: bool) -> Result<Option<Value>>;

    /// Runs the code of one object that is not plain, and gives warnings.
    fn run(&mut self, class: TypeRef, object: &mut Value) -> Result<Vec<Error>>;

    /// Whether a file with shared objects must go through [`GameCode::run_document`].
    fn reaches_shared_objects(&self) -> bool;

    /// Runs the code of all objects of a file at once, and gives warnings.
    fn run_document(&mut self, document: &mut Dynamic) -> Result<Vec<Error>>;
}

/// The state of one walk.
#[derive(Default)]
pub(crate) struct Transcoder<'c> {
    pub(crate) code: Option<&'c mut dyn GameCode>,
    /// While values are those that the code gave, or is about to get.
    is_code_paused: bool,
    /// By [`TypeRef::index`].
    is_known_plain: Vec<bool>,
    /// Whether the walk stopped because the game's code needs the whole file.
    pub(crate) needs_document: bool,
    /// Kept only while a tree is made.
    pub(crate) positions: Option<Positions>,
}

/// One step from a value to a part of it.
#[derive(Clone, Copy)]
enum Via<'p> {
    Member(&'p Part),
    Item(usize),
    /// An item that is not a value of its own.
    Entry(usize),
    Resource(usize),
}

impl Via<'_> {
    #[cold]
    fn blame(self, error: Error) -> Error {
        match self {
            Self::Member(part) => part.blame(error),
            Self::Item(index) | Self::Entry(index) => error.in_item(index),
            Self::Resource(index) => error.in_resource(index),
        }
    }

    fn step(self) -> Option<Step> {
        match self {
            Self::Member(part) if part.member.is_own_items => None,
            Self::Member(part) => Some(Step::Member(part.member.name.clone())),
            Self::Item(index) | Self::Entry(index) => Some(Step::Item(index)),
            Self::Resource(index) => Some(Step::Resource(index)),
        }
    }
}

impl Transcoder<'_> {
    /// Walks a whole file, whose root is declared as `root`.
    pub(crate) fn document<'a, 's: 'a, D, E>(&mut self, input: &mut D, out: &mut E, root: TypeRef) -> Result<()>
    where
        D: Decoder<'a> + ?Sized,
        E: Encoder<'s> + ?Sized,
    {
        let schema = out.state().schema;
        let listed = input.state().listed_objects;
        out.state().keeps_handles = listed.is_some();
        input.standalone(None)?;
        out.standalone(None, root)?;
        if let Some(positions) = &mut self.positions {
            *positions = Positions::starting_at(input.offset());
        }
        self.value(input, out, &schema.standalone(root))?;
        // One after another, so that a chain does not nest.
        for number in 0.. {
            let index = match (listed, out.state().wanted.get(number)) {
                (Some(count), _) if number < count => number,
                (None, Some(wanted)) => wanted.index,
                _ => break,
            };
            let claim = input.state().claim_on(index);
            let (key, target) = claim.map_or_else(|| (index, schema.object()), |claim| (claim.key, claim.target));
            input.standalone(Some(key))?;
            out.standalone(Some(number), target)?;
            self.step(input, Via::Resource(index), |walk, input| walk.value(input, out, &schema.standalone(target)))?;
        }
        input.finish()
    }

    /// Has `walk` walk the part that the decoder has moved to. While a file is only checked, an error there is
    /// noted, and the walk goes on behind the part.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<'a, D: Decoder<'a> + ?Sized>(
        &mut self,
        input: &mut D,
        via: Via,
        walk: impl FnOnce(&mut Self, &mut D) -> Result<()>,
    ) -> Result<()> {
        let (level, earlier) = (input.level(), input.state().notes.len());
        let outer = self.positions.as_mut().map(|positions| enter(positions, via, input.offset()));
        let result = walk(self, input);
        if let (Some(positions), Some(outer)) = (&mut self.positions, outer) {
            positions.path = outer;
        }
        if result.is_ok() && input.state().notes.len() == earlier {
            return Ok(());
        }
        report(input.as_dyn(), via, level, earlier, result)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value<'a, 's: 'a, D, E>(&mut self, input: &mut D, out: &mut E, place: &Place) -> Result<()>
    where
        D: Decoder<'a> + ?Sized,
        E: Encoder<'s> + ?Sized,
    {
        match input.open(*place)? {
            Some(ty) => self.data_of(input, out, place, ty)?,
            None => out.leaf(*place, Leaf::Null)?,
        }
        input.close()
    }

    /// [`Self::data`], with no look at the schema where the place says enough. It is lent, since copies are slow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn data_of<'a, 's: 'a, D, E>(&mut self, input: &mut D, out: &mut E, place: &Place, ty: TypeRef) -> Result<()>
    where
        D: Decoder<'a> + ?Sized,
        E: Encoder<'s> + ?Sized,
    {
        match place.holds {
            _ if ty != place.declared => self.data(input, out, place.holding(ty)),
            Holds::Text => out.leaf(place.holding(ty), Leaf::Text(&input.text()?)),
            Holds::Plain(primitive) => plain(input, out, place, ty, primitive),
            Holds::List => self.list(input, out, place, ty).map(drop),
            Holds::Class if !self.must_run_code(ty)? => self.object(input, out, place, ty),
            _ => self.data(input, out, place.holding(ty)),
        }
    }

    /// Walks a value that is open and not null.
    pub(crate) fn data<'a, 's: 'a, D, E>(&mut self, input: &mut D, out: &mut E, place: Place) -> Result<()>
    where
        D: Decoder<'a> + ?Sized,
        E: Encoder<'s> + ?Sized,
    {
        let schema = out.state().schema;
        let definition = schema.get(place.ty);
        match &definition.kind {
            Kind::Primitive(Primitive::String) => out.leaf(place, Leaf::Text(&input.text()?)),
            &Kind::Primitive(primitive) => plain(input, out, &place, place.ty, primitive),
            Kind::Enum(named) => {
                let bytes = &mut [0; Primitive::MAX_SIZE][..named.underlying.size()];
                input.number(place.ty, bytes)?;
                out.leaf(place, Leaf::Number(bytes))
            }
            // Only the Rust type knows its defaults and its layout.
            Kind::Class(_) | Kind::Opaque
                if let Some(layout) = definition.layout
                    && (input.purpose().is_whole() || out.purpose().is_whole()) =>
            {
                (layout.pass_through)(input.as_dyn(), out.as_dyn(), place)
            }
            Kind::Class(_) if self.must_run_code(place.ty)? => self.run_code(input.as_dyn(), out.as_dyn(), place),
            Kind::Class(_) => self.object(input, out, &place, place.ty),
            Kind::Opaque => out.opaque(place, input.opaque()?),
            Kind::Array(_) | Kind::List(_) => self.list(input, out, &place, place.ty).map(drop),
            Kind::Dictionary(..) => self.dictionary(input.as_dyn(), out.as_dyn(), place),
            Kind::MultiArray(_) => self.grid(input.as_dyn(), out.as_dyn(), place),
            Kind::External(_) => out.leaf(place, Leaf::External(&input.external()?)),
            Kind::Shared(_) if self.code.as_ref().is_some_and(|code| code.reaches_shared_objects()) => {
                self.needs_document = true;
                Err(Error::new("the game's code needs the whole file"))
            }
            &Kind::Shared(target) => {
                let key = input.shared(target)?;
                let index = input.state().claim(key, target, None).index;
                let number = out.state().number(Wanted { index, rust: None });
                out.leaf(place, Leaf::Shared(number))
            }
            Kind::Choice(_) | Kind::Nullable(_) => Err(schema.needs_type(place.ty, "a type tag")),
            Kind::Unsupported(error) => Err(error.clone()),
        }
    }

    #[inline(never)]
    #[rustfmt::skip]
    fn object<'a, 's: 'a, D, E>(&mut self, input: &mut D, out: &mut E, place: &Place, class: TypeRef) -> Result<()>
    where
        D: Decoder<'a> + ?Sized,
        E: Encoder<'s> + ?Sized,
    {
        let schema = out.state().schema;
        nested(input, out, #[inline(always)] |input, out| {
            input.begin_object(class)?;
            let token = out.begin_object(place.holding(class))?;
            // A field that is unknown may well be the member that is missing, misspelt.
            let mut has_unknown = false;
            for part in schema.parts(class) {
                let earlier = input.state().notes.len();
                if fields::has_member(input, &part.member)? {
                    has_unknown |= input.state().notes.len() > earlier;
                    self.step(input, Via::Member(part), #[inline(always)] |walk, input| {
                        walk.member(input, out, class, part)
                    })?;
                    continue;
                }
                has_unknown |= input.state().notes.len() > earlier;
                if !has_unknown {
                    fields::check_optional(input, class, &part.member)?;
                }
                self.absent(out, class, part).map_err(|error| part.blame(error))?;
            }
            out.end_object(place.holding(class), token)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn member<'a, 's: 'a, D, E>(&mut self, input: &mut D, out: &mut E, class: TypeRef, part: &'s Part) -> Result<()>
    where
        D: Decoder<'a> + ?Sized,
        E: Encoder<'s> + ?Sized,
    {
        if !out.purpose().has(&part.member) {
            return self.discard(input.as_dyn(), &part.place);
        }
        if let Some(ty) = input.open(part.place)? {
            out.member(part)?;
            self.data_of(input, out, &part.place, ty)?;
        } else if fields::is_null_missing(input, &part.member)? {
            self.absent(out, class, part)?;
        } else if !self.write_default(out, class, part, true)? {
            out.member(part)?;
            out.leaf(part.place, Leaf::Null)?;
        }
        input.close()
    }

    #[cold]
    fn discard(&mut self, input: &mut dyn Decoder, place: &Place) -> Result<()> {
        let mut out = Discard::new(input.state().schema);
        self.value(input, &mut out as &mut dyn Encoder, place)
    }

    fn absent<'s, E: Encoder<'s> + ?Sized>(&mut self, out: &mut E, class: TypeRef, part: &'s Part) -> Result<()> {
        if out.purpose().has(&part.member) && !self.write_default(out, class, part, false)? && out.purpose().is_whole()
        {
            return Err(Value::Absent.unexpected(format_args!("`{}`", out.state().schema.name(part.member.ty))));
        }
        Ok(())
    }

    /// Writes the value that the game's code gives a member, if it gives one.
    fn write_default<'s, E: Encoder<'s> + ?Sized>(
        &mut self,
        out: &mut E,
        class: TypeRef,
        part: &'s Part,
        is_null: bool,
    ) -> Result<bool> {
        let default = match &mut self.code {
            Some(code) if !self.is_code_paused => code.default(class, part.index, is_null)?,
            _ => None,
        };
        match default {
            None | Some(Value::Absent) => Ok(false),
            Some(value) => out.member(part).and_then(|()| self.write_tree(&value, out, part.place)).map(|()| true),
        }
    }

    /// Gives the number of items.
    #[inline(never)]
    #[rustfmt::skip]
    fn list<'a, 's: 'a, D, E>(&mut self, input: &mut D, out: &mut E, place: &Place, ty: TypeRef) -> Result<usize>
    where
        D: Decoder<'a> + ?Sized,
        E: Encoder<'s> + ?Sized,
    {
        let (place, item) = (place.holding(ty), &out.state().schema.parts(ty)[0].place);
        read::nested(input, #[inline(always)] |input| {
            let count = match (input.begin_list(place, Some(*item))?, item.packable()) {
                (Items::Packed(count, bytes), Some(primitive)) => {
                    return write::packed(out, place, primitive, count, bytes).map(|()| count);
                }
                (Items::Counted(count), _) => Some(count),
                _ => None,
            };
            self.each(input, out, place, count, #[inline(always)] |walk, input, out, index| {
                walk.step(input, Via::Item(index), #[inline(always)] |walk, input| walk.value(input, out, item))
            })
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[rustfmt::skip]
    fn each<'a, 's, D: Decoder<'a> + ?Sized, E: Encoder<'s> + ?Sized>(
        &mut self,
        input: &mut D,
        out: &mut E,
        place: Place,
        count: Option<usize>,
        mut walk: impl FnMut(&mut Self, &mut D, &mut E, usize) -> Result<()>,
    ) -> Result<usize> {
        write::nested(out, #[inline(always)] |out| {
            let (token, mut index) = (out.begin_list(place)?, 0);
            while Some(index) != count && input.next_item()? {
                out.item()?;
                walk(self, input, out, index)?;
                write::check_size(out)?;
                index += 1;
            }
            out.end_list(place, token, index).map(|()| index)
        })
    }

    fn dictionary<'a, 's: 'a>(
        &mut self,
        input: &mut dyn Decoder<'a>,
        out: &mut dyn Encoder<'s>,
        place: Place,
    ) -> Result<()> {
        let schema = out.state().schema;
        let [key_part, value_part] = schema.parts(place.ty) else { unreachable!("a dictionary has two parts") };
        // What is already built or saved can be looked at as it is.
        let is_checked = matches!(input.purpose(), Purpose::Source | Purpose::Unpacked)
            || !matches!(out.purpose(), Purpose::Save | Purpose::Values);
        // A save that is unpacked is still for Rust, which takes keys that .NET does not.
        let equality = match (input.purpose(), out.purpose()) {
            (Purpose::Save, Purpose::Unpacked) | (Purpose::Unpacked, Purpose::Save) => Equality::Stored,
            _ => Equality::Dotnet,
        };
        let mut keys = Keys::default();
        read::nested(input, |input| {
            let count = if let Items::Counted(count) = input.begin_list(place, None)? { Some(count) } else { None };
            self.each(input, out, place, count, |walk, input, out, index| {
                walk.step(input, Via::Entry(index), |walk, input| {
                    let (mut tree, earlier) = (ValueEncoder::for_part(schema), input.state().notes.len());
                    walk.step(input, Via::Member(key_part), |walk, input| {
                        walk.value(input, &mut tree as &mut dyn Encoder, &key_part.place)
                    })?;
                    let has_mistake = input.state().is_checking && input.state().notes.len() > earlier;
                    if !has_mistake {
                        let tree = tree.into_value();
                        let key = Key::new(schema, key_part.place.declared, &tree, equality);
                        if is_checked && !key.has_instance {
                            keys.insert(key).or_else(|repeated| input.note(repeated))?;
                        }
                        walk.write_tree(&tree, out, key_part.place).map_err(|error| key_part.blame(error))?;
                    }
                    input.entry_value()?;
                    out.entry_value()?;
                    walk.step(input, Via::Member(value_part), |walk, input| walk.value(input, out, &value_part.place))
                })
            })
        })?;
        Ok(())
    }

    /// An array of several dimensions is its lengths, then its items.
    fn grid<'a, 's: 'a>(&mut self, input: &mut dyn Decoder<'a>, out: &mut dyn Encoder<'s>, place: Place) -> Result<()> {
        let schema = out.state().schema;
        input.begin_object(place.ty)?;
        let (token, mut size) = (out.begin_object(place)?, None);
        for part in schema.parts(place.ty) {
            if !input.member(&part.member)? || input.open(part.place)?.is_none() {
                return Err(Error::new(format!("this array needs {}", input.quote(&part.member.name))));
            }
            out.member(part)?;
            if let Some(size) = size {
                input.state().grid_size = size;
                let count = self.list(input, out, &part.place, part.place.ty)?;
                if count != size {
                    return Err(Error::new(format!("the lengths do not multiply to {count}, the number of items")));
                }
            } else {
                let lengths = read::list::<Itself<i32>, _>(input, part.place)?;
                write::list(&lengths, out, part.place)?;
                size = Some(grid_size(&lengths, schema.name(place.ty), input.purpose())?);
            }
            input.close()?;
        }
        out.end_object(place, token)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn must_run_code(&mut self, class: TypeRef) -> Result<bool> {
        let Some(code) = &mut self.code else { return Ok(false) };
        if self.is_code_paused || matches!(self.is_known_plain.get(class.index()), Some(true)) {
            return Ok(false);
        }
        std::hint::cold_path();
        self.is_known_plain.resize(self.is_known_plain.len().max(class.index() + 1), false);
        self.is_known_plain[class.index()] = code.is_plain(class)?;
        Ok(!self.is_known_plain[class.index()])
    }

    /// Makes a tree of one object, has the game's code change it, and writes that.
    fn run_code<'a, 's: 'a>(
        &mut self,
        input: &mut dyn Decoder<'a>,
        out: &mut dyn Encoder<'s>,
        place: Place,
    ) -> Result<()> {
        let mut tree = ValueEncoder::for_part(out.state().schema);
        let outer = self.positions.replace(Positions::starting_at(input.offset()));
        self.is_code_paused = true;
        self.data(input, &mut tree as &mut dyn Encoder, Place { declared: place.ty, ..place })?;
        self.is_code_paused = false;
        let positions = std::mem::replace(&mut self.positions, outer).unwrap_or_default();
        let locate = |error: Error| {
            let offset = positions.find(&error);
            input.locate_at(error, offset)
        };
        let mut object = tree.into_value();
        let warnings = self.code.as_mut().map_or(Ok(Vec::new()), |code| code.run(place.ty, &mut object));
        let warnings: Vec<_> = warnings.map_err(locate)?.into_iter().map(locate).collect();
        self.write_tree(&object, out, place).map_err(locate)?;
        input.state().notes.extend(warnings);
        Ok(())
    }

    /// Writes a value that needs no more of the game's code.
    pub(crate) fn write_tree<'s, E: Encoder<'s> + ?Sized>(
        &mut self,
        value: &Value,
        out: &mut E,
        place: Place,
    ) -> Result<()> {
        // Most defaults and keys are not worth making a decoder for.
        match (place.holds, value) {
            _ if place.ty != place.declared => {}
            (Holds::Text, Value::String(text)) => return out.leaf(place, Leaf::Text(text)),
            (Holds::Plain(primitive), Value::Bool(_) | Value::Int(_) | Value::Single(_)) => {
                let bytes = &mut [0; Primitive::MAX_SIZE][..primitive.size()];
                value.to_plain(primitive, bytes)?;
                return out.leaf(place, Leaf::Plain(primitive, bytes));
            }
            _ => {}
        }
        let mut input = ValueDecoder::for_part(out.state().schema, value);
        let (was_paused, positions) = (std::mem::replace(&mut self.is_code_paused, true), self.positions.take());
        let written = self.value(&mut input as &mut dyn Decoder, out.as_dyn(), &place);
        (self.is_code_paused, self.positions) = (was_paused, positions);
        written
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
#[rustfmt::skip]
fn nested<'a, 's, D: Decoder<'a> + ?Sized, E: Encoder<'s> + ?Sized>(
    input: &mut D,
    out: &mut E,
    walk: impl FnOnce(&mut D, &mut E) -> Result<()>,
) -> Result<()> {
    read::nested(input, #[inline(always)] |input| {
        write::nested(out, #[inline(always)] |out| walk(input, out))
    })
}

#[inline(never)]
fn plain<'a, 's, D: Decoder<'a> + ?Sized, E: Encoder<'s> + ?Sized>(
    input: &mut D,
    out: &mut E,
    place: &Place,
    ty: TypeRef,
    primitive: Primitive,
) -> Result<()> {
    let bytes = &mut [0; Primitive::MAX_SIZE][..primitive.size()];
    input.plain(primitive, bytes)?;
    out.leaf(place.holding(ty), Leaf::Plain(primitive, bytes))
}

/// The number of items in an array of type `name` that has these `lengths`.
fn grid_size(lengths: &[i32], name: &TypeName, purpose: Purpose) -> Result<usize> {
    let rank = name.array_ranks.last().map_or(0, |&rank| usize::from(rank));
    // A reader's name does not give the rank, so a type that was found by one may have any.
    if lengths.len() < 2 || (purpose == Purpose::Source && lengths.len() != rank) {
        return Err(Error::new(format!("`{name}` needs {rank} lengths, found {}", lengths.len())));
    }
    let times = |size: i32, &length: &i32| size.checked_mul(length).filter(|_| length >= 0);
    let size = lengths.iter().try_fold(1, times).ok_or_else(|| Error::new("no array can have these lengths"))?;
    Ok(size as usize)
}

/// Gives the path that was current before.
#[inline(never)]
fn enter(positions: &mut Positions, via: Via, offset: usize) -> u64 {
    let outer = positions.path;
    if let Some(step) = via.step() {
        positions.enter(&step, offset);
    }
    outer
}

/// Adds `via` to the path of an error, and of the notes after the `earlier` ones.
#[cold]
fn report(input: &mut dyn Decoder, via: Via, level: usize, earlier: usize, result: Result<()>) -> Result<()> {
    let result = result.or_else(|error| {
        let error = input.locate(error);
        let is_passed = input.state().can_note() && !matches!(via, Via::Entry(_)) && input.recover(level);
        if is_passed { input.note(error) } else { Err(error) }
    });
    for note in &mut input.state().notes[earlier..] {
        *note = via.blame(note.clone());
    }
    result.map_err(|error| via.blame(error))
}
