//! The code for a run of members, which structs and variants share.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::{at, level_if, optional};
use crate::attributes::{AssetName, Options};
use crate::model::{Member, Members};

/// The options that only the Rust type can apply, so that dynamic values must pass through it.
pub(super) const APPLIED_IN_RUST: &[&str] = &["default", "optional", "fill", "external", "base"];

/// A struct or a variant.
pub(super) struct Record<'a> {
    /// `Self` or `Self::Variant`.
    pub(super) path: TokenStream,
    pub(super) members: &'a Members<'a>,
    /// The options of the type.
    pub(super) owner: &'a Options,
}

impl Record<'_> {
    /// Binds every stored member, for `write` and `to_value`.
    pub(super) fn pattern(&self) -> TokenStream {
        let path = &self.path;
        let bindings = self.members.stored.iter().map(|Member { access, binding, .. }| quote!(#access: #binding));
        quote!(#path { #(#bindings,)* .. })
    }

    /// A `TypeDef`.
    pub(super) fn describe(&self) -> TokenStream {
        let base = self.members.stored.iter().find(|member| member.is_base());
        let base = optional(base.map(|Member { ty, .. }| quote_spanned!(at(ty)=> __kiln::base::<#ty>(__schema))));
        let own = self.own().map(|member| self.describe_member(member));
        quote!(__kiln::class(#base, [#(#own),*]))
    }

    fn own(&self) -> impl Iterator<Item = &Member<'_>> {
        self.members.stored.iter().filter(|member| !member.is_base())
    }

    fn describe_member(&self, member: &Member) -> TokenStream {
        let (Member { name, options, .. }, ty) = (member, member.stored_type());
        let aliases = &options.aliases;
        let is_optional = options.has("default") || options.has("optional") || self.owner.has("default");
        let settings = [
            is_optional.then(|| quote!(optional = true)),
            options.has("flatten").then(|| quote!(flatten = true)),
            options.has("not_null").then(|| quote!(allow_null = false)),
            options.has("external").then(|| quote!(in_xml = false)),
            options.has("raw").then(|| quote!(tagging = __kiln::Tagging::Raw)),
            options.has("tagged").then(|| quote!(tagging = __kiln::Tagging::Tagged)),
            options.item.as_ref().map(|item| quote!(item_name = __kiln::Some(#item.into()))),
        ];
        let settings = settings.iter().flatten();
        let needs_one_type = ["raw", "flatten"].iter().filter_map(|name| options.find(name)).map(|option| {
            let message = format!("`{option}` leaves no place for the name of a subclass or variant");
            quote_spanned!(at(option)=> const { ::core::assert!(!<#ty as __kiln::Content>::IS_CHOICE, #message) };)
        });
        quote!({
            #(#needs_one_type)*
            let mut __member = __kiln::member::<#ty>(__schema, #name, &[#(#aliases),*]);
            #(__member.#settings;)*
            __member
        })
    }

    pub(super) fn write(&self) -> TokenStream {
        let members = self.members.stored.iter().map(|member| {
            let (Member { name, binding, .. }, ty) = (member, member.stored_type());
            if member.is_base() {
                return quote!(__out.write_base::<#ty>(#binding)?;);
            }
            let method = by_tagging(member, [quote!(write_raw), quote!(write_tagged), quote!(write)]);
            let value = self.stored_value(member);
            let write =
                level_if(member.options.proxy.is_some(), &quote!(__out), quote!(__out.#method::<#ty>(__stored)));
            quote! {
                let __stored = #value;
                #write.map_err(|__error| __error.in_member(#name))?;
            }
        });
        quote!(#(#members)* __kiln::Ok(()))
    }

    /// A reference to what is stored for a bound member.
    fn stored_value(&self, member: &Member) -> TokenStream {
        let Member { name, binding, ty, options, .. } = member;
        match (&options.proxy, self.external(member)) {
            (Some(proxy), _) => quote! {
                &<#proxy as __kiln::Proxy<#ty>>::store(#binding).map_err(|__error| __error.in_member(#name))?
            },
            (_, Some(reference)) => quote!(&#reference),
            _ => quote!(#binding),
        }
    }

    /// The reference that an `external` member must hold. The member that names it must be bound.
    fn external(&self, member: &Member) -> Option<TokenStream> {
        let name = match member.options.external.as_ref()? {
            AssetName::Fixed(name) => quote!(__kiln::Some(#name)),
            AssetName::Member(access) => {
                let Member { binding, ty, .. } = self.members.stored.iter().find(|other| other.access == *access)?;
                quote!(<#ty as __kiln::AssetName>::asset_name(&*#binding))
            }
        };
        let ty = member.ty;
        Some(quote!(<#ty as __kiln::Reference>::to_asset(#name)))
    }

    /// An expression of the type itself.
    pub(super) fn read(&self) -> TokenStream {
        self.construct(|member| {
            let (name, ty) = (&member.name, member.stored_type());
            if member.is_base() {
                return quote!(__input.read_raw::<#ty>()?);
            }
            let method = by_tagging(member, [quote!(read_raw), quote!(read_tagged), quote!(read)]);
            let load = load(member);
            let read = level_if(load.is_some(), &quote!(__input), quote!(__input.#method::<#ty>()));
            quote!(#read #load.map_err(|__error| __error.in_member(#name))?)
        })
    }

    pub(super) fn construct(&self, stored: impl Fn(&Member) -> TokenStream) -> TokenStream {
        let stored = self.members.stored.iter().map(|member| (&member.access, stored(member)));
        let skipped = self.members.skipped.iter().filter_map(|member| Some((&member.access, self.fallback(member)?)));
        let values: Vec<_> = stored.chain(skipped).map(|(access, value)| quote!(#access: #value)).collect();
        let is_whole = values.len() == self.members.stored.len() + self.members.skipped.len();
        let (path, rest) = (&self.path, (!is_whole).then(|| quote!(..::core::default::Default::default())));
        quote!(#path { #(#values,)* #rest })
    }

    /// The value of a member that is not in the file, unless that is for the owner's `Default` to say.
    pub(super) fn fallback(&self, member: &Member) -> Option<TokenStream> {
        let is_skipped = self.members.skipped.iter().any(|skipped| skipped.access == member.access);
        let ty = member.ty;
        match &member.options.default {
            Some(value) => Some(quote!(#value)),
            None if member.options.has("default") || (is_skipped && !self.owner.has("default")) => {
                Some(quote_spanned!(at(ty)=> <#ty as ::core::default::Default>::default()))
            }
            None => None,
        }
    }

    pub(super) fn value(&self) -> TokenStream {
        let values = self.own().map(|member| {
            let Member { name, binding, access, ty, .. } = member;
            if member.options.has("fill") {
                return quote! {
                    __context.additions::<#ty>(#name, #binding, &<Self as ::core::default::Default>::default().#access)?
                };
            }
            let (ty, value) = (member.stored_type(), self.stored_value(member));
            quote!(__context.member::<#ty>(#name, #value)?)
        });
        match self.members.stored.iter().find(|member| member.is_base()) {
            Some(Member { binding, ty, .. }) => quote! {
                __context.nested(|__context| {
                    let __base = <#ty as __kiln::Content>::to_value(#binding, __context)?;
                    __kiln::Ok(__kiln::Value::derived(__base, [#(#values),*]))
                })
            },
            None => quote!(__context.nested(|__context| __kiln::Ok(__kiln::Value::Object([#(#values),*].into())))),
        }
    }

    /// Makes the type from `__members`.
    pub(super) fn convert(&self) -> TokenStream {
        let made = self.construct(|member| match (self.convert_member(member), self.fallback(member)) {
            (value, Some(fallback)) => quote!(if __members.has_next() { #value } else { #fallback }),
            (value, None) => value,
        });
        let name_externals = self.name_externals(&quote!(&mut __made));
        quote! {
            let mut __made = #made;
            #name_externals
            __kiln::Ok(__made)
        }
    }

    pub(super) fn convert_member(&self, member: &Member) -> TokenStream {
        let (name, ty) = (&member.name, member.stored_type());
        if member.is_base() {
            let own_count = self.own().count();
            return quote!(__members.base::<#ty>(#own_count, __context)?);
        }
        let load = load(member);
        quote!(<#ty as __kiln::Content>::from_value(__members.take(), __context)#load.map_err(|__error| __error.in_member(#name))?)
    }

    /// Sets the `external` members of `target`, now that those that name them are known.
    pub(super) fn name_externals(&self, target: &TokenStream) -> Option<TokenStream> {
        let assign = |member: &Member| {
            let (binding, reference) = (&member.binding, self.external(member)?);
            Some(quote!(*#binding = #reference;))
        };
        let (pattern, assignments) = (self.pattern(), self.members.stored.iter().filter_map(assign));
        self.members.any_has(&["external"]).then(|| {
            quote! {
                #[allow(irrefutable_let_patterns)]
                if let #pattern = #target { #(#assignments)* }
            }
        })
    }
}

/// Turns the `Result` of a member's proxy into one of the member.
fn load(member: &Member) -> Option<TokenStream> {
    let ty = member.ty;
    member.options.proxy.as_ref().map(|proxy| quote!(.and_then(<#proxy as __kiln::Proxy<#ty>>::load)))
}

fn by_tagging(member: &Member, [raw, tagged, by_type]: [TokenStream; 3]) -> TokenStream {
    match (member.options.has("raw"), member.options.has("tagged")) {
        (true, _) => raw,
        (_, true) => tagged,
        _ => by_type,
    }
}
