//! A struct, stored as a C# class or struct.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::members::{APPLIED_IN_RUST, Record};
use super::{Methods, Naming, at, default_if_any, implement};
use crate::model::{Member, Members, Model};

pub(super) fn expand(model: &Model, members: &Members) -> TokenStream {
    let record = Record { path: quote!(Self), members, owner: &model.options };
    let (pattern, write, value) = (record.pattern(), record.write(), record.value());
    let mut methods = Methods {
        form: if model.options.has("value_type") {
            quote!(__kiln::Form::Value)
        } else {
            quote!(__kiln::Form::Reference)
        },
        describe: describe(model, &record),
        write_raw: quote!(let #pattern = self; #write),
        read_raw: read(&record),
        to_value: quote!(let #pattern = self; #value),
        from_value: from_value(model, &record),
    };
    if model.options.has("layout") {
        // A layout can read its own type again with no box or list in between, so it is a level of nesting.
        methods.write_raw = quote!(__out.nested(|__out| <Self as __kiln::Layout>::write(self, __out)));
        methods.read_raw = quote!(__input.nested(|__input| <Self as __kiln::Layout>::read(__input)));
    }
    let read_xml = read_xml(&record);
    let items = quote! {
        #methods
        const LISTED: __kiln::Listed = __kiln::Listed::InElement;
        #read_xml
    };
    let content = implement(model, &quote!(Content), &items);
    let composite = implement(model, &quote!(Composite), &composite(&record));
    quote!(#content #composite)
}

fn describe(model: &Model, record: &Record) -> TokenStream {
    let (naming, class, options) = (Naming::of(model), record.describe(), &model.options);
    let is_value_type = options.has("value_type");
    let reader = options.find("layout").map(|option| {
        quote_spanned!(at(option)=> __definition.reader = __kiln::Some(<Self as __kiln::Layout>::READER.into());)
    });
    let layout = (reader.is_some() || options.has("default") || record.members.any_has(APPLIED_IN_RUST))
        .then(|| quote!(__definition.layout = __kiln::Some(__kiln::DynamicLayout::of::<Self>());));
    quote! {
        #naming.define::<Self>(__schema, || {
            let mut __definition = #class;
            __definition.is_value_type = #is_value_type;
            #reader
            #layout
            __definition
        })
    }
}

/// XNB holds the whole of a `fill` member, so only its skipped parts come from the `Default`.
fn read(record: &Record) -> TokenStream {
    let made = record.read();
    if !record.members.any_has(&["fill"]) {
        return quote!(__kiln::Ok(#made));
    }
    let filled = record.members.stored.iter().filter(|member| member.options.has("fill"));
    let adoptions = filled.map(|Member { access, ty, .. }| {
        quote!(<#ty as __kiln::Composite>::adopt_skipped(&mut __made.#access, &mut __existing.#access);)
    });
    quote! {
        let (mut __made, mut __existing) = (#made, <Self as ::core::default::Default>::default());
        #(#adoptions)*
        __kiln::Ok(__made)
    }
}

/// The short cut for XML, for a struct whose members are each one element that stands alone.
fn read_xml(record: &Record) -> Option<TokenStream> {
    if record.owner.has("default")
        || record.members.any_has(&["base", "flatten", "fill", "optional", "external", "proxy", "not_null"])
    {
        return None;
    }
    let made = record.construct(|member| {
        let Member { name, ty, options, .. } = member;
        let items = options.item.as_ref().map_or(quote!("Item"), |item| quote!(#item));
        let if_absent = record.fallback(member).unwrap_or(quote!(return __kiln::None));
        quote! {
            match __input.element::<#ty>(#name, #items)? {
                __kiln::Some(__member) => __member,
                __kiln::None => #if_absent,
            }
        }
    });
    Some(quote! {
        #[inline]
        fn read_xml(__input: &mut __kiln::Direct, _: &::core::primitive::str) -> __kiln::Option<Self> {
            __input.nested(|__input| __kiln::Some(#made))
        }
    })
}

fn from_value(model: &Model, record: &Record) -> TokenStream {
    let all = record.members.stored.iter().chain(&record.members.skipped);
    let resets = all.filter_map(|member| {
        let (access, value) = (&member.access, record.fallback(member)?);
        Some(quote!(__made.#access = #value;))
    });
    let fill = quote! {
        #(#resets)*
        <Self as __kiln::Composite>::fill(&mut __made, __value, __context).map(|()| __made)
    };
    if model.needs_default() {
        let default = quote_spanned!(at(model.ident)=> <Self as ::core::default::Default>::default());
        return quote!(let mut __made = #default; #fill);
    }
    let (default, convert) = (default_if_any(), record.convert());
    quote! {
        if __context.lacks_members(&__value) {
            if let __kiln::Some(mut __made) = #default {
                return { #fill };
            }
        }
        let mut __members = __kiln::Members::of::<Self>(__value, __context)?;
        #convert
    }
}

fn composite(record: &Record) -> TokenStream {
    let assignments = record.members.stored.iter().map(|member| {
        let (Member { access, name, ty, .. }, value) = (member, record.convert_member(member));
        if member.is_base() {
            quote!(self.#access = #value;)
        } else if member.options.has("fill") {
            quote!(__members.fill::<#ty>(#name, &mut self.#access, __context)?;)
        } else {
            quote!(if __members.has_next() { self.#access = #value; })
        }
    });
    let name_externals = record.name_externals(&quote!(self));
    let skipped = record.members.skipped.iter().map(|member| &member.access);
    quote! {
        const IS_CLASS: bool = true;

        fn fill(&mut self, __value: __kiln::Value, __context: &mut __kiln::FromValue) -> __kiln::Result<()> {
            let mut __members = __kiln::Members::of::<Self>(__value, __context)?;
            #(#assignments)*
            #name_externals
            __kiln::Ok(())
        }

        fn adopt_skipped(&mut self, __existing: &mut Self) {
            #(::core::mem::swap(&mut self.#skipped, &mut __existing.#skipped);)*
        }
    }
}
