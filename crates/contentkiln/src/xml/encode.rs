//! XnaContent XML as an [`Encoder`].

use super::flatten::{self, COMPONENTS, Flat, ITEM, item_name, packed};
use super::printer::Printer;
use super::scalar::{format_enum, format_plain};
use crate::schema::{Holds, Kind, Part, Place, Primitive, Schema, TypeName, TypeRef, pipeline_name};
use crate::walk::fields::TEXT;
use crate::walk::{Encoder, Leaf, Purpose, WriteState};
use crate::{Error, Result};

pub(crate) struct XmlEncoder<'s> {
    state: WriteState<'s>,
    purpose: Purpose,
    /// Whether to honour [`Member::omit_if_empty`](crate::schema::Member::omit_if_empty).
    pub(crate) may_omit: bool,
    out: Printer,
    root_attributes: Vec<(&'static str, u32)>,
    /// The namespace of the asset's type, which alone gets an alias.
    namespace: &'s str,
    /// The value that was announced last.
    next: Slot<'s>,
    open: Vec<Open<'s>>,
    /// What the flattened members that were just written would take for their own, if it came next.
    claimed: Vec<&'s str>,
    resource_count: usize,
    externals: Vec<(TypeRef, String)>,
}

/// How a value stands in its owner.
#[derive(Clone, Copy)]
struct Slot<'s> {
    name: &'s str,
    /// The element name of its items.
    items: &'s str,
    is_flat: bool,
    omit_if_empty: bool,
}

impl<'s> Slot<'s> {
    fn named(name: &'s str) -> Self {
        Self { name, items: ITEM, is_flat: false, omit_if_empty: false }
    }
}

#[derive(Clone, Copy)]
struct Open<'s> {
    slot: Slot<'s>,
    place: Place,
    /// A list's element waits for its first item, since an empty one may be left out.
    has_items: bool,
    is_packed: bool,
}

fn keyword(name: &TypeName) -> Option<&'static str> {
    let system = name.path.strip_prefix("System.").filter(|_| name.array_ranks.is_empty())?;
    let primitive = Primitive::ALL.iter().find(|primitive| primitive.name() == system);
    primitive.map_or((system == "Object").then_some("object"), |primitive| primitive.keyword())
}

