//! Places that hold one of several types: enums with data, and boxed traits.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{ItemTrait, parse_quote};

use super::members::{APPLIED_IN_RUST, Record};
use super::{Methods, Naming, at, default_or, implement, noted, scoped};
use crate::attributes::Options;
use crate::model::{Member, Model, Variant};

/// The code for one variant.
struct Arm {
    pattern: TokenStream,
    describe: TokenStream,
    decode: TokenStream,
    encode: TokenStream,
    blank: TokenStream,
}

pub(super) fn data_enum(model: &Model, variants: &[Variant]) -> TokenStream {
    let arms: Vec<_> = variants.iter().enumerate().map(|(position, variant)| arm(model, position, variant)).collect();
    let column = |pick: fn(&Arm) -> &TokenStream| arms.iter().map(pick).collect::<Vec<_>>();
    let (patterns, describes) = (column(|arm| &arm.pattern), column(|arm| &arm.describe));
    let (decodes, encodes) = (column(|arm| &arm.decode), column(|arm| &arm.encode));
    let positions: Vec<_> = (0..arms.len()).collect();
    // A variant with no data cannot contain the enum again, so it is the safest blank.
    let blank = variants.iter().position(|variant| variant.members.stored.is_empty()).unwrap_or(0);
    let declared = declared(&Naming::of(model));
    let notes = variants.iter().map(|variant| {
        let held = variant.members.stored.first().filter(|_| variant.is_transparent);
        let ty = held.map_or(quote!(Self), |Member { ty, .. }| quote!(#ty));
        quote!(__notes.part(__kiln::PhantomData::<#ty>, false);)
    });
    let describe = quote!(__schema.choice::<Self>(|| #declared, || [#(#describes),*].into()));
    let methods = Methods {
        form: quote!(__kiln::Form::Reference),
        describe: noted(&describe, &notes.collect()),
        decode: quote! {
            match __kiln::read::variant(__input, __place)? {
                #(#positions => #decodes,)*
                _ => ::core::unreachable!(),
            }
        },
        encode: quote! {
            match self {
                #(#patterns => {
                    let __place = __kiln::write::variant(__out, __place, #positions);
                    #encodes
                })*
            }
        },
        blank: default_or(&arms[blank].blank),
    };
    implement(model, &quote!(Content), &quote!(#methods const IS_CHOICE: bool = true;))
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
        let content = quote!(<#ty as __kiln::Content>);
        return Arm {
            pattern: record.pattern(),
            describe: quote_spanned! {at(ty)=> {
                const { __kiln::check_subclass(#content::FORM, #content::IS_CHOICE) };
                #content::describe(__schema)
            }},
            decode: quote!(#content::decode(__input, __place).map(Self::#ident)),
            encode: quote!(#content::encode(#binding, __out, __place)),
            blank: quote!(#content::blank().map(Self::#ident)),
        };
    }
    let (naming, class) = (variant_naming(model, variant), record.describe());
    let (read, write) = (record.read(None), record.write());
    let layout = variant
        .members
        .any_has(APPLIED_IN_RUST)
        .then(|| quote!(__definition.layout = __kiln::Some(__kiln::DynamicLayout::of::<Self>());));
    let describe = quote! {
        #naming.define::<__kiln::VariantOf<Self, #position>>(__schema, || {
            let mut __definition = #class;
            #layout
            __definition
        })
    };
    Arm {
        pattern: record.pattern(),
        describe: noted(&describe, &record.notes(None)),
        decode: quote!(__kiln::read::object(__input, __place, |__input, __members| { #read })),
        encode: quote!(__kiln::write::object(__out, __place, |__out, __members| { #write })),
        blank: record.blank(None),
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
        decode: quote!(__kiln::open::decode::<dyn #ident>(__input.as_dyn(), __place)),
        encode: quote!(__kiln::open::encode::<dyn #ident>(&**self, __out.as_dyn(), __place)),
        blank: quote!(__kiln::read::no_blank_value()),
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
        }
    };
    let implementations = scoped(options, &implementations);
    quote!(#item #implementations)
}
