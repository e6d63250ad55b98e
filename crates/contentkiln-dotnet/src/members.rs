//! Which members of a class are content. MonoGame's XML reader and XNB writer each have their own
//! rule, and this is the only place that knows them.

use contentkiln::Result;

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
    pub(crate) loss: Option<&'static str>,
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
    pub(crate) const ITEMS_ARE_LOST: &str =
        "MonoGame stores the items of lists, dictionaries and arrays, and of no other collection";

    /// The items of a collection that is neither a list nor a dictionary.
    pub(crate) fn items(item: Type) -> Self {
        Self {
            name: "Items".to_owned(),
            ty: Type::library(library::LIST).with_arguments(vec![item]),
            format: Serializer::default(),
            access: Access::Items,
            in_xml: true,
            in_xnb: false,
            loss: Some(Self::ITEMS_ARE_LOST),
        }
    }
}

impl Assemblies {
    /// The members that `ty` itself declares, in the order in which they are stored.
    pub(crate) fn chosen_members(&self, ty: &Type, class: &Class) -> Result<Vec<Chosen>> {
        let mut members = Vec::new();
        for property in class.properties.iter().filter(|property| !property.is_indexer) {
            members.extend(self.choose_property(ty, class, property)?);
        }
        members.extend(class.fields.iter().filter_map(|field| choose_field(ty, field)));
        members.extend(self.own_item_type(ty, class)?.map(Chosen::items));
        Ok(members)
    }

    fn choose_property(&self, owner: &Type, class: &Class, property: &Property) -> Result<Option<Chosen>> {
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
        let is_stored = is_marked || xnb_can_fill || setter.is_some();
        let in_xnb = is_stored && getter.is_some() && !is_override;
        let loss = match setter {
            None if !xml_can_fill => Some("the property has no setter"),
            None if !is_stored => Some("MonoGame stores a property of this type only if it has a setter"),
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

fn choose_field(owner: &Type, field: &Field) -> Option<Chosen> {
    let is_marked = field.attributes.serializer.is_some();
    let in_xnb = is_marked || !field.is_read_only;
    (!field.attributes.is_ignored && (is_marked || field.is_public)).then(|| Chosen {
        name: field.name.clone(),
        ty: field.ty.substitute(owner.generics()),
        format: field.attributes.serializer.clone().unwrap_or_default(),
        access: Access::Field,
        in_xml: true,
        in_xnb,
        loss: (!in_xnb).then_some("MonoGame stores a readonly field only if it is marked [ContentSerializer]"),
    })
}
