//! The test game's types, both derived and read from its assembly.

use std::sync::{Arc, LazyLock};

use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::Schema;
use contentkiln::xnb::{Container, Target};
use contentkiln::{Asset, Document, Registry, Result};
use contentkiln_dotnet::Assemblies;
use test_support::golden;

use crate::kennel::Dogs;
use crate::mirrors::*;

/// The subclasses of the derived types.
pub static REGISTRY: LazyLock<Registry> = LazyLock::new(registry);

/// The assembly behind the golden XML files.
pub static GAME_LIB: LazyLock<Arc<Assemblies>> =
    LazyLock::new(|| Arc::new(Assemblies::load([golden("xml/GameLib.dll")]).unwrap()));

/// Something to do with one type after another.
pub trait Visitor {
    fn visit<A: Asset>(&mut self);
}

/// Visits types that between them use each feature of the derive. Only those that `file` mentions are tried, since
/// most of the time would otherwise go on suggesting names for the others' errors.
pub fn each_type<V: Visitor>(file: &[u8], visitor: &mut V) {
    type Visit<V> = fn(&mut V);
    let types: &[(&str, Visit<V>)] = &[
        ("Defaults", V::visit::<Box<[Defaults]>>),
        ("Dog", V::visit::<Dogs>),
        ("Drawing", V::visit::<ClosedDrawing>),
        ("Drawing", V::visit::<OpenDrawing>),
        ("Enums", V::visit::<Enums>),
        ("Flattened", V::visit::<Flattened>),
        ("GetterOnly", V::visit::<GetterOnly>),
        ("Ledger", V::visit::<Ledger>),
        ("Nested", V::visit::<Nested>),
        ("Node", V::visit::<Document<Node>>),
        ("Nullables", V::visit::<Box<[Nullables]>>),
        ("Nulls", V::visit::<Nulls>),
        ("Room", V::visit::<Room>),
        ("Sign", V::visit::<Sign>),
    ];
    let text = String::from_utf8_lossy(file);
    types.iter().filter(|(name, _)| text.contains(name)).for_each(|(_, visit)| visit(visitor));
}

pub fn schema(assemblies: &Arc<Assemblies>) -> Schema {
    Schema::new(Registry::default().add_source(assemblies.clone()))
}

/// Turns a source into XNB as the pipeline does, and that into text as unpacking does.
pub fn build(source: Source, assemblies: &Arc<Assemblies>) -> Result<()> {
    let schema = schema(assemblies);
    let mut code = assemblies.code(&schema);
    let file = Conversion::new(source, &schema).with_code(&mut code).to_xnb(&Target::default(), None)?.to_vec();
    unpack(&Container::open(&file)?, &schema)
}

/// What is written as JSON or RON must be well formed.
pub fn unpack(file: &Container, schema: &Schema) -> Result<()> {
    let mut conversion = Conversion::new(Source::Xnb(file), schema).unpacked();
    _ = conversion.to_xml();
    let (json, ron) = (conversion.to_json()?, conversion.to_ron()?);
    let pack = |source| Conversion::new(source, schema).unpacked().to_xnb(&file.target, None);
    for error in [Source::Json(&json), Source::Ron(&ron)].into_iter().filter_map(|source| pack(source).err()) {
        assert!(!error.message().starts_with("expected `,`"), "{error}");
    }
    Ok(())
}
