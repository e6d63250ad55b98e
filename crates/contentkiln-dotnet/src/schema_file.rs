//! The assemblies' types as a schema file.

use std::sync::Arc;

use contentkiln::schema::{Schema, SchemaFile, TypeName};
use contentkiln::xnb::Target;
use contentkiln::{Registry, Result};

use crate::Assemblies;
use crate::assemblies::arity;
use crate::describe::Describer;
use crate::machine::Machine;
use crate::types::{Origin, Type};

impl Assemblies {
    /// The types that are `named`, all that they hold, and the subclasses of those, as the runtime of `target`
    /// reads them.
    pub fn schema_file(self: &Arc<Self>, named: &[TypeName], target: &Target) -> Result<SchemaFile> {
        self.capture(named, false, target)
    }

    /// Like [`Assemblies::schema_file`], for every type that is not generic, and these instances of those that are.
    pub fn whole_schema_file(self: &Arc<Self>, instances: &[TypeName], target: &Target) -> Result<SchemaFile> {
        self.capture(instances, true, target)
    }

    fn capture(self: &Arc<Self>, named: &[TypeName], takes_all: bool, target: &Target) -> Result<SchemaFile> {
        let schema = Schema::for_target(Registry::default().add_source(self.clone()), target);
        let declared = self.types().filter(|(path, _)| !path.contains('<') && arity(path) == 0);
        let describe = |(path, id)| Describer::new(self, &schema).describe(&Type::named(path, Origin::Game(id), false));
        let mut others: Vec<_> = declared.map(describe).collect();
        let mut roots = named.iter().map(|name| schema.resolve(name)).collect::<Result<Vec<_>>>()?;
        if takes_all {
            roots.append(&mut others);
        }
        let machine = Machine::new(self, &schema);
        let has_equals = |ty| !matches!(machine.own_equals(&self.type_named(schema.name(ty))), Ok(None));
        SchemaFile::of_csharp(&schema, &roots, &others, &mut self.code(&schema), &has_equals)
    }
}
