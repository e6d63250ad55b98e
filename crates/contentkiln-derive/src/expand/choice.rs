//! Places that hold one of several types: enums with data, and boxed traits.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{ItemTrait, parse_quote};

use super::members::{APPLIED_IN_RUST, Record};
use super::{Methods, Naming, at, default_if_any, implement, scoped};
use crate::attributes::Options;
use crate::model::{Member, Model, Variant};

/// The code for one variant.
struct Arm {
    pattern: TokenStream,
    describe: TokenStream,
    write: TokenStream,
    read: TokenStream,
    value: TokenStream,
    convert: TokenStream,
}

pub(super) fn data_enum(model: &Model, variants: &[Variant]) -> TokenStream {
    let arms: Vec<_> = variants.iter().enumerate().map(|(position, variant)| arm(model, position, variant)).collect();
    let column = |pick: fn(&Arm) -> &TokenStream| arms.iter().map(pick).collect::<Vec<_>>();
    let (patterns, describes, writes) =
        (column(|arm| &arm.pattern), column(|arm| &arm.describe), column(|arm| &arm.write));
    let (reads, values, converts) = (column(|arm| &arm.read), column(|arm| &arm.value), column(|arm| &arm.convert));
    let positions: Vec<_> = (0..arms.len()).collect();
    // A variant with no data cannot contain the enum again, so it is the safest blank.
    let blank = variants.iter().position(|variant| variant.members.stored.is_empty()).unwrap_or(0);
    let (declared, default) = (declared(&Naming::of(model)), default_if_any());
    let methods = Methods {
        form: quote!(__kiln::Form::Reference),
        describe: quote!(__schema.choice::<Self>(|| #declared, || [#(#describes),*].into())),
        write_raw: quote!(match self { #(#patterns => { #writes })* }),
        read_raw: quote!(__kiln::Err(__kiln::needs_tag::<Self>())),
        to_value: quote! {
            let (__position, __data) = match self { #(#patterns => (#positions, #values?),)* };
            __kiln::Ok(__context.variant::<Self>(__position, __data))
        },
        from_value: quote! {
            let (__position, __value) = match __value {
                __kiln::Value::Absent => match #default {
                    __kiln::Some(__default) => return __kiln::Ok(__default),
                    __kiln::None => (#blank, __value),
                },
                _ => __context.variant::<Self>(__value)?,
            };
            match __position {
                #(#positions => { #converts })*
                _ => ::core::unreachable!(),
            }
        },
    };
    let items = quote! {
        #methods

        const IS_CHOICE: bool = true;
        const LISTED: __kiln::Listed = __kiln::Listed::InElement;

        fn write_tagged(&self, __out: &mut __kiln::Writer) -> __kiln::Result<()> {
            __out.write_variant_tag::<Self>(match self { #(#patterns => #positions,)* })?;
            <Self as __kiln::Content>::write_raw(self, __out)
        }

        fn read_tagged(__input: &mut __kiln::Reader) -> __kiln::Result<Self> {
            __kiln::Ok(match __input.read_tag::<Self>()? {
                #(#positions => #reads,)*
                _ => ::core::unreachable!(),
            })
        }
    };
    implement(model, &quote!(Content), &items)
}

/// The type that C# declares for the place.
fn declared(naming: &Naming) -> TokenStream {
    match &naming.options.declared {
        Some(ty) => quote!(__schema.of::<#ty>()),
        None => quote!(#naming.define_abstract::<Self>(__schema)),
    }
}

fn arm(model: &Model, position: usize, variant: &Variant) -> Arm {
    let ident = variant.ident;
    let record = Record { path: quote!(Self::#ident), members: &variant.members, owner: &model.options };
    if variant.is_transparent {
        let Member { ty, binding, .. } = &variant.members.stored[0];
        return Arm {
            pattern: record.pattern(),
            describe: quote_spanned!(at(ty)=> __kiln::subclass::<#ty>(__schema)),
            write: quote!(__out.write_raw::<#ty>(#binding)),
            read: quote!(Self::#ident(__input.read_raw::<#ty>()?)),
            value: quote!(<#ty as __kiln::Content>::to_value(#binding, __context)),
            convert: quote!(<#ty as __kiln::Content>::from_value(__value, __context).map(Self::#ident)),
        };
    }
    let (naming, class, convert) = (variant_naming(model, variant), record.describe(), record.convert());
    let layout = variant
        .members
        .any_has(APPLIED_IN_RUST)
        .then(|| quote!(__definition.layout = __kiln::Some(__kiln::DynamicLayout::of_variant::<Self, #position>());));
    Arm {
        pattern: record.pattern(),
        describe: quote! {
            #naming.define::<__kiln::VariantOf<Self, #position>>(__schema, || {
                let mut __definition = #class;
                #layout
                __definition
            })
        },
        write: record.write(),
        read: record.read(),
        value: record.value(),
        convert: quote! {
            let mut __members = __kiln::Members::of::<Self>(__value, __context)?;
            #convert
        },
    }
}

/// A variant is a class nested in the enum, so it has an earlier name if either of them has.
fn variant_naming<'a>(model: &'a Model, variant: &Variant) -> Naming<'a> {
    let owner = Naming::of(model);
    if let Some(name) = &variant.options.name {
        return Naming { path: name.value(), aliases: variant.options.aliases.clone(), ..owner };
    }
    let mut paths = Vec::new();
    for outer in [&owner.path].into_iter().chain(&owner.aliases) {
        paths.extend([&variant.name].into_iter().chain(&variant.options.aliases).map(|own| format!("{outer}+{own}")));
    }
    Naming { path: paths.remove(0), aliases: paths, ..owner }
}

pub(crate) fn base_trait(mut item: ItemTrait, options: &Options) -> TokenStream {
    item.colon_token.get_or_insert_default();
    for bound in [quote!(any::Any), quote!(marker::Send), quote!(marker::Sync)] {
        item.supertraits.push(parse_quote!(::core::#bound));
    }
    let ident = &item.ident;
    let declared = declared(&Naming::new(ident, options, Vec::new()));
    let methods = Methods {
        form: quote!(__kiln::Form::Reference),
        describe: quote!(__kiln::open::describe::<dyn #ident>(__schema, || #declared)),
        write_raw: quote!(__kiln::Err(__kiln::needs_tag::<Self>())),
        read_raw: quote!(__kiln::Err(__kiln::needs_tag::<Self>())),
        to_value: quote!(__kiln::open::to_value::<dyn #ident>(&**self, __context)),
        from_value: quote!(__kiln::open::from_value::<dyn #ident>(__value, __context)),
    };
    let implementations = quote! {
        impl __kiln::Polymorphic for dyn #ident {
            fn as_any(&self) -> &dyn ::core::any::Any {
                self
            }
        }

        impl<__T: #ident> __kiln::BaseOf<__T> for dyn #ident {
            fn boxed(__value: __T) -> __kiln::Box<Self> {
                __kiln::Box::new(__value)
            }
        }

        impl __kiln::Content for __kiln::Box<dyn #ident> {
            #methods

            const IS_CHOICE: bool = true;
            const LISTED: __kiln::Listed = __kiln::Listed::InElement;

            fn write_tagged(&self, __out: &mut __kiln::Writer) -> __kiln::Result<()> {
                __kiln::open::write::<dyn #ident>(&**self, __out)
            }

            fn read_tagged(__input: &mut __kiln::Reader) -> __kiln::Result<Self> {
                __kiln::open::read::<dyn #ident>(__input)
            }
        }
    };
    let implementations = scoped(options, &implementations);
    quote!(#item #implementations)
}
