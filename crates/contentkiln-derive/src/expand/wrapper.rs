//! Types that files know only as another type, or as what serde makes of them.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

use super::members::Record;
use super::{Methods, Naming, default_or, implement};
use crate::model::{Member, Members, Model};

pub(super) fn transparent(model: &Model, members: &Members) -> TokenStream {
    let Member { access, ty, .. } = &members.stored[0];
    let made = Record { path: quote!(Self), members, owner: &model.options }.construct(|_| quote!(__inner));
    forward(model, ty, &quote!(&self.#access), &quote!(map(|__inner| #made)))
}

pub(super) fn proxy(model: &Model, proxy: &Type) -> TokenStream {
    let conversions = quote!(<#proxy as __kiln::Proxy<Self>>);
    forward(model, proxy, &quote!(&#conversions::store(self)?), &quote!(and_then(#conversions::load)))
}

pub(super) fn serde(model: &Model) -> TokenStream {
    let (naming, codec) = (Naming::of(model), quote!(<__kiln::Serde<Self> as __kiln::Codec>));
    let methods = Methods {
        form: quote!(#codec::FORM),
        describe: quote!(__kiln::Serde::<Self>::describe_as::<Self>(__schema, &#naming)),
        decode: quote!(#codec::decode(__input, __place)),
        encode: quote!(#codec::encode(self, __out, __place)),
        blank: default_or(&quote!(#codec::blank())),
    };
    let items = quote! {
        #methods

        fn null(__state: &__kiln::ReadState, __place: __kiln::Place) -> __kiln::Result<Self> {
            #codec::null(__state, __place)
        }
    };
    implement(model, &quote!(Content), &items)
}

/// `stored` is a reference to the other type's value, and `load` the method that turns its `Result` back.
fn forward(model: &Model, other: &Type, stored: &TokenStream, load: &TokenStream) -> TokenStream {
    let is_proxy = model.options.proxy.is_some();
    let note = quote!(__kiln::note_stored_as::<Self, #other>(__schema, #is_proxy););
    let other = quote!(<#other as __kiln::Content>);
    let methods = Methods {
        form: quote!(#other::FORM),
        describe: quote!(#note #other::describe(__schema)),
        decode: quote!(#other::decode(__input, __place).#load),
        encode: quote!(#other::encode(#stored, __out, __place)),
        blank: default_or(&quote!(#other::blank().#load)),
    };
    let items = quote! {
        #methods

        const IS_CHOICE: bool = #other::IS_CHOICE;

        fn null(__state: &__kiln::ReadState, __place: __kiln::Place) -> __kiln::Result<Self> {
            #other::null(__state, __place).#load
        }
    };
    implement(model, &quote!(Content), &items)
}
