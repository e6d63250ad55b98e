//! A type as it will be stored: its syntax joined with its options.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Fields, GenericArgument, Generics, Ident, LitStr, Meta, PathArguments, Token, Type};

use crate::attributes::{Options, Place};
use crate::mistakes::Mistakes;

pub(crate) struct Model<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) generics: &'a Generics,
    pub(crate) options: Options,
    pub(crate) body: Body<'a>,
}

pub(crate) enum Body<'a> {
    Struct(Members<'a>),
    /// With the integer type that is stored.
    PlainEnum(Ident, Vec<Variant<'a>>),
    DataEnum(Vec<Variant<'a>>),
}

pub(crate) struct Variant<'a> {
    pub(crate) ident: &'a Ident,
    /// Its name in files.
    pub(crate) name: String,
    pub(crate) options: Options,
    pub(crate) members: Members<'a>,
    /// Whether it is stored as its one member, rather than as a class of its own.
    pub(crate) is_transparent: bool,
}

/// The members of a struct or variant.
#[derive(Default)]
pub(crate) struct Members<'a> {
    /// In the order of the file, so with the base class first.
    pub(crate) stored: Vec<Member<'a>>,
    pub(crate) skipped: Vec<Member<'a>>,
}

pub(crate) struct Member<'a> {
    /// What follows the dot in Rust.
    pub(crate) access: syn::Member,
    /// The variable that generated patterns bind it to.
    pub(crate) binding: Ident,
    /// Its name in files.
    pub(crate) name: String,
    pub(crate) ty: &'a Type,
    pub(crate) options: Options,
}

impl<'a> Model<'a> {
    pub(crate) fn new(input: &'a DeriveInput, mistakes: &mut Mistakes) -> Self {
        let place = match &input.data {
            Data::Enum(data) if data.variants.iter().all(|variant| matches!(variant.fields, Fields::Unit)) => {
                Place::PlainEnum
            }
            Data::Enum(_) => Place::DataEnum,
            _ => Place::Struct,
        };
        let options = Options::parse(&input.attrs, place, mistakes);
        let body = match &input.data {
            Data::Struct(data) => Body::Struct(Members::new(&data.fields, &options, mistakes)),
            Data::Enum(data) => {
                let is_plain = matches!(place, Place::PlainEnum);
                let place = if is_plain { Place::PlainVariant } else { Place::DataVariant };
                let variants = data.variants.iter().map(|variant| Variant::new(variant, place, &options, mistakes));
                let variants = variants.collect();
                if is_plain { Body::PlainEnum(underlying(input, mistakes), variants) } else { Body::DataEnum(variants) }
            }
            Data::Union(data) => {
                mistakes.add(data.union_token, "a union cannot be stored; use an enum");
                Body::Struct(Members::default())
            }
        };
        Self { ident: &input.ident, generics: &input.generics, options, body }
    }

    /// The types that stand in files for its members, or for all of it.
    pub(crate) fn stored_types(&self) -> Vec<&Type> {
        match &self.options.proxy {
            Some(proxy) => vec![proxy],
            None => self.members().into_iter().filter(|member| !member.is_serde()).map(Member::stored_type).collect(),
        }
    }

    /// The members that are stored one by one, in all its variants.
    pub(crate) fn members(&self) -> Vec<&Member<'a>> {
        match &self.body {
            _ if self.options.has("proxy") || self.options.has("serde") => Vec::new(),
            Body::Struct(members) => members.stored.iter().collect(),
            Body::PlainEnum(_, variants) | Body::DataEnum(variants) => {
                variants.iter().flat_map(|variant| &variant.members.stored).collect()
            }
        }
    }

    /// The type parameters whose values are stored. They are the arguments of the .NET name.
    pub(crate) fn stored_parameters(&self) -> Vec<&Ident> {
        let types = self.stored_types();
        let parameters = self.generics.type_params().map(|parameter| &parameter.ident);
        parameters.filter(|parameter| types.iter().any(|ty| uses(ty, parameter).contains(&Use::Itself))).collect()
    }

    /// Whether reading starts from the type's `Default`.
    pub(crate) fn needs_default(&self) -> bool {
        let Body::Struct(members) = &self.body else { return false };
        self.options.has("default") || members.any_has(&["optional", "fill"])
    }
}

