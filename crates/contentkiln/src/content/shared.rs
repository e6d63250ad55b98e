//! Objects that several members point at. An arena owns them, so cycles cannot leak and long
//! chains are dropped without recursion.

use std::any::{Any, type_name};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use super::{Content, Form};
use crate::schema::{Place, Schema, TypeRef};
use crate::walk::{Decoder, Encoder, read, write};
use crate::{Error, Result};

pub(crate) type Object = Box<dyn Any + Send + Sync>;

/// A handle to an object in the [`Objects`] of a [`Document`]. Equal handles are one object.
pub struct Shared<T> {
    index: u32,
    target: PhantomData<fn() -> T>,
}

impl<T> Shared<T> {
    pub(crate) fn at(index: usize) -> Self {
        Self { index: index as u32, target: PhantomData }
    }

    pub(crate) fn index(self) -> usize {
        self.index as usize
    }
}

// By hand, since a derive would ask the same of `T`.
impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<T> {}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<T> Eq for Shared<T> {}

impl<T> PartialOrd for Shared<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Shared<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.index.cmp(&other.index)
    }
}

impl<T> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

impl<T> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shared({})", self.index)
    }
}

impl<T: Content> Content for Shared<T> {
    const FORM: Form = Form::Handle;

    fn describe(schema: &Schema) -> TypeRef {
        schema.shared(T::describe(schema))
    }

    fn decode<'a, D: Decoder<'a> + ?Sized>(input: &mut D, place: Place) -> Result<Self> {
        read::shared(input, place)
    }

    fn encode<'a, E: Encoder<'a> + ?Sized>(&self, out: &mut E, place: Place) -> Result<()> {
        write::shared(*self, out, place)
    }

    fn blank() -> Result<Self> {
        read::no_blank_value()
    }
}

/// Owns the objects that [`Shared`] handles point at. Only those that the root leads to are stored.
#[derive(Default)]
pub struct Objects(pub(crate) Vec<Option<Object>>);

impl Objects {
    /// Takes an object and gives its handle.
    pub fn insert<T: Content>(&mut self, object: T) -> Shared<T> {
        self.insert_cyclic(|_, _| object)
    }

    /// Takes the object that `make` builds. `make` gets the handle in advance, to close a cycle with.
    pub fn insert_cyclic<T: Content>(&mut self, make: impl FnOnce(&mut Self, Shared<T>) -> T) -> Shared<T> {
        let handle = Shared::at(self.0.len());
        self.0.push(None);
        self.0[handle.index()] = Some(Box::new(make(self, handle)));
        handle
    }

    /// The object, or `None` if the handle does not fit because it came from another document.
    pub fn get<T: 'static>(&self, handle: Shared<T>) -> Option<&T> {
        self.0.get(handle.index())?.as_ref()?.downcast_ref()
    }

    /// The object for changing, or `None` as for [`Objects::get`].
    pub fn get_mut<T: 'static>(&mut self, handle: Shared<T>) -> Option<&mut T> {
        self.0.get_mut(handle.index())?.as_mut()?.downcast_mut()
    }

    /// Every object of type `T`.
    pub fn iter<T: 'static>(&self) -> impl Iterator<Item = (Shared<T>, &T)> {
        (0..self.0.len()).map(Shared::at).filter_map(|handle| Some((handle, self.get(handle)?)))
    }

    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn require<T: 'static>(&self, index: usize) -> Result<&T> {
        self.get(Shared::at(index)).ok_or_else(|| {
            Error::new(format!("a `Shared<{}>` points at no object of this document", type_name::<T>()))
                .with_hint("store the root in a `Document` with the `Objects` that gave the handle")
        })
    }
}

impl<T: 'static> Index<Shared<T>> for Objects {
    type Output = T;

    fn index(&self, handle: Shared<T>) -> &T {
        self.get(handle).expect("the handle comes from this document")
    }
}

impl<T: 'static> IndexMut<Shared<T>> for Objects {
    fn index_mut(&mut self, handle: Shared<T>) -> &mut T {
        self.get_mut(handle).expect("the handle comes from this document")
    }
}

impl fmt::Debug for Objects {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Objects({})", self.len())
    }
}

/// A value together with the objects that its [`Shared`] members point at.
///
/// ```
/// use contentkiln::{Content, Document, Objects, Shared, xnb};
///
/// #[derive(Content)]
/// struct Duel {
///     left: Shared<String>,
///     right: Shared<String>,
/// }
///
/// let mut objects = Objects::default();
/// let sword = objects.insert("sword".to_owned());
/// let file = xnb::to_bytes(&Document::new(Duel { left: sword, right: sword }, objects))?;
///
/// let duel: Document<Duel> = xnb::from_bytes(&file)?;
/// assert_eq!(duel.left, duel.right);
/// assert_eq!(duel.objects[duel.left], "sword");
/// # Ok::<(), contentkiln::Error>(())
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Document<T> {
    /// The value itself.
    pub root: T,
    /// What its handles point at.
    pub objects: Objects,
}

impl<T> Document<T> {
    /// Joins a value and its objects.
    pub fn new(root: T, objects: Objects) -> Self {
        Self { root, objects }
    }
}

impl<T> Deref for Document<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.root
    }
}

impl<T> DerefMut for Document<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.root
    }
}

/// What a whole file holds: any [`Content`], or a [`Document`] of one that has [`Shared`] members.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be stored", note = "add `#[derive(Content)]` to it")]
pub trait Asset: Sized + Send + Sync + 'static {
    /// The type of the value itself.
    type Root: Content;

    #[doc(hidden)]
    fn parts(&self) -> (&Self::Root, &Objects);

    #[doc(hidden)]
    fn assemble(root: Self::Root, objects: Objects) -> Result<Self>;
}

impl<T: Content> Asset for T {
    type Root = T;

    fn parts(&self) -> (&T, &Objects) {
        static NONE: Objects = Objects(Vec::new());
        (self, &NONE)
    }

    fn assemble(root: T, objects: Objects) -> Result<Self> {
        if objects.0.iter().all(Option::is_none) {
            return Ok(root);
        }
        Err(Error::new("the file has shared objects, which need an owner")
            .with_hint(format!("read it as `Document<{}>`", type_name::<T>())))
    }
}

impl<T: Content> Asset for Document<T> {
    type Root = T;

    fn parts(&self) -> (&T, &Objects) {
        (&self.root, &self.objects)
    }

    fn assemble(root: T, objects: Objects) -> Result<Self> {
        Ok(Self { root, objects })
    }
}
