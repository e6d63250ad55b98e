//! From a schema file's text to its entries.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use super::outline::{Outline, Part, Sort};
use super::shape::Shape;
use super::stock::primitive_label;
use super::words::Words;
use super::{AssetName, Contents, Entry, FORMAT_VERSION, Fallback, Language, MAGIC, Rules};
use crate::schema::{Choice, Class, Enum, Kind, Member, Primitive, Tagging, TypeDef, TypeName, TypeRef};
use crate::text::clip;
use crate::{Error, ErrorKind, Location, Result};

pub(super) fn contents(text: &str) -> Result<Contents> {
    static FILES: AtomicU64 = AtomicU64::new(0);
    let mut lines = Words::of_lines(text);
    let cut_short = || {
        let error = Error::new("the schema file ends before its `end` line").with_hint("write it again");
        error.at(Location::in_text(text, text.len()))
    };
    version(&mut lines.next().ok_or_else(cut_short)?)?;
    let language = language(&mut lines.next().ok_or_else(cut_short)?)?;
    let (id, (entries, by_label, mentions)) = (FILES.fetch_add(1, Ordering::Relaxed), Default::default());
    let mut file = Contents { id, text: text.to_owned(), language, entries, by_label, mentions };
    loop {
        let words = &mut lines.next().ok_or_else(cut_short)?;
        match (&*words.expect("a keyword")?, file.entries.last_mut()) {
            ("end", _) => break words.finish()?,
            (keyword @ ("class" | "struct" | "enum" | "choice" | "unsupported" | "opaque"), _) => {
                let entry = entry(keyword, words, &mut file.mentions)?;
                if file.by_label.insert(entry.label.clone(), file.entries.len()).is_some() {
                    words.start = entry.offset;
                    return Err(words.error(format!("`{}` is defined twice", clip(&entry.label))));
                }
                file.entries.push(entry);
            }
            (keyword, Some(entry)) => detail(keyword, words, entry, &mut file.mentions)?,
            (keyword, None) => return Err(words.unknown(keyword, &["class", "struct", "enum", "choice"])),
        }
        words.finish()?;
    }
    match lines.next() {
        Some(mut words) => words.finish().map(|()| file),
        None => Ok(file),
    }
}

fn version(words: &mut Words) -> Result<()> {
    if words.next().ok().flatten().as_deref() != Some(MAGIC) {
        return Err(words.error(format!("this is not a schema file, which starts with `{MAGIC}`")));
    }
    match words.number::<std::num::NonZero<u32>>()?.get() {
        ..=FORMAT_VERSION => words.finish(),
        newer => Err(words
            .error(format!("this schema file has format version {newer}, and only {FORMAT_VERSION} is read"))
            .with_kind(ErrorKind::Unsupported)
            .with_hint("update ContentKiln")),
    }
}

fn language(words: &mut Words) -> Result<Language> {
    if words.next()?.as_deref() != Some("language") {
        return Err(words.error("expected `language`"));
    }
    let language = match &*words.expect("`rust` or `csharp`")? {
        "rust" => Language::Rust,
        "csharp" => {
            let runtime = words.expect("the name of a runtime")?;
            let member_rules = std::iter::from_fn(|| words.next().transpose()).map(|rule| rule.map(String::from));
            Language::CSharp { runtime, member_rules: member_rules.collect::<Result<_>>()? }
        }
        other => return Err(words.unknown(other, &["rust", "csharp"])),
    };
    words.finish().map(|()| language)
}

fn type_name(words: &mut Words) -> Result<TypeName> {
    TypeName::parse(&words.expect("a type")?).map_err(|error| words.locate(error))
}

fn mention(words: &mut Words, mentions: &mut Vec<(TypeName, usize)>) -> Result<TypeRef> {
    mentions.push((type_name(words)?, words.start));
    Ok(TypeRef(mentions.len() as u32 - 1))
}

/// The line that starts a type.
fn entry(keyword: &str, words: &mut Words, mentions: &mut Vec<(TypeName, usize)>) -> Result<Entry> {
    let (name, offset) = (type_name(words)?, words.start);
    if !name.array_ranks.is_empty() {
        return Err(words.error("an array is not defined, but only mentioned"));
    }
    let kind = match keyword {
        "enum" => Kind::Enum(Enum::new(underlying(words)?, Vec::new())),
        "choice" => Kind::Choice(Choice { declared: mention(words, mentions)?, variants: Vec::new() }),
        "unsupported" => Kind::Unsupported(Error::unsupported(words.expect("the reason")?)),
        "opaque" => Kind::Opaque,
        _ => Kind::Class(Class::default()),
    };
    let mut entry = Entry {
        label: name.to_string(),
        offset,
        name,
        definition: TypeDef::new(kind),
        is_root: false,
        is_built_in_rust: false,
        is_closed: false,
        is_ordered: false,
        has_equals: false,
        needs_code: None,
        own: Vec::new(),
        inherited: BTreeMap::new(),
        outline: Outline::new(),
    };
    entry.definition.is_value_type |= keyword == "struct";
    while let Some(word) = words.next()? {
        match (&*word, &mut entry.definition.kind) {
            ("root", _) => entry.is_root = true,
            ("abstract", Kind::Class(class)) => class.is_abstract = true,
            ("built-in-rust", Kind::Class(_)) => entry.is_built_in_rust = true,
            ("equals", Kind::Class(_)) => entry.has_equals = true,
            ("flags", Kind::Enum(named)) => named.is_flags = true,
            ("closed", Kind::Enum(_)) => entry.is_closed = true,
            ("ordered", Kind::Enum(_)) => entry.is_ordered = true,
            (other, _) => return Err(words.unknown(other, &["root", "abstract", "flags", "closed", "ordered"])),
        }
    }
    Ok(entry)
}