impl<'a> Variant<'a> {
    fn new(variant: &'a syn::Variant, place: Place, owner: &Options, mistakes: &mut Mistakes) -> Self {
        let options = Options::parse(&variant.attrs, place, mistakes);
        let wraps_one = matches!(&variant.fields, Fields::Unnamed(fields) if fields.unnamed.len() == 1);
        Self {
            ident: &variant.ident,
            name: options.rename.as_ref().map_or_else(|| variant.ident.unraw().to_string(), LitStr::value),
            members: Members::new(&variant.fields, owner, mistakes),
            is_transparent: wraps_one && (owner.has("transparent") || owner.has("declared")),
            options,
        }
    }
}

impl<'a> Members<'a> {
    fn new(fields: &'a Fields, owner: &Options, mistakes: &mut Mistakes) -> Self {
        let mut members = Self::default();
        for (position, (field, access)) in fields.iter().zip(fields.members()).enumerate() {
            let options = Options::parse(&field.attrs, Place::Member, mistakes);
            let name = match (&options.rename, field.ident.as_ref().map(|ident| ident.unraw().to_string())) {
                (Some(name), _) => name.value(),
                (_, Some(name)) => owner.rename_all.map_or(name.clone(), |case| case.apply(&name)),
                // As C# names the parts of a tuple.
                _ => format!("Item{}", position + 1),
            };
            let is_skipped = options.has("skip") || is_phantom(&field.ty);
            let member = Member { access, binding: format_ident!("__member{position}"), name, ty: &field.ty, options };
            if is_skipped { &mut members.skipped } else { &mut members.stored }.push(member);
        }
        members.stored.sort_by_key(|member| !member.is_base());
        members
    }

    pub(crate) fn any_has(&self, options: &[&str]) -> bool {
        self.stored.iter().any(|member| options.iter().any(|option| member.options.has(option)))
    }
}

impl Member<'_> {
    pub(crate) fn is_base(&self) -> bool {
        self.options.has("base")
    }

    pub(crate) fn is_serde(&self) -> bool {
        self.options.has("serde")
    }

    pub(crate) fn stored_type(&self) -> &Type {
        self.options.proxy.as_ref().unwrap_or(self.ty)
    }
}

/// The `T` of a type that is spelt `Option<T>`.
pub(crate) fn inside_option(ty: &Type) -> Option<&Type> {
    let last = match ty {
        Type::Group(group) => return inside_option(&group.elem),
        Type::Path(ty) => ty.path.segments.last().filter(|last| last.ident == "Option")?,
        _ => return None,
    };
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    let GenericArgument::Type(inner) = arguments.args.first()? else { return None };
    Some(inner)
}

fn is_phantom(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "PhantomData"))
}

/// The integer type in `#[repr(…)]`, or C#'s default.
fn underlying(input: &DeriveInput, mistakes: &mut Mistakes) -> Ident {
    let hints = input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
    let hints = hints.flat_map(|hint| hint.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)).flatten();
    for ident in hints.filter_map(|hint| hint.path().get_ident().cloned()) {
        match ident.to_string().as_str() {
            "u8" | "i8" | "u16" | "i16" | "u32" | "i32" | "u64" | "i64" => return ident,
            "usize" => return Ident::new("u64", ident.span()),
            "isize" => return Ident::new("i64", ident.span()),
            "u128" | "i128" => mistakes.add(ident, "an enum is stored in at most 64 bits"),
            _ => {}
        }
    }
    Ident::new("i32", Span::call_site())
}

/// How a type mentions a name.
#[derive(PartialEq)]
pub(crate) enum Use {
    /// As in `Vec<T>`.
    Itself,
    /// As in `T::Item` or `<T as Trait>::Item`.
    Projection,
}

pub(crate) fn uses(ty: &Type, name: &Ident) -> Vec<Use> {
    fn flatten(tokens: TokenStream) -> Vec<String> {
        let words = |token| match token {
            TokenTree::Group(group) => flatten(group.stream()),
            other => vec![other.to_string()],
        };
        tokens.into_iter().flat_map(words).collect()
    }
    let words = flatten(ty.to_token_stream());
    let mentions = (0..words.len()).filter(|&at| *name == words[at] && (at == 0 || words[at - 1] != ":"));
    let kind = |at: usize| match words.get(at + 1).map(String::as_str) {
        Some(":" | "as") => Use::Projection,
        _ => Use::Itself,
    };
    mentions.map(kind).collect()
}
