//! C#'s enums: a plain Rust enum, or a struct around an integer that may hold any number.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;

use super::members::Record;
use super::{Methods, Naming, at, default_or, implement, noted};
use crate::model::{Member, Members, Model, Variant};

pub(super) fn closed(model: &Model, underlying: &Ident, variants: &[Variant]) -> TokenStream {
    let idents: Vec<_> = variants.iter().map(|variant| variant.ident).collect();
    let number = |variant: &Variant| {
        let ident = variant.ident;
        quote!(Self::#ident as #underlying)
    };
    // Of two names for one number the first is written, so the aliases come last.
    let names = variants.iter().map(|variant| (&variant.name, number(variant)));
    let aliases = variants.iter().flat_map(|variant| variant.options.aliases.iter().map(|old| (old, number(variant))));
    let from_number = quote! {
        match __number {
            #(_ if __number == Self::#idents as #underlying => __kiln::Ok(Self::#idents),)*
            _ => __kiln::Err(__kiln::not_a_variant::<Self>(__number.into())),
        }
    };
    let to_number = quote!(match self { #(Self::#idents => Self::#idents as #underlying),* });
    let first = idents[0];
    let mut methods = methods(model, underlying, names.chain(aliases), &to_number, &from_number, &quote!(Self::#first));
    let fits = idents.iter().map(|ident| {
        quote_spanned! {at(ident)=>
            const {
                ::core::assert!(
                    Self::#ident as #underlying as i128 == Self::#ident as i128,
                    "this number needs `#[repr(i64)]` on the enum",
                )
            };
        }
    });
    let notes = quote! {
        __notes.closed(__kiln::OrderProbe::<Self>::NEW.follows(&mut [#((Self::#idents, Self::#idents as i128)),*]));
    };
    methods.describe = fits.chain([noted(&methods.describe, &notes)]).collect();
    implement(model, &quote!(Content), &methods.into_token_stream())
}

pub(super) fn open(model: &Model, members: &Members) -> TokenStream {
    let Member { access, ty, .. } = &members.stored[0];
    let record = Record { path: quote!(Self), members, owner: &model.options };
    let (made, zero) = (record.construct(|_| quote!(__number)), record.construct(|_| quote!(0)));
    let names = model.options.numbers.iter().map(|(name, number)| (name, quote!(#number)));
    let methods = methods(model, ty, names, &quote!(self.#access), &quote!(__kiln::Ok(#made)), &zero);
    implement(model, &quote!(Content), &methods.into_token_stream())
}

fn methods<'a>(
    model: &Model,
    underlying: impl ToTokens,
    names: impl Iterator<Item = (&'a String, TokenStream)>,
    to_number: &TokenStream,
    from_number: &TokenStream,
    blank: &TokenStream,
) -> Methods {
    let (naming, is_flags) = (Naming::of(model), model.options.has("flags"));
    let names = names.map(|(name, number)| quote!((#name, #number)));
    Methods {
        form: quote!(__kiln::Form::Value),
        describe: quote! {
            #naming.define::<Self>(__schema, || __kiln::named_numbers::<#underlying>(#is_flags, &[#(#names),*]))
        },
        decode: quote! {
            let __number = __kiln::read::number::<#underlying, _>(__input, __place)?;
            #from_number
        },
        encode: quote!(__kiln::write::number::<#underlying, _>(#to_number, __out, __place)),
        blank: default_or(&quote!(__kiln::Ok(#blank))),
    }
}
