//! Gathers every mistake, so that one compilation shows them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Error;

#[derive(Default)]
pub(crate) struct Mistakes(Vec<Error>);

impl Mistakes {
    pub(crate) fn add(&mut self, culprit: impl ToTokens, message: impl Display) {
        self.0.push(Error::new_spanned(culprit, message));
    }

    pub(crate) fn add_from(&mut self, result: syn::Result<()>) {
        self.0.extend(result.err());
    }

    pub(crate) fn into_errors(self) -> Option<TokenStream> {
        (!self.0.is_empty()).then(|| self.0.into_iter().map(Error::into_compile_error).collect())
    }
}
