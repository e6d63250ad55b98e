use super::Content;
use crate::Result;

/// A type that stands in files for a `T`. Switch it on with `#[content(proxy = …)]`, on `T` itself or
/// on one member that is a `T` or holds them in `Option`s, lists, sets and maps. A proxy with its own
/// [`Layout`](crate::xnb::Layout) also chooses the bytes and the reader's name.
///
/// ```
/// use std::net::Ipv4Addr;
///
/// use contentkiln::{Content, Error, Proxy, Result, xml};
///
/// #[derive(Content)]
/// struct Settings {
///     #[content(proxy = Dotted)]
///     server: Ipv4Addr,
/// }
///
/// #[derive(Content)]
/// #[content(transparent)]
/// struct Dotted(String);
///
/// impl Proxy<Ipv4Addr> for Dotted {
///     fn store(address: &Ipv4Addr) -> Result<Self> {
///         Ok(Self(address.to_string()))
///     }
///
///     fn load(self) -> Result<Ipv4Addr> {
///         self.0.parse().map_err(|_| Error::new("expected an address such as 127.0.0.1"))
///     }
/// }
///
/// let text = xml::to_string(&Settings { server: Ipv4Addr::LOCALHOST })?;
/// assert!(text.contains("<server>127.0.0.1</server>"));
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a proxy for `{T}`",
    note = "implement `Proxy` for this type, or for the one that its `Option`, list, set or map holds"
)]
pub trait Proxy<T>: Content {
    /// What is written for `value`.
    fn store(value: &T) -> Result<Self>;

    /// The value that was written. An error gets its place in the file added.
    fn load(self) -> Result<T>;
}
