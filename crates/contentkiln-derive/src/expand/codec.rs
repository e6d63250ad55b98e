//! How a member is stored: as itself, through a proxy or through serde.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Type;

use super::at;
use crate::model::{Member, inside_option};

/// An expression that names the member's codec. It compiles even if there is none, which only [`require`] reports.
pub(super) fn of(member: &Member) -> TokenStream {
    let ty = member.ty;
    match (&member.options.proxy, member.is_serde()) {
        (Some(proxy), _) => quote!(__kiln::ProxyProbe::<#proxy, #ty, _>::NEW.codec()),
        (_, true) => match optional_part(ty) {
            Some(inner) => quote!(__kiln::optional(__kiln::Probe::<#inner>::NEW.serde_codec())),
            None => quote!(__kiln::Probe::<#ty>::NEW.serde_codec()),
        },
        _ => quote!(__kiln::Probe::<#ty>::NEW.codec()),
    }
}

/// A statement that compiles only if the member has a codec.
pub(super) fn require(member: &Member) -> TokenStream {
    let ty = member.ty;
    match (&member.options.proxy, member.is_serde()) {
        (Some(proxy), _) => quote_spanned!(at(proxy)=> __kiln::ProxyProbe::<#proxy, #ty, _>::NEW.require();),
        (_, true) => {
            let ty = serde_type(ty);
            quote!(__kiln::require_serde::<#ty>();)
        }
        _ => quote!(__kiln::require::<#ty>();),
    }
}

/// The part of a member's type that serde stores.
pub(super) fn serde_type(ty: &Type) -> &Type {
    optional_part(ty).unwrap_or(ty)
}

/// An `Option` stays ours, so that it is null as any other member is. Only serde can tell two kinds of `None` apart.
fn optional_part(ty: &Type) -> Option<&Type> {
    inside_option(ty).filter(|inner| inside_option(inner).is_none())
}
