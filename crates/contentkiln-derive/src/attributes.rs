//! What `#[content(…)]` says.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Error, Expr, Ident, LitInt, LitStr, Path, Result, Token, Type, parse_quote};

use crate::mistakes::Mistakes;

/// What an attribute stands on.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Struct,
    PlainEnum,
    DataEnum,
    Trait,
    PlainVariant,
    DataVariant,
    Member,
}

impl Place {
    /// Its name for messages, and the options that it takes.
    fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Struct => (
                "a struct",
                "name, assembly, alias, runtime_name, type_version, rename_all, value_type, default, layout, proxy, serde, \
                 transparent, flags, values, crate",
            ),
            Self::PlainEnum => {
                ("a plain enum", "name, assembly, alias, runtime_name, type_version, proxy, serde, crate")
            }
            Self::DataEnum => {
                ("an enum with data", "name, assembly, alias, rename_all, transparent, declared, proxy, serde, crate")
            }
            Self::Trait => ("a trait", "name, assembly, alias, declared, crate"),
            Self::PlainVariant => ("a variant of a plain enum", "rename, alias"),
            Self::DataVariant => ("a variant", "rename, alias, name"),
            Self::Member => (
                "a member",
                "rename, alias, skip, default, optional, fill, item, flatten, not_null, base, raw, tagged, proxy, serde, \
                 external",
            ),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Case {
    Pascal,
    Camel,
}

/// Where an external reference gets its name.
pub(crate) enum AssetName {
    Fixed(LitStr),
    Member(syn::Member),
}

/// The options of one type, variant or member. Those that take no value are only in `given`.
#[derive(Default)]
pub(crate) struct Options {
    pub(crate) given: Vec<Ident>,
    pub(crate) name: Option<LitStr>,
    pub(crate) assembly: Option<LitStr>,
    pub(crate) aliases: Vec<String>,
    pub(crate) runtime_name: Option<LitStr>,
    pub(crate) type_version: i32,
    pub(crate) rename: Option<LitStr>,
    pub(crate) rename_all: Option<Case>,
    pub(crate) item: Option<LitStr>,
    pub(crate) default: Option<Expr>,
    pub(crate) proxy: Option<Type>,
    pub(crate) declared: Option<Type>,
    pub(crate) external: Option<AssetName>,
    /// From `flags` or `values`.
    pub(crate) numbers: Vec<(String, Expr)>,
    pub(crate) library: Option<Path>,
}

impl Options {
    pub(crate) fn parse(attributes: &[Attribute], place: Place, mistakes: &mut Mistakes) -> Self {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("content")) {
            mistakes.add_from(attribute.parse_nested_meta(|meta| options.take(&meta, place)));
        }
        options
    }

    pub(crate) fn find(&self, option: &str) -> Option<&Ident> {
        self.given.iter().find(|given| *given == option)
    }

    pub(crate) fn has(&self, option: &str) -> bool {
        self.find(option).is_some()
    }

    fn take(&mut self, meta: &ParseNestedMeta, place: Place) -> Result<()> {
        let ident = meta.path.require_ident()?;
        let (option, (owner, known)) = (ident.to_string(), place.describe());
        if !known.split(", ").any(|known| known == option) {
            return Err(meta.error(format!("`{option}` is not an option of {owner}; use one of {known}")));
        }
        if option != "alias" && self.has(&option) {
            return Err(meta.error(format!("`{option}` is given twice")));
        }
        let has_value = !meta.input.is_empty() && !meta.input.peek(Token![,]);
        match option.as_str() {
            "name" => self.name = Some(text(meta)?),
            "assembly" => self.assembly = Some(text(meta)?),
            "alias" => self.aliases.push(text(meta)?.value()),
            "runtime_name" => self.runtime_name = Some(text(meta)?),
            "rename" => self.rename = Some(text(meta)?),
            "item" => self.item = Some(text(meta)?),
            "type_version" => self.type_version = meta.value()?.parse::<LitInt>()?.base10_parse()?,
            "rename_all" => self.rename_all = Some(case(&text(meta)?)?),
            "proxy" => self.proxy = Some(meta.value()?.parse()?),
            "declared" => self.declared = Some(meta.value()?.parse()?),
            "crate" => self.library = Some(meta.value()?.parse()?),
            "external" => self.external = Some(asset_name(meta)?),
            "default" if has_value && matches!(place, Place::Member) => self.default = Some(default_value(meta)?),
            "flags" | "values" => meta.parse_nested_meta(|number| {
                self.numbers.push((number.path.require_ident()?.unraw().to_string(), number.value()?.parse()?));
                Ok(())
            })?,
            "serde" if !cfg!(feature = "serde") => {
                return Err(meta.error("this needs the `serde` feature of contentkiln"));
            }
            _ if has_value => {
                meta.input.parse::<TokenStream>()?;
                return Err(Error::new_spanned(ident, format!("`{option}` takes no value on {owner}")));
            }
            _ => {}
        }
        self.given.push(ident.clone());
        Ok(())
    }
}

fn text(meta: &ParseNestedMeta) -> Result<LitStr> {
    let text: LitStr = meta.value()?.parse()?;
    if text.value().trim().is_empty() { Err(Error::new_spanned(text, "a name cannot be empty")) } else { Ok(text) }
}

fn case(name: &LitStr) -> Result<Case> {
    match name.value().as_str() {
        "PascalCase" => Ok(Case::Pascal),
        "camelCase" => Ok(Case::Camel),
        _ => Err(Error::new_spanned(name, r#"expected "PascalCase" or "camelCase""#)),
    }
}

fn asset_name(meta: &ParseNestedMeta) -> Result<AssetName> {
    let value = meta.value()?;
    if value.peek(LitStr) { value.parse().map(AssetName::Fixed) } else { value.parse().map(AssetName::Member) }
}

/// A string literal is converted, since no member can have its type.
fn default_value(meta: &ParseNestedMeta) -> Result<Expr> {
    Ok(match meta.value()?.parse()? {
        Expr::Lit(text) if matches!(text.lit, syn::Lit::Str(_)) => parse_quote!(::core::convert::Into::into(#text)),
        other => other,
    })
}

impl Case {
    /// Respells a name in snake case.
    pub(crate) fn apply(self, name: &str) -> String {
        let mut spelt = String::new();
        for word in name.split('_') {
            let mut letters = word.chars();
            if matches!(self, Self::Pascal) || !spelt.is_empty() {
                spelt.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            }
            spelt.extend(letters);
        }
        spelt
    }
}
