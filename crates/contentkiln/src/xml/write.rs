//! Writing dynamic values, laid out as XNA's `IntermediateSerializer` lays them out.

use std::collections::HashMap;

use super::members::item_name;
use super::read::{ITEM, packed};
use super::scalar::{format_enum, format_primitive};
use crate::schema::{Dynamic, Kind, Member, Primitive, Schema, TypeName, TypeRef, Value, pipeline_name};
use crate::{Error, MAX_NESTING, Result};

/// Stands for text among the names of elements.
const TEXT: &str = "";

struct Printer<'s> {
    schema: &'s Schema,
    xml: String,
    /// The namespace of the asset's type, which alone gets an alias.
    namespace: &'s str,
    /// Whether to honour [`Member::omit_if_empty`].
    may_omit: bool,
    depth: usize,
    /// Whether the latest start tag still lacks its `>`, and so may yet become `<a />`.
    is_tag_open: bool,
    /// Whether the current element holds text, after which white space would be data.
    has_text: bool,
    /// What the flattened members that were just written would take for their own, if it came next.
    claimed: Vec<String>,
    numbers: HashMap<usize, usize>,
    pending: Vec<usize>,
    externals: Vec<(TypeRef, String)>,
}

pub(super) fn document(
    document: &Dynamic,
    schema: &Schema,
    attributes: &[(&str, u32)],
    may_omit: bool,
) -> Result<String> {
    let (ty, root) = document.root.value.concrete(document.root.ty);
    let mut printer = Printer {
        schema,
        xml: r#"<?xml version="1.0" encoding="utf-8"?>"#.to_owned(),
        namespace: if keyword(schema.name(ty)).is_some() { "" } else { schema.name(ty).namespace() },
        may_omit,
        depth: 0,
        is_tag_open: false,
        has_text: false,
        claimed: Vec::new(),
        numbers: HashMap::new(),
        pending: Vec::new(),
        externals: Vec::new(),
    };
    printer.open("XnaContent")?;
    attributes.iter().for_each(|(name, number)| printer.attribute(name, &number.to_string()));
    if !printer.namespace.is_empty() {
        printer.attribute(&format!("xmlns:{}", printer.alias()), printer.namespace);
    }
    printer.open("Asset")?;
    printer.typed_content(None, ty, root, ITEM)?;
    printer.close("Asset");
    printer.resources(document)?;
    printer.external_references()?;
    printer.close("XnaContent");
    Ok(printer.xml)
}

fn keyword(name: &TypeName) -> Option<&'static str> {
    let system = name.path.strip_prefix("System.").filter(|_| name.array_ranks.is_empty())?;
    let primitive = Primitive::ALL.iter().find(|primitive| primitive.name() == system);
    primitive.map_or((system == "Object").then_some("object"), |primitive| primitive.keyword())
}

impl<'s> Printer<'s> {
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

    fn end_start_tag(&mut self) {
        if std::mem::take(&mut self.is_tag_open) {
            self.xml.push('>');
        }
    }

    fn new_line(&mut self) {
        if !self.has_text {
            self.xml.push('\n');
            self.xml.extend(std::iter::repeat_n("  ", self.depth));
        }
    }

