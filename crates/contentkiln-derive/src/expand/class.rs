//! A struct, stored as a C# class or struct.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

use super::members::{APPLIED_IN_RUST, Record};
use super::{Methods, Naming, at, decoder, default_if_any, encoder, implement, noted};
use crate::model::{Members, Model};

pub(super) fn expand(model: &Model, members: &Members) -> TokenStream {
    let record = Record { path: quote!(Self), members, owner: &model.options };
    let default = match model.needs_default() {
        true => quote_spanned!(at(model.ident)=> __kiln::Some(<Self as ::core::default::Default>::default())),
        false => default_if_any(),
    };
    let form = if model.options.has("value_type") { quote!(Value) } else { quote!(Reference) };
    let methods = Methods {
        form: quote!(__kiln::Form::#form),
        describe: describe(model, &record, &default),
        decode: quote!(__kiln::read::object(__input, __place, <Self as __kiln::Composite>::decode_members)),
        encode: quote! {
            __kiln::write::object(__out, __place, |__out, __members| {
                <Self as __kiln::Composite>::encode_members(self, __out, __members)
            })
        },
        blank: record.blank(Some(default.clone())),
    };
    let content = implement(model, &quote!(Content), &methods.into_token_stream());
    let composite = implement(model, &quote!(Composite), &composite(model, &record, default));
    quote!(#content #composite)
}

fn describe(model: &Model, record: &Record, default: &TokenStream) -> TokenStream {
    let (naming, class, options) = (Naming::of(model), record.describe(), &model.options);
    let is_value_type = options.has("value_type");
    let reader = options.find("layout").map(|option| {
        quote_spanned!(at(option)=> __definition.reader = __kiln::Some(<Self as __kiln::Layout>::READER.into());)
    });
    let layout = (reader.is_some() || options.has("default") || record.members.any_has(APPLIED_IN_RUST))
        .then(|| quote!(__definition.layout = __kiln::Some(__kiln::DynamicLayout::of::<Self>());));
    let describe = quote! {
        #naming.define::<Self>(__schema, || {
            let mut __definition = #class;
            __definition.is_value_type = #is_value_type;
            #reader
            #layout
            __definition
        })
    };
    noted(&describe, &record.notes(Some(default)))
}

fn composite(model: &Model, record: &Record, default: TokenStream) -> TokenStream {
    let (pattern, mut write, mut fill) = (record.pattern(), record.write(), record.fill());
    let mut read = match (record.members.any_has(&["fill"]), record.resets()) {
        (false, _) => record.read(Some(default)),
        (true, resets) => quote! {
            let mut __whole = <Self as ::core::default::Default>::default();
            let __made = &mut __whole;
            #resets
            #fill
            __kiln::Ok(__whole)
        },
    };
    if model.options.has("layout") {
        let (layout, skipped) =
            (quote!(<Self as __kiln::Layout>), record.members.skipped.iter().map(|member| &member.access));
        write =
            quote!(if let __kiln::Some(__writer) = __out.as_xnb() { return #layout::write(self, __writer); } #write);
        read = quote!(if let __kiln::Some(__reader) = __input.as_xnb() { return #layout::read(__reader); } #read);
        fill = quote! {
            if let __kiln::Some(__reader) = __input.as_xnb() {
                let mut __existing = ::core::mem::replace(__made, #layout::read(__reader)?);
                #(::core::mem::swap(&mut __made.#skipped, &mut __existing.#skipped);)*
                return __kiln::Ok(());
            }
            #fill
        };
    }
    let (decoder, encoder) = (decoder(), encoder());
    quote! {
        #[inline]
        fn decode_members<#decoder>(__input: &mut __D, __members: __kiln::Members<'__a>) -> __kiln::Result<Self> {
            #read
        }

        #[inline]
        fn encode_members<#encoder>(&self, __out: &mut __E, __members: __kiln::Members<'__a>) -> __kiln::Result<()> {
            let #pattern = self;
            #write
        }

        fn fill<#decoder>(&mut self, __input: &mut __D, __place: __kiln::Place) -> __kiln::Result<()> {
            let __made = self;
            __kiln::read::object(__input, __place, |__input, __members| {
                #fill
                __kiln::Ok(())
            })
        }
    }
}
