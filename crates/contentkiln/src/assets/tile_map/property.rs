//! The values that designers attach to the parts of a map.

use crate::assets::untagged::{Untagged, untagged};
use crate::math::Color;
use crate::xnb::{Reader, Writer};
use crate::{Content, Error, Result};

/// Named values, in the file's order.
///
/// ```
/// use contentkiln::assets::{MapObject, PropertyValue};
///
/// fn health(enemy: &MapObject) -> i64 {
///     match enemy.properties.get("health") {
///         Some(&PropertyValue::Int(health)) => health,
///         _ => 10,
///     }
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Content)]
#[content(transparent)]
pub struct MapProperties(pub Vec<MapProperty>);

/// A named value.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct MapProperty {
    /// Empty for an item of a list.
    pub name: String,
    /// The name of its class or enum, `file` for a path from the map's folder, or `object` for an object's id.
    pub type_name: String,
    /// Its value.
    pub value: PropertyValue,
}

/// The value of a [`MapProperty`].
#[derive(Clone, Debug, PartialEq, Content)]
#[non_exhaustive]
pub enum PropertyValue {
    /// A field, a colour or a reference that is not set.
    Null,
    /// A flag.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// Text, a path, an object's id, or an enum's name.
    Text(String),
    /// A colour that is not premultiplied.
    Color(Color),
    /// Items.
    List(Vec<MapProperty>),
    /// The members that are set.
    Class(MapProperties),
}

impl MapProperties {
    /// The value of this name.
    pub fn get(&self, name: &str) -> Option<&PropertyValue> {
        self.0.iter().find(|property| property.name == name).map(|property| &property.value)
    }
}

impl MapProperty {
    /// A property whose type has no name.
    pub fn new(name: impl Into<String>, value: PropertyValue) -> Self {
        Self { name: name.into(), type_name: String::new(), value }
    }
}

untagged!(MapProperty { name, type_name, value });

impl Untagged for MapProperties {
    fn store(&self, out: &mut Writer) -> Result<()> {
        self.0.store(out)
    }

    fn load(input: &mut Reader) -> Result<Self> {
        Untagged::load(input).map(Self)
    }
}

/// A byte says which variant follows.
impl Untagged for PropertyValue {
    fn store(&self, out: &mut Writer) -> Result<()> {
        fn variant(out: &mut Writer, number: u8, value: &impl Untagged) -> Result<()> {
            number.store(out)?;
            value.store(out)
        }
        match self {
            Self::Null => 0_u8.store(out),
            Self::Bool(flag) => variant(out, 1, flag),
            Self::Int(number) => variant(out, 2, number),
            Self::Float(number) => variant(out, 3, number),
            Self::Text(text) => variant(out, 4, text),
            Self::Color(color) => variant(out, 5, color),
            Self::List(items) => variant(out, 6, items),
            Self::Class(members) => variant(out, 7, members),
        }
    }

    fn load(input: &mut Reader) -> Result<Self> {
        match u8::load(input)? {
            0 => Ok(Self::Null),
            1 => Untagged::load(input).map(Self::Bool),
            2 => Untagged::load(input).map(Self::Int),
            3 => Untagged::load(input).map(Self::Float),
            4 => Untagged::load(input).map(Self::Text),
            5 => Untagged::load(input).map(Self::Color),
            6 => Untagged::load(input).map(Self::List),
            7 => Untagged::load(input).map(Self::Class),
            other => Err(Error::new(format!("no type of property has the number {other}"))),
        }
    }
}
