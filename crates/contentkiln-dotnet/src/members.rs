//! Which members of a class are content. MonoGame's XML reader and each runtime's loader have their
//! own rules, and this is the only place that applies them.

use contentkiln::Result;
use contentkiln::xnb::RuntimeDescription;

use crate::Assemblies;
use crate::library::{self, EXTERNAL, OBJECT, STRING};
use crate::metadata::{Attributes, Category, Class, Field, Property, Serializer};
use crate::types::Type;

/// A member that XML, XNB or both have.
#[derive(Clone)]
pub(crate) struct Chosen {
    /// Its name in C#.
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) format: Serializer,
    pub(crate) access: Access,
    pub(crate) in_xml: bool,
    pub(crate) in_xnb: bool,
    /// Why what XML says of it never reaches the game, if that is so.
    pub(crate) loss: Option<Loss>,
}

/// Why a value in the file never reaches the game.
#[derive(Clone, Copy)]
pub(crate) enum Loss {
    NoSetter,
    NullWithNoSetter,
    NotStoredWithoutSetter,
    NotFilled,
    ReadOnly,
    UnmarkedReadOnly,
    OtherCollection,
    SharedInStruct,
}

impl Loss {
    pub(crate) fn reason(self, runtime: &RuntimeDescription) -> String {
        let name = runtime.runtime.name();
        match self {
            Self::NoSetter => "the property has no setter".to_owned(),
            Self::NullWithNoSetter => "the property has no setter, and is null".to_owned(),
            Self::NotStoredWithoutSetter => format!("{name} stores a property of this type only if it has a setter"),
            Self::NotFilled => format!("{name} drops what it reads for a property that has no setter"),
            Self::ReadOnly => format!("{name} cannot set a readonly field"),
            Self::UnmarkedReadOnly => {
                format!("{name} stores a readonly field only if it is marked [ContentSerializer]")
            }
            Self::OtherCollection => {
                format!("{name} stores the items of lists, dictionaries and arrays, and of no other collection")
            }
            Self::SharedInStruct => format!("{name} sets the shared members of a struct on a copy of it"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Access {
    Field,
    /// Indexes into the class's methods.
    Property {
        getter: Option<usize>,
        setter: Option<usize>,
    },
    /// The items of a class that is a collection.
    Items,
}

impl Chosen {
    /// The items of a collection that is neither a list nor a dictionary.
    pub(crate) fn items(item: Type) -> Self {
        Self {
            name: "Items".to_owned(),
            ty: Type::library(library::LIST).with_arguments(vec![item]),
            format: Serializer::default(),
            access: Access::Items,
            in_xml: true,
            in_xnb: false,
            loss: Some(Loss::OtherCollection),
        }
    }
}

impl Assemblies {
    /// The members that `ty` itself declares, in the order in which they are stored.
    pub(crate) fn chosen_members(&self, ty: &Type, class: &Class, runtime: &RuntimeDescription) -> Result<Vec<Chosen>> {
        let mut members = Vec::new();
        for property in class.properties.iter().filter(|property| !property.is_indexer) {
            members.extend(self.choose_property(ty, class, property, runtime)?);
        }
        for field in &class.fields {
            members.extend(self.choose_field(ty, field, runtime)?);
        }
        members.extend(self.own_item_type(ty, class)?.map(Chosen::items));
        Ok(members)
    }

    fn choose_property(
        &self,
        owner: &Type,
        class: &Class,
        property: &Property,
        runtime: &RuntimeDescription,
    ) -> Result<Option<Chosen>> {
        let [getter, setter] = [property.getter, property.setter].map(|index| Some(&class.methods[index?]));
        let is_override = getter.or(setter).is_some_and(|accessor| accessor.is_override());
        let attributes = if is_override { self.inherited(owner, property)? } else { property.attributes.clone() };
        let is_marked = attributes.serializer.is_some();
        if attributes.is_ignored || !is_marked && !getter.is_some_and(|getter| getter.is_public) {
            return Ok(None);
        }
        let ty = property.ty.substitute(owner.generics());
        let (xml_can_fill, xnb_can_fill) = if setter.is_none() { self.can_fill(&ty)? } else { (false, false) };
        let in_xml = is_marked || xml_can_fill || setter.is_some_and(|setter| setter.is_public);
        let is_stored = match setter {
            Some(setter) => is_marked || setter.is_public || runtime.reads_private_setters,
            None => xnb_can_fill || is_marked && !runtime.reads_only_what_it_can_set,
        };
        let in_xnb = is_stored && getter.is_some() && !is_override;
        let loss = match setter {
            None if !xml_can_fill => Some(Loss::NoSetter),
            None if !is_stored => Some(Loss::NotStoredWithoutSetter),
            None if !runtime.fills_existing_values => Some(Loss::NotFilled),
            _ => None,
        };
        Ok((in_xml || in_xnb).then(|| Chosen {
            name: property.name.clone(),
            ty,
            format: attributes.serializer.unwrap_or_default(),
            access: Access::Property { getter: property.getter, setter: property.setter },
            in_xml,
            in_xnb,
            loss,
        }))
    }

    fn choose_field(&self, owner: &Type, field: &Field, runtime: &RuntimeDescription) -> Result<Option<Chosen>> {
        let is_marked = field.attributes.serializer.is_some();
        if field.attributes.is_ignored || !is_marked && !field.is_public {
            return Ok(None);
        }
        let ty = field.ty.substitute(owner.generics());
        let loss = if !field.is_read_only {
            None
        } else if runtime.reads_only_what_it_can_set {
            (!self.can_fill(&ty)?.1).then_some(Loss::ReadOnly)
        } else {
            (!is_marked).then_some(Loss::UnmarkedReadOnly)
        };
        let (name, format) = (field.name.clone(), field.attributes.serializer.clone().unwrap_or_default());
        Ok(Some(Chosen { name, ty, format, access: Access::Field, in_xml: true, in_xnb: loss.is_none(), loss }))
    }

    /// An overriding property also has the attributes of those that it overrides.
    fn inherited(&self, owner: &Type, property: &Property) -> Result<Attributes> {
        let mut attributes = property.attributes.clone();
        for base in self.lineage(owner)?.iter().skip(1) {
            let properties = self.class(base)?.map(|class| &class.properties[..]).unwrap_or_default();
            if let Some(overridden) = properties.iter().find(|other| other.name == property.name) {
                attributes.is_ignored |= overridden.attributes.is_ignored;
                attributes.serializer = attributes.serializer.or_else(|| overridden.attributes.serializer.clone());
            }
        }
        Ok(attributes)
    }

    /// Whether XML, and whether XNB, can fill in an existing value of `ty`, which needs no setter.
    fn can_fill(&self, ty: &Type) -> Result<(bool, bool)> {
        if let Some(class) = self.class(ty)? {
            return Ok((class.category == Category::Class, class.category == Category::Class));
        }
        let Type::Named(named) = ty else { return Ok((false, false)) };
        let is_class = !self.is_value_type(ty)? && !library::is_interface(&named.path);
        Ok((
            is_class && ![OBJECT, STRING, EXTERNAL].contains(&ty.library_path()),
            is_class && !library::has_own_writer(ty.library_path()),
        ))
    }

    /// The `T` of a class that is the first of its line to be an `ICollection<T>`.
    fn own_item_type(&self, ty: &Type, class: &Class) -> Result<Option<Type>> {
        let item_of = |class: &Class| {
            let is_collection = |ty: &&Type| ty.library_path() == "System.Collections.Generic.ICollection`1";
            class.interfaces.iter().find(is_collection)?.arguments().first().cloned()
        };
        let Some(item) = item_of(class).filter(|_| class.category == Category::Class) else { return Ok(None) };
        for base in self.lineage(ty)?.iter().skip(1) {
            if self.class(base)?.is_none_or(|base| item_of(base).is_some()) {
                return Ok(None);
            }
        }
        Ok(Some(item.substitute(ty.generics())))
    }
}
