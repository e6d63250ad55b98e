//! Types alone, with no code run: what an unpacker needs.

use std::sync::Arc;

use contentkiln::schema::Schema;
use contentkiln::xnb::{Container, Target};
use contentkiln::{Registry, xnb};
use contentkiln_dotnet::Assemblies;
use test_support::{files_under, golden, read};

#[test]
fn built_files_are_read_and_written_back_unchanged() {
    let game = Arc::new(Assemblies::load([golden("xml/GameLib.dll")]).unwrap());
    let files = files_under(&golden("xml/expected"), ".xnb");
    assert!(files.len() > 60);
    let failures: Vec<_> = files
        .iter()
        .filter_map(|path| {
            let (file, schema) = (read(path), Schema::new(Registry::default().add_source(game.clone())));
            let container = Container::open(&file).unwrap();
            let again = xnb::decode_dynamic(&container, &schema).and_then(|document| {
                xnb::encode_dynamic(&document, &schema, &Target::default(), Some(&container.readers()?))
            });
            let again = again.map(|again| again.to_vec() == file);
            (again != Ok(true)).then(|| format!("{}: {again:?}", path.display()))
        })
        .collect();
    assert!(failures.is_empty(), "{failures:#?}");
}