impl<'s> XmlEncoder<'s> {
    pub(crate) fn new(schema: &'s Schema, purpose: Purpose, root_attributes: &[(&'static str, u32)]) -> Self {
        Self {
            state: WriteState::new(schema),
            purpose,
            may_omit: true,
            out: Printer::default(),
            root_attributes: root_attributes.to_vec(),
            namespace: "",
            next: Slot::named("Asset"),
            open: Vec::new(),
            claimed: Vec::new(),
            resource_count: 0,
            externals: Vec::new(),
        }
    }

    pub(crate) fn reserve(&mut self, size: usize) {
        self.out.xml.reserve(size);
    }

    pub(crate) fn finish(mut self) -> Result<String> {
        if self.resource_count > 0 {
            self.out.close("Resources");
        }
        if !self.externals.is_empty() {
            self.out.open("ExternalReferences")?;
            for (number, (target, name)) in (1..).zip(&self.externals) {
                let target = self.state.schema.name(*target);
                self.out.open("ExternalReference")?;
                self.out.attribute("ID", &format!("#External{number}"));
                self.out.attribute("TargetType", &pipeline_name(target).unwrap_or_else(|| target.to_string()));
                self.out.text(&format!("{name}.xnb"));
                self.out.close("ExternalReference");
            }
            self.out.close("ExternalReferences");
        }
        self.out.close("XnaContent");
        Ok(self.out.xml)
    }

    fn alias(&self) -> &'s str {
        self.namespace.rsplit('.').next().unwrap_or(self.namespace)
    }

    fn spell(&self, name: &TypeName) -> String {
        if let Some(keyword) = keyword(name) {
            return keyword.to_owned();
        }
        let mut text = name.plain_path();
        if !self.namespace.is_empty() && name.namespace() == self.namespace {
            text.replace_range(..=self.namespace.len(), &format!("{}:", self.alias()));
        }
        if !name.arguments.is_empty() {
            let arguments: Vec<_> = name.arguments.iter().map(|argument| self.spell(argument)).collect();
            text += &format!("[{}]", arguments.join(","));
        }
        text + &name.array_brackets()
    }

    fn header(&mut self, root: &'s TypeName) -> Result<()> {
        self.out.xml += r#"<?xml version="1.0" encoding="utf-8"?>"#;
        self.out.open("XnaContent")?;
        self.root_attributes.iter().for_each(|(name, number)| self.out.attribute(name, &number.to_string()));
        if keyword(root).is_none() && !root.namespace().is_empty() {
            self.namespace = root.namespace();
            self.out.attribute(&format!("xmlns:{}", self.alias()), self.namespace);
        }
        Ok(())
    }

    fn open_element(&mut self, name: &str) -> Result<()> {
        self.check_unclaimed(name)?;
        self.claimed.clear();
        self.out.open(name)
    }

    fn close_element(&mut self, name: &str) {
        self.claimed.clear();
        self.out.close(name);
    }

    /// The name that a flattened value would take for its own in whatever follows it.
    fn claim(&self, slot: Slot<'s>, place: Place) -> Option<&'s str> {
        match Flat::of(self.state.schema, place.ty) {
            Flat::Members | Flat::Reference => None,
            Flat::Items => Some(slot.items),
            Flat::Text => Some(TEXT),
        }
    }

    fn check_unclaimed(&self, name: &str) -> Result<()> {
        if self.claimed.contains(&name) {
            return Err(Error::new("this would be read back as a part of the flattened member before it")
                .with_hint("give their items different names, or flatten only one of them"));
        }
        Ok(())
    }

    /// Starts a value's element. `is_standalone` is for a root or a shared object, which always names its type.
    fn start(&mut self, slot: Slot<'s>, place: Place, is_standalone: bool, is_null: bool) -> Result<()> {
        let schema = self.state.schema;
        if slot.is_flat && place.ty != place.declared {
            return Err(schema.misfit(place.declared, place.ty));
        } else if slot.is_flat {
            return self.claim(slot, place).map_or(Ok(()), |name| self.check_unclaimed(name));
        }
        if is_standalone && self.resource_count == 0 {
            self.header(schema.name(place.ty))?;
        }
        self.open_element(slot.name)?;
        if is_standalone && self.resource_count > 0 {
            self.out.attribute("ID", &format!("#Resource{}", self.resource_count));
        }
        let implied =
            if let Kind::Choice(choice) = schema.kind(place.declared) { choice.declared } else { place.declared };
        if is_null {
            self.out.attribute("Null", "true");
        } else if is_standalone || place.ty != implied {
            self.out.attribute("Type", &self.spell(schema.name(place.ty)));
        }
        Ok(())
    }

    fn end(&mut self, slot: Slot<'s>, place: Place) {
        if slot.is_flat { self.claimed.extend(self.claim(slot, place)) } else { self.close_element(slot.name) }
    }

    fn start_list(&mut self, list: Open<'s>) -> Result<()> {
        self.start(list.slot, list.place, self.open.len() == 1, false)
    }

    /// Without it, three `Vector2` in a save could be read as two `Vector3`.
    fn state_components(&mut self, list: Open) {
        use Primitive::{Boolean, Char, Color, TimeSpan};
        let item = packed(self.state.schema.parts(list.place.ty)[0].place);
        if let Some(item) = item.filter(|item| !matches!(item, Boolean | Char | Color | TimeSpan)) {
            self.out.attribute(COMPONENTS, &item.components().len().max(1).to_string());
        }
    }

    fn is_dictionary(&self, list: Open) -> bool {
        matches!(self.state.schema.kind(list.place.ty), Kind::Dictionary(..))
    }

    fn innermost(&mut self) -> &mut Open<'s> {
        self.open.last_mut().expect("a value is open")
    }
}

