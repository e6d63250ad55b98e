//! The code for a run of members, which structs and variants share.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::{at, codec, optional};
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
    /// Binds every stored member, for `write`.
    pub(super) fn pattern(&self) -> TokenStream {
        let path = &self.path;
        let bindings = self.members.stored.iter().map(|Member { access, binding, .. }| quote!(#access: #binding));
        quote!(#path { #(#bindings,)* .. })
    }

    /// A `TypeDef`.
    pub(super) fn describe(&self) -> TokenStream {
        let base =
            optional(self.base().map(|Member { ty, .. }| quote_spanned!(at(ty)=> __kiln::base::<#ty>(__schema))));
        let own = self.own().map(|member| self.describe_member(member));
        quote!(__kiln::class(#base, [#(#own),*]))
    }

    fn own(&self) -> impl Iterator<Item = &Member<'_>> {
        self.members.stored.iter().filter(|member| !member.is_base())
    }

    fn describe_member(&self, member: &Member) -> TokenStream {
        let (Member { name, options, .. }, ty) = (member, member.stored_type());
        let (aliases, tagging) = (&options.aliases, tagging(member));
        let is_optional = options.has("default") || options.has("optional") || self.owner.has("default");
        let settings = [
            is_optional.then(|| quote!(optional = true)),
            options.has("flatten").then(|| quote!(flatten = true)),
            options.has("not_null").then(|| quote!(allow_null = false)),
            options.has("external").then(|| quote!(in_xml = false)),
            Some(quote!(tagging = #tagging)),
            options.item.as_ref().map(|item| quote!(item_name = __kiln::Some(#item.into()))),
        ];
        let settings = settings.iter().flatten();
        let needs_one_type = ["raw", "flatten"].iter().filter_map(|name| options.find(name)).map(|option| {
            let message = format!("`{option}` leaves no place for the name of a subclass or variant");
            quote_spanned!(at(option)=> const { ::core::assert!(!<#ty as __kiln::Content>::IS_CHOICE, #message) };)
        });
        let (require, codec) = (codec::require(member), codec::of(member));
        quote!({
            #require
            #(#needs_one_type)*
            let mut __member = __kiln::member(#codec, __schema, #name, &[#(#aliases),*]);
            #(__member.#settings;)*
            __member
        })
    }

    /// Tells `__notes` what the description leaves to the code. `default` is as in [`Record::read`].
    ///
    /// Defaults are spelt as they are there, so that the compiler reports a mistake in one only once.
    pub(super) fn notes(&self, default: Option<&TokenStream>) -> TokenStream {
        let base = self.base().map(|Member { ty, .. }| quote!(__notes.base::<#ty>();));
        let own = self.own().map(|member| {
            let (Member { access, binding, ty, options, .. }, codec) = (member, codec::of(member));
            let fills = options.has("fill");
            let is_from_owner = fills || options.has("optional") || self.owner.has("default");
            let value = self.stored_value(member);
            let tell = quote!(__notes.default_value(#codec, #value););
            let default = match self.fallback(member) {
                _ if options.external.is_some() => None,
                Some(fallback) => {
                    let fallback = some_or(&quote!(__kiln::None::<#ty>), &fallback);
                    Some(quote!({ let #binding = &#fallback; #tell }))
                }
                None => default.filter(|_| is_from_owner).map(|default| {
                    quote!(if let __kiln::Some(__owner) = #default { let #binding = &__owner.#access; #tell })
                }),
            };
            let asset_name = options.external.as_ref().and_then(|source| match source {
                AssetName::Fixed(name) => Some(quote!(__notes.asset_name(#name, false);)),
                AssetName::Member(access) => {
                    let name = &self.members.stored.iter().find(|other| other.access == *access)?.name;
                    Some(quote!(__notes.asset_name(#name, true);))
                }
            });
            quote!(__notes.part(#codec, #fills); #default #asset_name)
        });
        quote!(#base #(#own)*)
    }

    /// Binds `__base` and `__own`, the two parts of `__members`.
    fn split(&self) -> TokenStream {
        let own_count = self.own().count();
        quote!(let (__base, __own) = __members.split(#own_count);)
    }

    fn base(&self) -> Option<&Member<'_>> {
        self.members.stored.iter().find(|member| member.is_base())
    }

    /// Writes the bound members as `__members`.
    pub(super) fn write(&self) -> TokenStream {
        let base = self.base().map(
            |Member { binding, ty, .. }| quote!(<#ty as __kiln::Composite>::encode_members(#binding, __out, __base)?;),
        );
        let own = self.own().enumerate().map(|(index, member)| {
            let Member { binding, access, ty, .. } = member;
            let (codec, tagging, value) = (codec::of(member), tagging(member), self.stored_value(member));
            match member.options.has("fill") {
                true => quote! {
                    __own.write_filled::<Self, #ty, _>(__out, #index, #binding, |__owner| &__owner.#access)?;
                },
                false => quote!(__own.write(#codec, __out, #index, #tagging, #value)?;),
            }
        });
        let split = self.split();
        quote!(#split #base #(#own)* __kiln::Ok(()))
    }

    /// A reference to what is stored for a bound member.
    fn stored_value(&self, member: &Member) -> TokenStream {
        let binding = &member.binding;
        self.external(member).map_or(quote!(#binding), |reference| quote!(&#reference))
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

    /// Reads a member of `__own` as an `Option`, which is `None` if the file leaves it out.
    fn read_member(member: &Member, index: usize) -> TokenStream {
        let (codec, tagging) = (codec::of(member), tagging(member));
        quote!(__own.read(#codec, __input, #index, #tagging)?)
    }

    /// Reads `__members`. `default` is an `Option` of the value that those that the file leaves out come from.
    pub(super) fn read(&self, default: Option<TokenStream>) -> TokenStream {
        let base = self.base().map(|Member { binding, ty, .. }| {
            quote!(let #binding = __kiln::Some(<#ty as __kiln::Composite>::decode_members(__input, __base)?);)
        });
        let own = self.own().enumerate().map(|(index, member)| {
            let (binding, read) = (&member.binding, Self::read_member(member, index));
            quote!(let #binding = #read;)
        });
        let (split, assemble, name_externals) =
            (self.split(), self.assemble(default), self.name_externals(&quote!(&mut __made)));
        quote! {
            #split #base #(#own)*
            let mut __made = #assemble;
            if __input.as_xnb().is_none() { #name_externals }
            __kiln::Ok(__made)
        }
    }

    /// A `Result` of the value that has no member from a file.
    pub(super) fn blank(&self, default: Option<TokenStream>) -> TokenStream {
        let absent =
            self.members.stored.iter().map(|Member { binding, ty, .. }| quote!(let #binding = __kiln::None::<#ty>;));
        let (assemble, name_externals) = (self.assemble(default), self.name_externals(&quote!(&mut __made)));
        quote!({ #(#absent)* let mut __made = #assemble; #name_externals __kiln::Ok(__made) })
    }

    /// The value, from an `Option` of each member. One that is missing has its `default` attribute's value, else
    /// that of the owner's `default`, else a blank one.
    fn assemble(&self, default: Option<TokenStream>) -> TokenStream {
        let made = self.construct(|member| {
            let (Member { name, binding, ty, .. }, codec) = (member, codec::of(member));
            match self.fallback(member) {
                Some(value) => some_or(&quote!(#binding), &value),
                None if member.options.proxy.is_some() || member.is_serde() => {
                    let value = quote!(#binding.or_else(|| __kiln::Probe::<#ty>::NEW.default_value()));
                    quote!(__kiln::read::or_blank(#codec, #value, #name)?)
                }
                None => quote!(__kiln::read::or_blank(#codec, #binding, #name)?),
            }
        });
        let Some(default) = default else { return made };
        let (accesses, bindings): (Vec<_>, Vec<_>) =
            self.members.stored.iter().map(|it| (&it.access, &it.binding)).unzip();
        let (undecided, resets) =
            (self.members.stored.iter().filter(|member| self.fallback(member).is_none()), self.resets());
        let undecided = undecided.map(|member| &member.binding);
        quote! {
            match if false #(|| #undecided.is_none())* { #default } else { __kiln::None } {
                __kiln::Some(mut __made) => {
                    #resets
                    #(if let __kiln::Some(__value) = #bindings { __made.#accesses = __value; })*
                    __made
                }
                __kiln::None => #made,
            }
        }
    }

    /// Gives the members of `__made` that have a default of their own that default.
    pub(super) fn resets(&self) -> TokenStream {
        let reset = |member: &Member| {
            let (access, value) = (&member.access, self.fallback(member)?);
            Some(quote!(__made.#access = #value;))
        };
        self.members.stored.iter().chain(&self.members.skipped).filter_map(reset).collect()
    }

    /// Reads `__members` into `__made`, which is a reference, and keeps those that the file leaves out.
    pub(super) fn fill(&self) -> TokenStream {
        let base = self.base().map(|Member { access, ty, .. }| {
            quote!(__made.#access = <#ty as __kiln::Composite>::decode_members(__input, __base)?;)
        });
        let own = self.own().enumerate().map(|(index, member)| {
            let (access, read) = (&member.access, Self::read_member(member, index));
            match member.options.has("fill") {
                true => quote!(__own.fill(__input, #index, &mut __made.#access)?;),
                false => quote!(if let __kiln::Some(__value) = #read { __made.#access = __value; }),
            }
        });
        let (split, name_externals) = (self.split(), self.name_externals(&quote!(&mut *__made)));
        quote!(#split #base #(#own)* if __input.as_xnb().is_none() { #name_externals })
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
    fn fallback(&self, member: &Member) -> Option<TokenStream> {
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

    /// Sets the `external` members of `target`, now that those that name them are known.
    fn name_externals(&self, target: &TokenStream) -> Option<TokenStream> {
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

fn some_or(option: &TokenStream, fallback: &TokenStream) -> TokenStream {
    quote!(match #option { __kiln::Some(__value) => __value, __kiln::None => #fallback })
}

fn tagging(member: &Member) -> TokenStream {
    match (member.options.has("raw"), member.options.has("tagged")) {
        (true, _) => quote!(__kiln::Tagging::Raw),
        (_, true) => quote!(__kiln::Tagging::Tagged),
        _ => quote!(__kiln::Tagging::ByType),
    }
}