    fn open(&mut self, name: &str) -> Result<()> {
        if self.depth > 2 * MAX_NESTING {
            return Err(Error::too_deep());
        }
        let fits = |mark: char| mark.is_alphanumeric() || "_-.".contains(mark);
        if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') || !name.chars().all(fits) {
            return Err(Error::new(format!("`{name}` cannot be the name of an XML element")));
        }
        self.check_unclaimed(name)?;
        self.claimed.clear();
        self.end_start_tag();
        self.new_line();
        self.xml.extend(["<", name]);
        (self.depth, self.is_tag_open, self.has_text) = (self.depth + 1, true, false);
        Ok(())
    }

    fn close(&mut self, name: &str) {
        self.depth -= 1;
        self.claimed.clear();
        if std::mem::take(&mut self.is_tag_open) {
            self.xml += " />";
        } else {
            self.new_line();
            self.xml.extend(["</", name, ">"]);
        }
        self.has_text = false;
    }

    fn attribute(&mut self, name: &str, value: &str) {
        self.xml.extend([" ", name, "=\""]);
        self.escape(value);
        self.xml.push('"');
    }

    fn text(&mut self, text: &str) {
        self.end_start_tag();
        self.has_text = true;
        self.escape(text);
    }

    fn escape(&mut self, text: &str) {
        for character in text.chars() {
            match character {
                '<' => self.xml += "&lt;",
                '>' => self.xml += "&gt;",
                '&' => self.xml += "&amp;",
                '"' if self.is_tag_open => self.xml += "&quot;",
                '\t' | '\n' if !self.is_tag_open => self.xml.push(character),
                '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => self.xml += &format!("&#x{:X};", u32::from(character)),
                _ => self.xml.push(character),
            }
        }
    }

    fn element(&mut self, name: &str, declared: TypeRef, value: &Value, items: &str) -> Result<()> {
        self.open(name)?;
        let (ty, value) = value.concrete(declared);
        let implied = match self.schema.kind(declared) {
            Kind::Choice(choice) => choice.declared,
            _ => declared,
        };
        self.typed_content(Some(implied), ty, value, items)?;
        self.close(name);
        Ok(())
    }

    fn typed_content(&mut self, implied: Option<TypeRef>, ty: TypeRef, value: &Value, items: &str) -> Result<()> {
        if *value == Value::Null && !matches!(self.schema.kind(ty), Kind::Shared(_)) {
            self.attribute("Null", "true");
            return Ok(());
        }
        if implied != Some(ty) {
            self.attribute("Type", &self.spell(self.schema.name(ty)));
        }
        self.content(ty, value, items)
    }

    fn content(&mut self, ty: TypeRef, value: &Value, items: &str) -> Result<()> {
        match (self.schema.kind(ty), value) {
            // MonoGame reads these only from an empty element, as zero.
            (Kind::Primitive(primitive @ (Primitive::Decimal | Primitive::DateTime)), _)
                if *value == primitive.zero() => {}
            (Kind::Primitive(primitive), _) => self.text(&format_primitive(*primitive, value)?),
            (Kind::Enum(named), Value::Int(number)) => self.text(&format_enum(named, *number)),
            (Kind::Class(_), Value::Object(values)) => {
                for (member, value) in self.schema.members(ty).iter().zip(values) {
                    self.member(member, value, items).map_err(|error| error.in_member(&member.name))?;
                }
            }
            (Kind::Array(item) | Kind::List(item), Value::List(values)) => self.list(*item, values.iter(), items)?,
            (Kind::Array(item) | Kind::List(item), Value::Bytes(bytes)) => {
                self.list(*item, bytes.iter().map(|&byte| Value::Int(byte.into())), items)?;
            }
            (Kind::Dictionary(key_type, value_type), Value::Map(entries)) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    self.open(items)?;
                    self.element("Key", *key_type, key, ITEM)
                        .and_then(|()| self.element("Value", *value_type, value, ITEM))
                        .map_err(|error| error.in_item(index))?;
                    self.close(items);
                }
            }
            (Kind::Nullable(inner), _) => self.content(*inner, value, items)?,
            (Kind::Shared(_), Value::Null) => {}
            (Kind::Shared(_), Value::Shared(index)) => {
                let number = *self.numbers.entry(*index).or_insert_with(|| {
                    self.pending.push(*index);
                    self.pending.len()
                });
                self.text(&format!("#Resource{number}"));
            }
            (Kind::External(_), Value::External(name)) if name.is_empty() => {}
            (Kind::External(target), Value::External(name)) => {
                self.externals.push((*target, format!("{name}.xnb")));
                self.open("Reference")?;
                self.text(&format!("#External{}", self.externals.len()));
                self.close("Reference");
            }
            (Kind::MultiArray(_), _) => return Err(Error::new("XML has no form for an array of several dimensions")),
            _ => return Err(value.unexpected(format_args!("`{}`", self.schema.name(ty)))),
        }
        Ok(())
    }

    fn member(&mut self, member: &Member, value: &Value, items: &str) -> Result<()> {
        let is_empty = match value {
            Value::List(items) => items.is_empty(),
            Value::Bytes(bytes) => bytes.is_empty(),
            Value::Map(entries) => entries.is_empty(),
            _ => *value == Value::Null,
        };
        let items = item_name(member, items);
        match value {
            _ if !member.in_xml => Ok(()),
            Value::Absent => Ok(()),
            _ if is_empty && member.omit_if_empty && self.may_omit => Ok(()),
            Value::Null if !member.allow_null => Err(Error::new("this member cannot be null")),
            Value::Null if member.flatten => Err(Error::new("a flattened member has no element to mark as null")),
            _ if member.flatten => self.flattened(member.ty, value, items, is_empty),
            _ => self.element(&member.name, member.ty, value, items),
        }
    }

    fn flattened(&mut self, ty: TypeRef, value: &Value, items: &str, is_empty: bool) -> Result<()> {
        let claim = match self.schema.kind(self.schema.without_nullable(ty)) {
            Kind::Class(_) | Kind::External(_) => return self.content(ty, value, items),
            Kind::Array(item) | Kind::List(item) if packed(self.schema, *item).is_none() => items,
            Kind::Dictionary(..) => items,
            _ => TEXT,
        };
        if !is_empty {
            self.check_unclaimed(claim)?;
        }
        self.content(ty, value, items).map(|()| self.claimed.push(claim.to_owned()))
    }

    fn check_unclaimed(&self, name: &str) -> Result<()> {
        if self.claimed.iter().any(|claimed| claimed == name) {
            return Err(Error::new("this would be read back as a part of the flattened member before it")
                .with_hint("give their items different names, or flatten only one of them"));
        }
        Ok(())
    }

    fn list(
        &mut self,
        ty: TypeRef,
        values: impl Iterator<Item = impl std::borrow::Borrow<Value>>,
        items: &str,
    ) -> Result<()> {
        let primitive = packed(self.schema, ty);
        if primitive == Some(Primitive::CurveKey) {
            // XNA writes `<Keys></Keys>` for a curve with no keys.
            self.text("");
        }
        for (index, value) in values.enumerate() {
            let written = match primitive {
                Some(primitive) => format_primitive(primitive, value.borrow()).map(|text| {
                    self.text(if index == 0 { "" } else { " " });
                    self.text(&text);
                }),
                None => self.element(items, ty, value.borrow(), ITEM),
            };
            written.map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }

    fn resources(&mut self, document: &Dynamic) -> Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        self.open("Resources")?;
        let mut written = 0;
        while let Some(&index) = self.pending.get(written) {
            let resource = document.resources.get(index).ok_or_else(|| Error::new("a shared object is missing"))?;
            let (ty, value) = resource.value.concrete(resource.ty);
            written += 1;
            self.open("Resource")?;
            self.attribute("ID", &format!("#Resource{written}"));
            self.typed_content(None, ty, value, ITEM).map_err(|error| error.in_resource(index))?;
            self.close("Resource");
        }
        self.close("Resources");
        Ok(())
    }

    fn external_references(&mut self) -> Result<()> {
        if self.externals.is_empty() {
            return Ok(());
        }
        self.open("ExternalReferences")?;
        for (number, (target, file)) in (1..).zip(std::mem::take(&mut self.externals)) {
            let target = self.schema.name(target);
            self.open("ExternalReference")?;
            self.attribute("ID", &format!("#External{number}"));
            self.attribute("TargetType", &pipeline_name(target).unwrap_or_else(|| target.to_string()));
            self.text(&file);
            self.close("ExternalReference");
        }
        self.close("ExternalReferences");
        Ok(())
    }
}
