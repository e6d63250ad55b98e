//! The attributes that say how content is stored.

use cildec::tables::CustomAttributeRow;
use cildec::{TableId, Token};

use super::{Assembly, Damage, Reader};

/// What the attributes of a type or member say.
#[derive(Clone, Default)]
pub(crate) struct Attributes {
    pub(crate) serializer: Option<Serializer>,
    pub(crate) is_ignored: bool,
    pub(crate) is_flags: bool,
    /// Whether a compiler warns of, or refuses, its use.
    pub(crate) is_discouraged: bool,
    pub(crate) runtime_type: Option<String>,
    pub(crate) item_name: Option<String>,
    pub(crate) version: i32,
}

/// The arguments of `[ContentSerializer]`.
#[derive(Clone, Default)]
pub(crate) struct Serializer {
    pub(crate) element_name: Option<String>,
    pub(crate) item_name: Option<String>,
    pub(crate) is_optional: bool,
    pub(crate) is_flattened: bool,
    pub(crate) is_shared: bool,
    pub(crate) refuses_null: bool,
}

impl Assembly {
    /// The name of an attribute that another assembly defines, as all that matter here are.
    pub(super) fn attribute_name(&self, attribute: &CustomAttributeRow) -> Result<&str, Damage> {
        let tables = self.metadata().tables();
        if attribute.constructor.table() != Some(TableId::MemberRef) {
            return Ok("");
        }
        let owner = tables.member_ref(attribute.constructor.rid())?.class;
        if owner.table() != Some(TableId::TypeRef) {
            return Ok("");
        }
        Ok(self.metadata().strings().str(tables.type_ref(owner.rid())?.type_name)?)
    }
}

impl Reader<'_> {
    pub(super) fn attributes(self, table: TableId, row: u32) -> Result<Attributes, Damage> {
        let tables = self.metadata().tables();
        let mut found = Attributes::default();
        for row in tables.custom_attributes(Token::new(table, row))? {
            let attribute = tables.custom_attribute(row)?;
            let mut arguments = Arguments(self.blob(attribute.value)?.get(2..).unwrap_or_default());
            match self.assembly().attribute_name(&attribute)? {
                "ContentSerializerAttribute" => found.serializer = Some(arguments.serializer()?),
                "ContentSerializerIgnoreAttribute" => found.is_ignored = true,
                "ContentSerializerRuntimeTypeAttribute" => found.runtime_type = arguments.text()?,
                "ContentSerializerCollectionItemNameAttribute" => found.item_name = arguments.text()?,
                "ContentSerializerTypeVersionAttribute" => found.version = i32::from_le_bytes(arguments.bytes()?),
                "FlagsAttribute" => found.is_flags = true,
                "ObsoleteAttribute" | "ExperimentalAttribute" => found.is_discouraged = true,
                _ => {}
            }
        }
        Ok(found)
    }
}

/// An attribute's arguments, encoded as in ECMA-335 II.23.3.
struct Arguments<'a>(&'a [u8]);

const CUT: &str = "an attribute's arguments end early";

impl Arguments<'_> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Damage> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(CUT)?;
        self.0 = rest;
        Ok(*bytes)
    }

    /// Null and empty both mean "not given" in these attributes.
    fn text(&mut self) -> Result<Option<String>, Damage> {
        if let Some(rest) = self.0.strip_prefix(&[0xFF]) {
            self.0 = rest;
            return Ok(None);
        }
        let (length, size) = cildec::read_compressed_u32(self.0)?;
        let (text, rest) = self.0[size..].split_at_checked(length as usize).ok_or(CUT)?;
        self.0 = rest;
        Ok((length > 0).then(|| String::from_utf8_lossy(text).into_owned()))
    }

    fn serializer(&mut self) -> Result<Serializer, Damage> {
        const BOOLEAN: u8 = 0x02;
        let mut serializer = Serializer::default();
        for _ in 0..u16::from_le_bytes(self.bytes()?) {
            let [_field_or_property, ty] = self.bytes()?;
            let name = self.text()?.unwrap_or_default();
            let (flag, text) = if ty == BOOLEAN { (self.bytes()? != [0], None) } else { (false, self.text()?) };
            match name.as_str() {
                "ElementName" => serializer.element_name = text,
                "CollectionItemName" => serializer.item_name = text,
                "Optional" => serializer.is_optional = flag,
                "FlattenContent" => serializer.is_flattened = flag,
                "SharedResource" => serializer.is_shared = flag,
                "AllowNull" => serializer.refuses_null = !flag,
                _ => return Err("[ContentSerializer] has an argument that does not exist".into()),
            }
        }
        Ok(serializer)
    }
}
