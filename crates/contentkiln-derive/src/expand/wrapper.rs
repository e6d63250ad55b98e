//! Types that files know only as another type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Type;

use super::members::Record;
use super::{Methods, default_if_any, implement, level_if};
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

/// `stored` is a reference to the other type's value, and `load` the method that turns its `Result` back.
fn forward(model: &Model, other: &Type, stored: &TokenStream, load: &TokenStream) -> TokenStream {
    let (other, default) = (quote!(<#other as __kiln::Content>), default_if_any());
    let is_proxy = model.options.proxy.is_some();
    let write = |method: &TokenStream| level_if(is_proxy, &quote!(__out), quote!(#other::#method(#stored, __out)));
    let read = |method: &TokenStream| level_if(is_proxy, &quote!(__input), quote!(#other::#method(__input).#load));
    let methods = Methods {
        form: quote!(#other::FORM),
        describe: quote!(#other::describe(__schema)),
        write_raw: write(&quote!(write_raw)),
        read_raw: read(&quote!(read_raw)),
        to_value: quote!(#other::to_value(#stored, __context)),
        from_value: quote! {
            if let __kiln::Value::Absent = __value {
                if let __kiln::Some(__default) = #default {
                    return __kiln::Ok(__default);
                }
            }
            #other::from_value(__value, __context).#load
        },
    };
    let (writes, reads) = ([quote!(write_tagged), quote!(write_member)], [quote!(read_tagged), quote!(read_member)]);
    let (write_calls, read_calls) = (writes.each_ref().map(write), reads.each_ref().map(read));
    let items = quote! {
        #methods

        const IS_CHOICE: bool = #other::IS_CHOICE;

        #(
            fn #writes(&self, __out: &mut __kiln::Writer) -> __kiln::Result<()> {
                #write_calls
            }

            #[inline]
            fn #reads(__input: &mut __kiln::Reader) -> __kiln::Result<Self> {
                #read_calls
            }
        )*
    };
    implement(model, &quote!(Content), &items)
}
