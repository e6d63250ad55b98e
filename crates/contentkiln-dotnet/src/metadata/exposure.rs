//! What C# in another assembly may name and call.

use cildec::tables::CustomAttributeRow;
use cildec::{MethodSig, Rid, TableId};
use contentkiln::Result;

use super::{Damage, MAX_ENCLOSING, Method, Reader};

// The flags of ECMA-335 II.23.1.15.
const VISIBILITY: u32 = 0x7;
const PUBLIC: u32 = 0x1;
const NESTED_PUBLIC: u32 = 0x2;

impl Reader<'_> {
    /// Whether the assembly is only for compilers, and so lacks its private members.
    pub(crate) fn is_reference_only(self) -> bool {
        let rows = self.metadata().tables().iter::<CustomAttributeRow>().filter_map(|(_, row)| row.ok());
        rows.filter(|row| row.parent.table() == Some(TableId::Assembly))
            .any(|row| self.assembly().attribute_name(&row).is_ok_and(|name| name == "ReferenceAssemblyAttribute"))
    }

    /// Why other assemblies cannot name the type in `row` without an error or a warning, if so.
    pub(crate) fn why_hidden(self, row: u32) -> Result<Option<&'static str>> {
        self.within_limit(|reader| {
            let (tables, mut row) = (reader.metadata().tables(), row);
            for _ in 0..MAX_ENCLOSING {
                if ![PUBLIC, NESTED_PUBLIC].contains(&(tables.type_def(row)?.flags & VISIBILITY)) {
                    return Ok(Some("is not public"));
                }
                if reader.attributes(TableId::TypeDef, row)?.is_discouraged {
                    return Ok(Some("is obsolete or experimental"));
                }
                let Some(outer) = tables.enclosing_type(Rid::new(row))? else { break };
                row = outer.get();
            }
            Ok(None)
        })
    }

    /// Whether other assemblies can call it anywhere. An `init` setter has a modifier on its result, and the
    /// constructor of a class with `required` members is marked obsolete.
    pub(crate) fn is_callable(self, method: &Method) -> Result<bool> {
        self.within_limit(|reader| -> Result<bool, Damage> {
            let signature = reader.metadata().tables().method_def(method.row)?.signature;
            let result = MethodSig::parse(reader.blob(signature)?)?.return_type;
            let is_modified = !result.custom_mods.is_empty() || matches!(result.type_, cildec::Type::Modified(..));
            let is_discouraged = reader.attributes(TableId::MethodDef, method.row)?.is_discouraged;
            Ok(method.is_public && !is_modified && !is_discouraged)
        })
    }
}
