//! The text of a schema file.

use std::collections::{BTreeMap, HashMap};

use super::outline::Outline;
use super::stock::{Stock, natural_label, primitive_label};
use super::words::Printer;
use super::{AssetName, FORMAT_VERSION, Fallback, Language, MAGIC, Rules};
use crate::schema::{Class, Kind, Member, Primitive, Schema, Tagging, TypeName, TypeRef};

/// What a type's code has said, as in [`Entry`](super::Entry).
#[derive(Default)]
pub(super) struct Captured {
    pub(super) is_root: bool,
    pub(super) is_built_in_rust: bool,
    pub(super) is_closed: bool,
    pub(super) is_ordered: bool,
    pub(super) has_equals: bool,
    pub(super) needs_code: Option<String>,
    /// Why it can have no values.
    pub(super) impossible: Option<String>,
    /// By position among all members, or among the variants.
    pub(super) rules: BTreeMap<usize, Rules>,
    pub(super) outline: Outline,
}

/// The types that a file defines.
#[derive(Default)]
pub(super) struct Types {
    by_label: BTreeMap<String, TypeRef>,
    captured: HashMap<TypeRef, (String, Captured)>,
}

impl Types {
    pub(super) fn add(&mut self, schema: &Schema, stock: &Stock, ty: TypeRef, captured: Captured) {
        let is_taken = |label: &str| {
            let path = label.split('[').next().unwrap_or(label);
            ["List", "Dictionary", "Nullable", "Shared", "External", "object"].contains(&path)
                || Primitive::ALL.iter().any(|&primitive| primitive_label(primitive) == label)
                || stock.find(schema, label).is_some()
                || self.by_label.contains_key(label)
        };
        let (mut label, mut count) = (natural_label(schema, ty, ""), 1);
        while is_taken(&label) {
            count += 1;
            label = natural_label(schema, ty, &format!("#{count}"));
        }
        self.by_label.insert(label.clone(), ty);
        self.captured.insert(ty, (label, captured));
    }

    pub(super) fn rules(&mut self, class: TypeRef, index: usize) -> &mut Rules {
        self.captured.entry(class).or_default().1.rules.entry(index).or_default()
    }

    /// How the file spells `ty` where it is used.
    pub(super) fn mention(&self, schema: &Schema, ty: TypeRef) -> String {
        let of = |ty: &TypeRef| self.mention(schema, *ty);
        match schema.kind(ty) {
            _ if let Some((label, _)) = self.captured.get(&ty) => label.clone(),
            _ if schema.is_object(ty) => "object".to_owned(),
            Kind::Primitive(primitive) => primitive_label(*primitive).to_owned(),
            Kind::Array(item) | Kind::MultiArray(item) => {
                let rank = schema.name(ty).array_ranks.last().copied().unwrap_or(1);
                TypeName::new(of(item), None).array(rank).to_string()
            }
            Kind::List(item) => format!("List[{}]", of(item)),
            Kind::Dictionary(key, value) => format!("Dictionary[{},{}]", of(key), of(value)),
            Kind::Nullable(inner) => format!("Nullable[{}]", of(inner)),
            Kind::Shared(target) => format!("Shared[{}]", of(target)),
            Kind::External(target) => format!("External[{}]", of(target)),
            _ => natural_label(schema, ty, ""),
        }
    }
}

pub(super) fn file(schema: &Schema, language: &Language, types: &Types) -> String {
    let mut out = Printer(format!("{MAGIC} {FORMAT_VERSION}"));
    match language {
        Language::Rust => _ = out.line("language rust"),
        Language::CSharp { runtime, member_rules } => {
            out.line("language csharp").word(runtime);
            member_rules.iter().for_each(|rule| _ = out.word(rule));
        }
    }
    for &ty in types.by_label.values() {
        entry(out.line(""), schema, types, ty);
    }
    out.0 + "\n\nend\n"
}

