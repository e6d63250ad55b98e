//! The macros behind `contentkiln::Content`. Use them through that crate.
//!
//! A small compiler: `attributes` reads the options, `model` joins them with the type, `check` finds
//! what does not fit together, and `expand` writes a description and short calls into the library.

mod attributes;
mod check;
mod expand;
mod mistakes;
mod model;

use proc_macro::TokenStream;
use quote::ToTokens;
use syn::{DeriveInput, ItemTrait};

use crate::attributes::{Options, Place};
use crate::mistakes::Mistakes;
use crate::model::Model;

#[doc = include_str!("options.md")]
#[proc_macro_derive(Content, attributes(content))]
pub fn derive_content(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as DeriveInput);
    let mut mistakes = Mistakes::default();
    let model = Model::new(&input, &mut mistakes);
    check::model(&model, &mut mistakes);
    mistakes.into_errors().unwrap_or_else(|| expand::content(&model)).into()
}

/// Makes `Box<dyn Trait>` storable, for the types that `Registry::add_subclass` names.
///
/// It adds `Any + Send + Sync` to the trait's bounds. Its options are `name`, `assembly`, `alias`,
/// `declared` and `crate`, which mean what they do on an enum with data.
#[proc_macro_attribute]
pub fn polymorphic(arguments: TokenStream, input: TokenStream) -> TokenStream {
    let item = syn::parse_macro_input!(input as ItemTrait);
    let arguments = proc_macro2::TokenStream::from(arguments);
    let mut mistakes = Mistakes::default();
    let options = Options::parse(&[syn::parse_quote!(#[content(#arguments)])], Place::Trait, &mut mistakes);
    check::base_trait(&item, &options, &mut mistakes);
    match mistakes.into_errors() {
        Some(errors) => [errors, item.into_token_stream()].into_iter().collect::<proc_macro2::TokenStream>().into(),
        None => expand::base_trait(item, &options).into(),
    }
}
