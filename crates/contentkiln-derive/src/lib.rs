//! The macro behind `contentkiln::Content`. Use it through that crate.

mod attributes;
mod expand;

use proc_macro::TokenStream;

/// Makes a type storable as XML, as XNB and in saves.
#[proc_macro_derive(Content, attributes(content))]
pub fn derive_content(input: TokenStream) -> TokenStream {
    expand::content(&syn::parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}
