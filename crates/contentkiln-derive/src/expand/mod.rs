//! The generated code: a description, and short calls into the library.
//!
//! Every name in it starts with two underscores or is a full path, so that none hides one of the user's.

mod choice;
mod class;
mod codec;
mod members;
mod numbers;
mod wrapper;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, LitStr, parse_quote};

pub(crate) use choice::base_trait;

use crate::attributes::Options;
use crate::model::{Body, Model, Use, uses};

pub(crate) fn content(model: &Model) -> TokenStream {
    let options = &model.options;
    let items = match (&options.proxy, &model.body) {
        _ if options.has("serde") => wrapper::serde(model),
        (Some(proxy), _) => wrapper::proxy(model, proxy),
        (_, Body::Struct(members)) if options.has("transparent") => wrapper::transparent(model, members),
        (_, Body::Struct(members)) if options.has("flags") || options.has("values") => numbers::open(model, members),
        (_, Body::Struct(members)) => class::expand(model, members),
        (_, Body::PlainEnum(underlying, variants)) => numbers::closed(model, underlying, variants),
        (_, Body::DataEnum(variants)) => choice::data_enum(model, variants),
    };
    scoped(options, &items)
}

fn scoped(options: &Options, items: &TokenStream) -> TokenStream {
    let library = options.library.as_ref().map_or(quote!(::contentkiln), ToTokens::to_token_stream);
    quote! {
        #[allow(unused_imports, unused_mut, unused_variables, unused_qualifications, deprecated, clippy::all, clippy::pedantic)]
        const _: () = {
            use #library::__private as __kiln;
            use __kiln::{Lacking as _, NoOrder as _, ProxyInside as _, ProxyNowhere as _};
            #items
        };
    }
}

/// Implements one of the library's traits, with the bounds that the stored members need.
fn implement(model: &Model, library_trait: &TokenStream, items: &TokenStream) -> TokenStream {
    let mut generics = model.generics.clone();
    if !generics.params.is_empty() {
        let bounds = &mut generics.make_where_clause().predicates;
        for parameter in model.generics.type_params().map(|parameter| &parameter.ident) {
            bounds.push(parse_quote!(#parameter: ::core::marker::Send + ::core::marker::Sync + 'static));
            for ty in model.stored_types().into_iter().filter(|ty| uses(ty, parameter).contains(&Use::Projection)) {
                bounds.push(parse_quote!(#ty: __kiln::Content));
            }
        }
        for parameter in model.stored_parameters() {
            bounds.push(parse_quote!(#parameter: __kiln::Content));
        }
        for ty in model.members().iter().filter(|member| member.is_serde()).map(|member| codec::serde_type(member.ty)) {
            bounds.push(parse_quote!(#ty: __kiln::Serializable));
        }
        if model.options.has("serde") {
            bounds.push(parse_quote!(Self: __kiln::Serializable));
        }
        if model.needs_default() {
            bounds.push(parse_quote!(Self: ::core::default::Default));
        }
    }
    let (ident, (parameters, arguments, bounds)) = (model.ident, generics.split_for_impl());
    quote! {
        #[automatically_derived]
        impl #parameters __kiln::#library_trait for #ident #arguments #bounds {
            #items
        }
    }
}

/// The bodies of the methods that every `Content` has.
struct Methods {
    form: TokenStream,
    describe: TokenStream,
    decode: TokenStream,
    encode: TokenStream,
    blank: TokenStream,
}

impl ToTokens for Methods {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { form, describe, decode, encode, blank } = self;
        let (decoder, encoder) = (decoder(), encoder());
        tokens.extend(quote! {
            const FORM: __kiln::Form = #form;

            fn describe(__schema: &__kiln::Schema) -> __kiln::TypeRef {
                #describe
            }

            #[inline]
            fn decode<#decoder>(__input: &mut __D, __place: __kiln::Place) -> __kiln::Result<Self> {
                #decode
            }

            fn encode<#encoder>(&self, __out: &mut __E, __place: __kiln::Place) -> __kiln::Result<()> {
                #encode
            }

            fn blank() -> __kiln::Result<Self> {
                #blank
            }
        });
    }
}

/// The generic parameters of a method that reads.
fn decoder() -> TokenStream {
    quote!('__a, __D: __kiln::Decoder<'__a> + ?::core::marker::Sized)
}

/// The generic parameters of a method that writes.
fn encoder() -> TokenStream {
    quote!('__a, __E: __kiln::Encoder<'__a> + ?::core::marker::Sized)
}

/// What files call a type. It expands to the library's `Naming`.
struct Naming<'a> {
    path: String,
    aliases: Vec<String>,
    arguments: Vec<&'a Ident>,
    options: &'a Options,
}

impl<'a> Naming<'a> {
    fn new(ident: &Ident, options: &'a Options, arguments: Vec<&'a Ident>) -> Self {
        let mut path = options.name.as_ref().map_or_else(|| ident.unraw().to_string(), LitStr::value);
        if !arguments.is_empty() && !path.contains('`') {
            path += &format!("`{}", arguments.len());
        }
        Self { path, aliases: options.aliases.clone(), arguments, options }
    }

    fn of(model: &'a Model) -> Self {
        Self::new(model.ident, &model.options, model.stored_parameters())
    }
}

impl ToTokens for Naming<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { path, aliases, arguments, options } = self;
        let (assembly, runtime_name) = (optional(options.assembly.as_ref()), optional(options.runtime_name.as_ref()));
        let version = options.type_version;
        tokens.extend(quote! {
            __kiln::Naming {
                path: #path,
                assembly: #assembly,
                aliases: &[#(#aliases),*],
                arguments: &[#(<#arguments as __kiln::Content>::describe),*],
                runtime_name: #runtime_name,
                version: #version,
            }
        });
    }
}

/// `describe`, with the statements that tell `__notes` what a schema file needs besides.
fn noted(describe: &TokenStream, notes: &TokenStream) -> TokenStream {
    quote!(__kiln::noted(__schema, #describe, |__notes| { #notes }))
}

/// Shows errors at `culprit`, but still sees our own variables, even if a macro wrote the type.
fn at(culprit: &impl Spanned) -> Span {
    Span::call_site().located_at(culprit.span())
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(__kiln::None), |value| quote!(__kiln::Some(#value)))
}

/// The type's `Default` if it has one, and otherwise `blank`, which is a `Result`.
fn default_or(blank: &TokenStream) -> TokenStream {
    let default = default_if_any();
    quote!(#default.map_or_else(|| #blank, __kiln::Ok))
}

/// An `Option` of the type's `Default`, which it need not have.
fn default_if_any() -> TokenStream {
    quote!(__kiln::Probe::<Self>::NEW.default_value())
}
