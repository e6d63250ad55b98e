//! Finding members among the named fields of a file, which may be in any order, missing or unknown.
//!
//! Fields are taken as they come while they are in the declared order. That is all that MonoGame accepts,
//! and the only way to tell apart two members of one name. At the first field that is not, the rest of
//! the object is looked over once, and each field is given to a member.

use std::borrow::Cow;

use super::{Decoder, Purpose};
use crate::schema::{Member, Schema, TypeRef};
use crate::text::clip;
use crate::{Error, Result};

/// The name of XML's text among its elements.
pub(crate) const TEXT: &str = "";

/// A decoder whose objects are named fields.
pub(crate) trait Fields<'a>: Decoder<'a> {
    /// A position between two fields.
    type Mark: Copy;

    /// The search in the current object.
    fn search(&mut self) -> &mut Search<'a, Self::Mark>;

    /// The current object's type, and what it can hold.
    fn slots(&self) -> Result<(TypeRef, Vec<Slot<'a>>)>;

    /// Moves into the next field, if it is called `name`.
    fn enter(&mut self, name: &str) -> Result<bool>;

    /// Whether the object has no more fields.
    fn is_at_end(&mut self) -> Result<bool>;

    /// Steps over the next field, and gives its name.
    fn skip_field(&mut self) -> Result<Cow<'a, str>>;

    /// The current position, and its offset in the file.
    fn mark(&self) -> (Self::Mark, usize);

    fn seek(&mut self, mark: Self::Mark);
}

/// Something that a field can be given to.
pub(crate) struct Slot<'a> {
    pub(crate) name: &'a str,
    pub(crate) aliases: &'a [String],
    /// Whether it takes any number of fields, as a flattened list does.
    pub(crate) repeats: bool,
}

impl<'a> Slot<'a> {
    pub(crate) fn of(member: &'a Member) -> Self {
        Self { name: &member.name, aliases: &member.aliases, repeats: false }
    }

    /// One for each part of `ty` that a file for `purpose` has.
    pub(crate) fn all(schema: &'a Schema, ty: TypeRef, purpose: Purpose) -> Vec<Self> {
        let members = schema.parts(ty).iter().map(|part| &part.member);
        members.filter(|member| purpose.has(member)).map(Self::of).collect()
    }
}

/// How far the reading of one object has come.
pub(crate) struct Search<'a, M> {
    /// The slot that is being filled.
    pub(crate) slot: usize,
    plan: Option<Box<Plan<'a, M>>>,
}

impl<M> Search<'_, M> {
    pub(crate) const NEW: Self = Self { slot: 0, plan: None };
}

struct Plan<'a, M> {
    /// The one to be read next comes last.
    fields: Vec<Field<'a, M>>,
    end: M,
}

struct Field<'a, M> {
    name: Cow<'a, str>,
    mark: M,
    offset: usize,
    slot: Option<usize>,
}

/// Moves into the field of the next slot, which is called `name`, if there is one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn find<'a, F: Fields<'a>>(input: &mut F, name: &str) -> Result<bool> {
    let search = input.search();
    let (slot, has_plan) = (search.slot, search.plan.is_some());
    search.slot += 1;
    if has_plan { find_by_plan(input, slot) } else { find_in_order(input, slot, name) }
}

/// Moves into the next field of `slot`, if there is one.
#[inline]
pub(crate) fn find_for<'a, F: Fields<'a>>(input: &mut F, slot: usize, name: &str) -> Result<bool> {
    if input.search().plan.is_some() { find_by_plan(input, slot) } else { find_in_order(input, slot, name) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn find_in_order<'a, F: Fields<'a>>(input: &mut F, slot: usize, name: &str) -> Result<bool> {
    if input.enter(name)? {
        return Ok(true);
    }
    if input.is_at_end()? { Ok(false) } else { find_by_plan(input, slot) }
}

#[cold]
fn find_by_plan<'a, F: Fields<'a>>(input: &mut F, slot: usize) -> Result<bool> {
    if input.search().plan.is_none() {
        make_plan(input, slot)?;
    }
    match follow_plan(input, slot) {
        Some(name) => input.enter(&name),
        None => Ok(false),
    }
}

/// If there is a plan, moves to the next field of `slot` and gives its name, or else to the object's end.
pub(crate) fn follow_plan<'a, F: Fields<'a>>(input: &mut F, slot: usize) -> Option<Cow<'a, str>> {
    let plan = input.search().plan.as_mut()?;
    let field = plan.fields.pop_if(|field| field.slot == Some(slot));
    let mark = field.as_ref().map_or(plan.end, |field| field.mark);
    input.seek(mark);
    field.map(|field| field.name)
}

/// Moves to the end of the object, past any fields that no member asked for.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn finish<'a, F: Fields<'a>>(input: &mut F) -> Result<()> {
    if input.search().plan.is_some() {
        follow_plan(input, usize::MAX);
    } else if !input.is_at_end()? {
        make_plan(input, usize::MAX)?;
    }
    Ok(())
}