fn underlying(words: &mut Words) -> Result<Primitive> {
    let word = words.expect("an integer type")?;
    let mut integers = Primitive::ALL.iter().filter(|it| it.keyword().is_some() && it.integer_layout().is_some());
    let found = integers.find(|&&primitive| primitive_label(primitive) == word);
    found.copied().ok_or_else(|| words.error(format!("`{}` is not an integer type", clip(&word))))
}

/// A line that says more about the latest type.
fn detail(keyword: &str, words: &mut Words, entry: &mut Entry, mentions: &mut Vec<(TypeName, usize)>) -> Result<()> {
    let definition = &mut entry.definition;
    match (keyword, &mut definition.kind) {
        ("name", _) => entry.name = type_name(words)?,
        ("alias", _) => definition.aliases.push(words.expect("a name")?),
        ("runtime-name", _) => definition.runtime_name = Some(words.expect("a name")?),
        ("version", _) => definition.version = words.number()?,
        ("reader", Kind::Class(_)) => definition.reader = Some(words.expect("a name")?),
        ("base", Kind::Class(class)) => class.base = Some(mention(words, mentions)?),
        ("interface", Kind::Class(class)) => class.interfaces.push(mention(words, mentions)?),
        ("item", Kind::Class(class)) => class.item_name = Some(words.expect("a name")?),
        ("needs-code", Kind::Class(_)) => entry.needs_code = Some(words.expect("the reason")?),
        ("member", Kind::Class(class)) => {
            let mut member = Member::new(words.expect("a name")?, mention(words, mentions)?);
            member.allow_null = false;
            entry.own.push(rules(words, Some(&mut member))?);
            class.members.push(member);
        }
        ("inherited", Kind::Class(_)) => {
            entry.inherited.insert(words.number()?, (words.expect("a name")?, rules(words, None)?));
        }
        ("value", Kind::Enum(named)) => {
            let (name, number) = (words.expect("a name")?, words.number::<i128>()?);
            if !named.underlying.integer_range().is_some_and(|range| range.contains(&number)) {
                return Err(words.error(format!("{number} is out of range for {}", primitive_label(named.underlying))));
            }
            named.variants.push((name, number as i64));
        }
        (keyword @ ("part" | "optional-part"), Kind::Opaque) => {
            let (path, sort) = (words.expect("a path")?, words.expect("a type")?);
            let sort = Sort::parse(&sort).ok_or_else(|| words.unknown(&sort, &[]))?;
            entry.outline.insert(path, Part { sort, is_optional: keyword != "part" });
        }
        ("variant", Kind::Choice(choice)) => {
            choice.variants.push(mention(words, mentions)?);
            entry.own.push(rules(words, None)?);
        }
        _ => return Err(words.unknown(keyword, &["class", "struct", "enum", "choice", "member", "value", "variant"])),
    }
    Ok(())
}

/// The options at the end of a line. Only one that declares a `member` can say more about that.
fn rules(words: &mut Words, mut member: Option<&mut Member>) -> Result<Rules> {
    let mut rules = Rules::default();
    while let Some(word) = words.next()? {
        match (&*word, member.as_deref_mut()) {
            ("rust", _) => {
                let shape = Shape::parse(&words.expect("a Rust type")?);
                rules.shape = shape.ok_or_else(|| words.error("this is not the shape of a Rust type"))?;
            }
            ("fill", _) => rules.fills = true,
            ("ignores-null", _) => rules.ignores_null = true,
            ("asset", _) => rules.asset_name = Some(AssetName::Fixed(words.expect("an asset's name")?)),
            ("asset-from", _) => rules.asset_name = Some(AssetName::Member(words.expect("a member's name")?)),
            ("unknown-default", _) => rules.default = Some(Fallback::Unknown(words.expect("the reason")?)),
            ("alias", Some(member)) => member.aliases.push(words.expect("a name")?),
            ("item", Some(member)) => member.item_name = Some(words.expect("a name")?),
            ("nullable", Some(member)) => member.allow_null = true,
            ("optional", Some(member)) => member.optional = true,
            ("omit-empty", Some(member)) => member.omit_if_empty = true,
            ("flatten", Some(member)) => member.flatten = true,
            ("own-items", Some(member)) => member.is_own_items = true,
            ("not-in-source", Some(member)) => member.in_xml = false,
            ("not-in-xnb", Some(member)) => member.in_xnb = false,
            ("raw", Some(member)) => member.tagging = Tagging::Raw,
            ("tagged", Some(member)) => member.tagging = Tagging::Tagged,
            (other, _) => return Err(words.unknown(other, &["alias", "item", "nullable", "optional", "flatten"])),
        }
    }
    if let Some(text) = words.value() {
        rules.default = Some(Fallback::Json { text: text.to_owned(), offset: words.start });
    }
    Ok(rules)
}