impl<'s> Encoder<'s> for XmlEncoder<'s> {
    fn state(&mut self) -> &mut WriteState<'s> {
        &mut self.state
    }

    fn purpose(&self) -> Purpose {
        self.purpose
    }

    fn size(&self) -> usize {
        self.out.xml.len()
    }

    fn standalone(&mut self, number: Option<usize>, _: TypeRef) -> Result<()> {
        if number == Some(0) {
            self.out.open("Resources")?;
        }
        if let Some(number) = number {
            (self.next, self.resource_count) = (Slot::named("Resource"), number + 1);
        }
        Ok(())
    }

    fn leaf(&mut self, place: Place, leaf: Leaf) -> Result<()> {
        let slot = self.next;
        match leaf {
            Leaf::Plain(primitive, bytes) if self.open.last().is_some_and(|list| list.is_packed) => {
                return format_plain(primitive, bytes).map(|text| self.out.text(&text));
            }
            Leaf::Null if slot.omit_if_empty => return Ok(()),
            Leaf::Null if slot.is_flat && place.allow_null => {
                return Err(Error::new("a flattened member has no element to mark as null"));
            }
            Leaf::Null => place.check_null()?,
            _ => {}
        }
        self.start(slot, place, self.open.is_empty(), matches!(leaf, Leaf::Null) && place.holds != Holds::Shared)?;
        match leaf {
            Leaf::Null | Leaf::External("") => {}
            // MonoGame reads these only from an empty element, as zero.
            Leaf::Plain(Primitive::Decimal | Primitive::DateTime, bytes) if bytes.iter().all(|&byte| byte == 0) => {}
            Leaf::Plain(primitive, bytes) => self.out.text(&format_plain(primitive, bytes)?),
            Leaf::Number(bytes) => {
                let named = self.state.schema.named_numbers(place.ty);
                self.out.text(&format_enum(named, named.underlying.integer_in(bytes)));
            }
            Leaf::Text(text) => self.out.text(text),
            Leaf::Shared(number) => self.out.text(&format!("#Resource{}", number + 1)),
            Leaf::External(name) => {
                self.externals.push((self.state.schema.target_of(place.ty), name.to_owned()));
                self.open_element("Reference")?;
                self.out.text(&format!("#External{}", self.externals.len()));
                self.close_element("Reference");
            }
        }
        self.end(slot, place);
        Ok(())
    }

    fn begin_object(&mut self, place: Place) -> Result<usize> {
        if let Kind::MultiArray(_) = self.state.schema.kind(place.ty) {
            return Err(flatten::no_grids());
        }
        self.start(self.next, place, self.open.is_empty(), false)?;
        self.open.push(Open { slot: self.next, place, has_items: true, is_packed: false });
        Ok(0)
    }

    fn member(&mut self, part: &'s Part) -> Result<()> {
        let (member, owners) = (&part.member, self.innermost().slot.items);
        let omit_if_empty = member.omit_if_empty && self.may_omit;
        self.next =
            Slot { name: &member.name, items: item_name(member, owners), is_flat: member.flatten, omit_if_empty };
        Ok(())
    }

    fn end_object(&mut self, place: Place, _: usize) -> Result<()> {
        let slot = self.innermost().slot;
        self.open.pop();
        self.end(slot, place);
        Ok(())
    }

    fn begin_list(&mut self, place: Place) -> Result<usize> {
        let is_packed = matches!(self.state.schema.parts(place.ty), [item] if packed(item.place).is_some());
        self.open.push(Open { slot: self.next, place, has_items: false, is_packed });
        Ok(0)
    }

    fn item(&mut self) -> Result<()> {
        let list = *self.innermost();
        self.innermost().has_items = true;
        if !list.has_items {
            self.start_list(list)?;
            if self.purpose == Purpose::Save && list.is_packed && !list.slot.is_flat {
                self.state_components(list);
            }
        } else if list.is_packed {
            self.out.text(" ");
        }
        self.next = Slot::named(list.slot.items);
        if self.is_dictionary(list) {
            if list.has_items {
                self.close_element(list.slot.items);
            }
            self.next = Slot::named("Key");
            self.open_element(list.slot.items)?;
        }
        Ok(())
    }

    fn entry_value(&mut self) -> Result<()> {
        self.next = Slot::named("Value");
        Ok(())
    }

    fn end_list(&mut self, place: Place, _: usize, _: usize) -> Result<()> {
        let list = *self.innermost();
        let is_omitted = !list.has_items && list.slot.omit_if_empty && place.ty == place.declared;
        if list.has_items && self.is_dictionary(list) {
            self.close_element(list.slot.items);
        } else if !list.has_items && !is_omitted && !list.slot.is_flat {
            self.start_list(list)?;
            // XNA writes `<Keys></Keys>` for a curve with no keys.
            if list.is_packed && self.state.schema.parts(place.ty)[0].place.packable() == Some(Primitive::CurveKey) {
                self.out.text("");
            }
        }
        self.open.pop();
        if !is_omitted {
            self.end(list.slot, place);
        }
        Ok(())
    }
}