#[cold]
fn make_plan<'a, F: Fields<'a>>(input: &mut F, first_slot: usize) -> Result<()> {
    let mut fields = Vec::new();
    while !input.is_at_end()? {
        let (mark, offset) = input.mark();
        fields.push(Field { name: input.skip_field()?, mark, offset, slot: None });
    }
    let (owner, slots) = input.slots()?;
    assign(&mut fields, &slots, first_slot);
    for field in fields.iter().filter(|field| field.slot.is_none()) {
        // A save may have members that are gone, but text was never one.
        if input.purpose() != Purpose::Save || field.name == TEXT {
            let mistake = unknown(input, &field.name, owner, &slots);
            input.note(input.locate_at(mistake, field.offset))?;
        } else if input.state().is_new_change(owner, field.name.clone()) {
            let dropped = unknown(input, &field.name, owner, &slots).with_code("save-member-dropped");
            let dropped = input.locate_at(dropped, field.offset);
            input.state().warnings.push(dropped);
        }
    }
    fields.retain(|field| field.slot.is_some());
    fields.sort_by_key(|field| field.slot);
    fields.reverse();
    input.search().plan = Some(Box::new(Plan { fields, end: input.mark().0 }));
    Ok(())
}

/// Fields in the declared order come first, then present names, then aliases.
fn assign<M>(fields: &mut [Field<M>], slots: &[Slot], first_slot: usize) {
    let mut is_free: Vec<_> = (0..slots.len()).map(|index| index >= first_slot).collect();
    let mut in_order = fields.iter_mut().peekable();
    for (index, slot) in slots.iter().enumerate() {
        while is_free[index]
            && let Some(field) = in_order.next_if(|field| field.name == slot.name)
        {
            (field.slot, is_free[index]) = (Some(index), slot.repeats);
        }
    }
    for takes_aliases in [false, true] {
        for field in fields.iter_mut().filter(|field| field.slot.is_none()) {
            let is_alias = |slot: &Slot| takes_aliases && slot.aliases.iter().any(|alias| *alias == field.name);
            let fits = |&index: &usize| is_free[index] && (slots[index].name == field.name || is_alias(&slots[index]));
            if let Some(index) = (0..slots.len()).find(fits) {
                (field.slot, is_free[index]) = (Some(index), slots[index].repeats);
            }
        }
    }
}

fn unknown<'a>(input: &mut impl Fields<'a>, name: &str, owner: TypeRef, slots: &[Slot]) -> Error {
    let known: Vec<_> = slots.iter().map(|slot| slot.name).filter(|&name| name != TEXT).collect();
    if known.contains(&name) {
        return Error::new(format!("{} is given twice", input.quote(name)));
    }
    let owner = input.state().schema.name(owner);
    let error = match name {
        TEXT => Error::new(format!("expected the members of `{owner}`, found text")),
        _ => Error::new(format!("`{owner}` has no member `{}`", clip(name))),
    };
    if known.is_empty() {
        return error;
    }
    error.with_hint(format!("its members are {}", clip(&known.join(", ")))).suggesting(name, &known)
}

/// Moves to `member`, if the file has it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn has_member<'a, D: Decoder<'a> + ?Sized>(input: &mut D, member: &'a Member) -> Result<bool> {
    Ok(input.purpose().has(member) && input.member(member)?)
}

/// Fails if a file must have `member` of `class`. A save need have none, but that is reported.
#[inline]
pub(super) fn check_optional<'a, D: Decoder<'a> + ?Sized>(
    input: &mut D,
    class: TypeRef,
    member: &'a Member,
) -> Result<()> {
    if input.purpose() == Purpose::Save && member.in_xml && !member.omit_if_empty {
        report_default(input, class, member);
    }
    let is_required = match input.purpose() {
        Purpose::Source => member.in_xml && !member.optional,
        Purpose::Unpacked => member.in_xnb,
        _ => false,
    };
    if !is_required {
        return Ok(());
    }
    let class = input.state().schema.name(class);
    input.note(Error::new(format!("{} is missing, and `{class}` requires it", input.quote(&member.name))))
}

/// Reports, once, that a save has no value for `member`.
#[cold]
pub(super) fn report_default<'a, D: Decoder<'a> + ?Sized>(input: &mut D, class: TypeRef, member: &'a Member) {
    if input.state().is_new_change(class, Cow::Borrowed(&member.name)) {
        let (name, class) = (input.quote(&member.name), input.state().schema.name(class));
        let defaulted = Error::new(format!("the save has no value for {name} of `{class}`"));
        let defaulted = input.locate(defaulted.with_code("save-member-defaulted"));
        input.state().warnings.push(defaulted);
    }
}

/// Whether a null in `member` counts as missing, as it does in a save if the member is no longer an `Option`.
#[inline]
pub(super) fn is_null_missing<'a, D: Decoder<'a> + ?Sized>(input: &mut D, member: &Member) -> Result<bool> {
    match input.purpose() {
        Purpose::Source if !member.allow_null && !input.is_implied() => {
            Err(Error::new(format!("{} cannot be null", input.quote(&member.name))))
        }
        purpose => Ok(purpose == Purpose::Save && !member.allow_null),
    }
}