fn entry(out: &mut Printer, schema: &Schema, types: &Types, ty: TypeRef) {
    let ((label, captured), definition, name) = (&types.captured[&ty], schema.get(ty), schema.name(ty));
    let kind = Some(&definition.kind).filter(|_| captured.impossible.is_none());
    match kind {
        Some(Kind::Class(class)) => {
            out.line(if definition.is_value_type { "struct" } else { "class" }).word(label);
            out.flag("abstract", class.is_abstract).flag("built-in-rust", captured.is_built_in_rust);
            out.flag("equals", captured.has_equals)
        }
        Some(Kind::Enum(named)) => {
            out.line("enum").word(label).word(primitive_label(named.underlying)).flag("flags", named.is_flags);
            out.flag("closed", captured.is_closed).flag("ordered", captured.is_ordered)
        }
        Some(Kind::Choice(choice)) => out.line("choice").word(label).word(types.mention(schema, choice.declared)),
        Some(Kind::Opaque) => out.line("opaque").word(label),
        Some(Kind::Unsupported(error)) => out.line("unsupported").word(label).word(error.message()),
        _ => {
            let reason = captured.impossible.as_deref().unwrap_or_default();
            out.line("unsupported").word(label).word(format!("`{name}` cannot be stored: {reason}"))
        }
    }
    .flag("root", captured.is_root);
    // One that cannot be read back is made up for a message, and has no values.
    let spelt = Some(spell(name)).filter(|spelt| spelt != label && TypeName::parse(spelt).as_ref() == Ok(name));
    out.lines("  name", spelt).lines("  alias", &definition.aliases).lines("  runtime-name", &definition.runtime_name);
    out.lines("  version", Some(definition.version).filter(|&version| version != 0));
    match kind {
        Some(Kind::Class(own)) => {
            out.lines("  reader", &definition.reader).lines("  needs-code", &captured.needs_code);
            class(out, own, schema.members(ty), captured, &|ty| types.mention(schema, ty));
        }
        Some(Kind::Enum(named)) => {
            for (name, number) in &named.variants {
                match named.underlying {
                    Primitive::UInt64 => out.line("  value").word(name).word(number.cast_unsigned()),
                    _ => out.line("  value").word(name).word(number),
                };
            }
        }
        Some(Kind::Choice(choice)) => {
            for (index, &variant) in choice.variants.iter().enumerate() {
                rules(out.line("  variant").word(types.mention(schema, variant)), captured.rules.get(&index), false);
            }
        }
        _ => {}
    }
    for (path, part) in &captured.outline {
        out.line(if part.is_optional { "  optional-part" } else { "  part" }).word(path).word(part.sort);
    }
}

fn class(out: &mut Printer, class: &Class, all: &[Member], captured: &Captured, mention: &dyn Fn(TypeRef) -> String) {
    out.lines("  base", class.base.map(mention)).lines("  interface", class.interfaces.iter().copied().map(mention));
    out.lines("  item", &class.item_name);
    for (index, member) in all.iter().enumerate() {
        let own_rules = captured.rules.get(&index);
        if index < all.len() - class.members.len() {
            let mut options = Printer::default();
            rules(&mut options, own_rules, member.allow_null);
            if !options.0.is_empty() {
                out.line("  inherited").word(index).word(&member.name).0 += &options.0;
            }
            continue;
        }
        out.line("  member").word(&member.name).word(mention(member.ty));
        out.options("alias", &member.aliases).options("item", &member.item_name);
        out.flag("nullable", member.allow_null).flag("optional", member.optional);
        out.flag("omit-empty", member.omit_if_empty).flag("flatten", member.flatten);
        out.flag("own-items", member.is_own_items);
        out.flag("not-in-source", !member.in_xml).flag("not-in-xnb", !member.in_xnb);
        out.flag("raw", member.tagging == Tagging::Raw).flag("tagged", member.tagging == Tagging::Tagged);
        rules(out, own_rules, member.allow_null);
    }
}

fn rules(out: &mut Printer, rules: Option<&Rules>, is_nullable: bool) {
    let Some(rules) = rules else { return };
    let is_implied = rules.shape.is_implied() && (is_nullable || !rules.shape.is_nullable());
    out.options("rust", Some(&rules.shape).filter(|_| !is_implied));
    out.flag("fill", rules.fills).flag("ignores-null", rules.ignores_null);
    match &rules.asset_name {
        Some(AssetName::Fixed(name)) => _ = out.word("asset").word(name),
        Some(AssetName::Member(name)) => _ = out.word("asset-from").word(name),
        None => {}
    }
    match &rules.default {
        Some(Fallback::Json { text, .. }) => out.0.extend([" = ", text]),
        Some(Fallback::Unknown(reason)) => _ = out.word("unknown-default").word(reason),
        None => {}
    }
}

/// A name as .NET spells it, with its assemblies.
fn spell(name: &TypeName) -> String {
    let mut text = name.path.clone();
    if !name.arguments.is_empty() {
        text += &format!("[[{}]]", name.arguments.iter().map(spell).collect::<Vec<_>>().join("],["));
    }
    text += &name.array_brackets();
    match &name.assembly {
        Some(assembly) => format!("{text}, {assembly}"),
        None => text,
    }
}
