//! Asking the compiler what a type can do.
//!
//! A method call takes an inherent method where its bounds hold, and otherwise a trait's. That only works where the
//! type is spelt out, so in derived code.

use std::marker::PhantomData;

use super::codec::{Codec, Itself, Optional, Proxied, Refused, Via};
use super::collections::{ListOf, Sequence};
use super::maps::{Map, MapOf};
use super::{Content, Proxy};

/// Finds the `Default` and the codec of a `T`.
pub struct Probe<T>(PhantomData<T>);

impl<T> Probe<T> {
    /// The probe of `T`.
    pub const NEW: Self = Self(PhantomData);
}

impl<T: Default> Probe<T> {
    /// The default.
    pub fn default_value(&self) -> Option<T> {
        Some(T::default())
    }
}

impl<T: Content> Probe<T> {
    /// The codec of a member with no options.
    #[inline(always)]
    pub fn codec(&self) -> Via<Itself<T>> {
        PhantomData
    }
}

/// What a [`Probe`] says of a type that lacks something.
pub trait Lacking<T> {
    /// Nothing.
    fn default_value(&self) -> Option<T> {
        None
    }

    /// No codec.
    fn codec(&self) -> Via<Refused<T>> {
        PhantomData
    }

    /// No codec.
    fn serde_codec(&self) -> Via<Refused<T>> {
        PhantomData
    }
}

impl<T> Lacking<T> for Probe<T> {}

/// Gives the one error for a member that cannot be stored.
pub fn require<T: Content>() {}

/// Finds the codec of a `T` with the proxy `P`: for all of it if that fits, and else for the part at the end of `Path`.
pub struct ProxyProbe<P, T, Path>(PhantomData<(P, T, Path)>);

impl<P, T, Path> ProxyProbe<P, T, Path> {
    /// The probe.
    pub const NEW: Self = Self(PhantomData);
}

impl<P: Proxy<T>, T> ProxyProbe<P, T, Here> {
    /// The codec.
    pub fn codec(self) -> Via<Proxied<P, T>> {
        PhantomData
    }

    /// Nothing is missing.
    pub fn require(self) {}
}

/// What a [`ProxyProbe`] says if the proxy is for a part.
pub trait ProxyInside<C>: Sized {
    /// The codec.
    fn codec(self) -> Via<C> {
        PhantomData
    }

    /// Nothing is missing.
    fn require(self) {}
}

impl<P, T: Reach<P, Path>, Path> ProxyInside<T::Codec> for ProxyProbe<P, T, Path> {}

/// What a [`ProxyProbe`] says if the proxy fits nowhere. Methods that borrow are tried last.
pub trait ProxyNowhere<P, T> {
    /// No codec.
    fn codec(&self) -> Via<Refused<T>> {
        PhantomData
    }

    /// Gives the one error.
    fn require(&self)
    where
        P: Proxy<T>,
    {
    }
}

impl<P, T> ProxyNowhere<P, T> for ProxyProbe<P, T, Here> {}

/// A type that has a part for which `P` is a proxy. The compiler infers the `Path` to it.
pub trait Reach<P, Path> {
    /// How it is stored.
    type Codec: Codec<Value = Self>;
}

/// The type itself.
pub struct Here;
/// Into an `Option`.
pub struct InSome<Path>(Path);
/// Into the items of a list or set.
pub struct InItems<Path>(Path);
/// Into the keys of a map.
pub struct InKeys<Path>(Path);
/// Into the values of a map.
pub struct InValues<Path>(Path);

impl<P: Proxy<T>, T: 'static> Reach<P, Here> for T {
    type Codec = Proxied<P, T>;
}

impl<P, Path, T: Reach<P, Path>> Reach<P, InSome<Path>> for Option<T> {
    type Codec = Optional<T::Codec>;
}

impl<P, Path, L: Sequence<Item: Reach<P, Path>>> Reach<P, InItems<Path>> for L {
    type Codec = ListOf<L, <L::Item as Reach<P, Path>>::Codec>;
}

impl<P, Path, M: Map<Key: Reach<P, Path>, Value: Content>> Reach<P, InKeys<Path>> for M {
    type Codec = MapOf<M, <M::Key as Reach<P, Path>>::Codec, Itself<M::Value>>;
}

impl<P, Path, M: Map<Key: Content, Value: Reach<P, Path>>> Reach<P, InValues<Path>> for M {
    type Codec = MapOf<M, Itself<M::Key>, <M::Value as Reach<P, Path>>::Codec>;
}

impl<P, ToKey, ToValue, M> Reach<P, (InKeys<ToKey>, InValues<ToValue>)> for M
where
    M: Map<Key: Reach<P, ToKey>, Value: Reach<P, ToValue>>,
{
    type Codec = MapOf<M, <M::Key as Reach<P, ToKey>>::Codec, <M::Value as Reach<P, ToValue>>::Codec>;
}
