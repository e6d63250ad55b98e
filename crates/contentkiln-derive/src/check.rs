//! The rules that span more than one option.

use std::collections::HashSet;

use quote::{ToTokens, format_ident};
use syn::{ItemTrait, LitStr};

use crate::attributes::{AssetName, Options};
use crate::mistakes::Mistakes;
use crate::model::{Body, Member, Members, Model, Variant, uses};

/// An option, and the only others that mean anything beside it.
type Companions = (&'static str, &'static [&'static str]);

const NAMING: &[&str] = &["name", "assembly", "alias", "runtime_name", "type_version", "crate"];
const SERDE: Companions = ("serde", &["name", "alias", "crate"]);
const ON_STRUCTS: &[Companions] =
    &[SERDE, ("proxy", &["crate"]), ("transparent", &["crate"]), ("flags", NAMING), ("values", NAMING)];
const ON_ENUMS: &[Companions] = &[SERDE, ("proxy", &["crate"])];
const ON_TRAITS: &[Companions] = &[("declared", &["crate"])];
const ON_MEMBERS: &[Companions] = &[
    ("skip", &["default"]),
    ("base", &[]),
    ("external", &["rename", "raw", "tagged"]),
    ("serde", &["rename", "alias", "default", "optional", "not_null"]),
];

const CONFLICTS: &[(&str, &str)] = &[
    ("raw", "tagged"),
    ("default", "optional"),
    ("default", "fill"),
    ("proxy", "fill"),
    ("flatten", "default"),
    ("flatten", "optional"),
    ("flatten", "not_null"),
];

pub(crate) fn model(model: &Model, mistakes: &mut Mistakes) {
    if let Some(lifetime) = model.generics.lifetimes().next() {
        mistakes.add(lifetime, "a type that borrows cannot be loaded; let it own its data");
    }
    type_name(&model.options, mistakes);
    match &model.body {
        Body::Struct(members) => {
            companions(&model.options, ON_STRUCTS, mistakes);
            wrapper(model, members, mistakes);
            class(members, mistakes);
        }
        Body::PlainEnum(_, variants) | Body::DataEnum(variants) => {
            companions(&model.options, ON_ENUMS, mistakes);
            if variants.is_empty() {
                mistakes.add(model.ident, "an enum with no variants has no value to store");
            }
            enumeration(variants, mistakes);
        }
    }
}

pub(crate) fn base_trait(item: &ItemTrait, options: &Options, mistakes: &mut Mistakes) {
    if !item.generics.params.is_empty() {
        mistakes.add(&item.generics, "a generic trait cannot be `polymorphic`");
    }
    type_name(options, mistakes);
    companions(options, ON_TRAITS, mistakes);
}

fn type_name(options: &Options, mistakes: &mut Mistakes) {
    if let Some(name) = options.name.as_ref().filter(|name| name.value().contains([',', '[', ']', ':', '<', ' '])) {
        mistakes.add(name, "write the namespace and name alone, as in \"Game.Dog\"; the assembly goes in `assembly`");
    }
}

fn companions(options: &Options, rules: &[Companions], mistakes: &mut Mistakes) {
    let Some((leader, allowed)) = rules.iter().find(|(leader, _)| options.has(leader)) else { return };
    for other in options.given.iter().filter(|other| *other != leader && !allowed.iter().any(|name| *other == name)) {
        mistakes.add(other, format!("`{other}` cannot be combined with `{leader}`"));
    }
}

/// A struct that is stored as its one member.
fn wrapper(model: &Model, members: &Members, mistakes: &mut Mistakes) {
    let Some(option) = ["transparent", "flags", "values"].iter().find_map(|name| model.options.find(name)) else {
        return;
    };
    let [member] = &members.stored[..] else {
        return mistakes.add(option, format!("`{option}` needs a struct with exactly one stored member"));
    };
    no_options(&member.options, mistakes);
    if [model.ident, &format_ident!("Self")].iter().any(|name| !uses(member.ty, name).is_empty()) {
        mistakes.add(member.ty, format!("a type that contains itself needs a name of its own; remove `{option}`"));
    }
}

fn no_options(options: &Options, mistakes: &mut Mistakes) {
    for option in &options.given {
        mistakes.add(option, format!("`{option}` has no effect here: only the value inside is stored"));
    }
}

fn enumeration(variants: &[Variant], mistakes: &mut Mistakes) {
    let (mut names, mut types) = (HashSet::new(), HashSet::new());
    for variant in variants {
        if variant.is_transparent {
            no_options(&variant.options, mistakes);
            variant.members.skipped.iter().for_each(|member| mistakes.add(member.ty, "this variant needs a value"));
            for member in &variant.members.stored {
                no_options(&member.options, mistakes);
                if !types.insert(member.ty.to_token_stream().to_string()) {
                    mistakes.add(member.ty, "two variants hold this type, so a file could not tell them apart");
                }
            }
            continue;
        }
        type_name(&variant.options, mistakes);
        if let Some(name) = variant.options.rename.as_ref().filter(|name| !is_variant_name(&name.value())) {
            mistakes
                .add(name, "a variant's name cannot hold `,`, `:` or square brackets, or start or end with a space");
        }
        let name = variant.options.name.as_ref().map_or(variant.name.clone(), LitStr::value);
        for name in variant.options.aliases.iter().chain([&name]).filter(|&name| !names.insert(name.clone())) {
            mistakes.add(variant.ident, format!("two variants are called `{name}`"));
        }
        class(&variant.members, mistakes);
        let options = variant.members.stored.iter().flat_map(|member| &member.options.given);
        for option in options.filter(|option| *option == "optional" || *option == "fill") {
            mistakes.add(option, format!("`{option}` needs a struct's `Default`; in a variant, use `default`"));
        }
    }
}

fn class(members: &Members, mistakes: &mut Mistakes) {
    for option in members.stored.iter().skip(1).filter_map(|member| member.options.find("base")) {
        mistakes.add(option, "a type has only one base class");
    }
    let mut names = HashSet::new();
    for member in members.stored.iter().filter(|member| !member.is_base()) {
        for name in member.options.aliases.iter().chain([&member.name]).filter(|&name| !names.insert(name)) {
            mistakes.add(&member.access, format!("two members are called `{name}`"));
        }
    }
    for member in members.stored.iter().chain(&members.skipped) {
        options_of(member, members, mistakes);
    }
}

fn options_of(member: &Member, siblings: &Members, mistakes: &mut Mistakes) {
    let options = &member.options;
    companions(options, ON_MEMBERS, mistakes);
    for (first, second) in CONFLICTS.iter().filter(|(first, _)| options.has(first)) {
        if let Some(option) = options.find(second) {
            mistakes.add(option, format!("`{second}` cannot be combined with `{first}`"));
        }
    }
    for name in options.rename.iter().chain(&options.item).filter(|name| !is_element_name(&name.value())) {
        mistakes.add(name, "this cannot be the name of an XML element");
    }
    if let Some(AssetName::Member(source)) = &options.external
        && !siblings.stored.iter().any(|other| other.access == *source && other.options.external.is_none())
    {
        mistakes.add(source, "expected a stored member that holds the asset's name, or the name in quotes");
    }
}

fn is_element_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|mark| mark.is_alphanumeric() || "_-.".contains(mark))
}

/// Files use these marks to join flags and to spell types, so such a name would be written but not read.
fn is_variant_name(name: &str) -> bool {
    name.trim() == name && !name.contains([',', ':', '[', ']'])
}
