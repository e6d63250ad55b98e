//! Small files that ask for much memory.

use contentkiln::assets::Terrain;
use contentkiln::schema::Schema;
use contentkiln::xnb::{Compression, Container, Target};
use contentkiln::{ErrorKind, External, MemoryBudget, Registry, xml, xnb};

fn with_budget(mebibytes: usize) -> Registry {
    Registry::default().set_memory_budget(MemoryBudget::from_mebibytes(mebibytes)).clone()
}

#[test]
fn a_long_external_name_cannot_be_multiplied() {
    let read = |count| {
        let (items, name) = ("<Item><Reference>#1</Reference></Item>".repeat(count), "a".repeat(10_000));
        let text = format!(
            "<XnaContent><Asset>{items}</Asset><ExternalReferences>\
             <ExternalReference ID='#1'>{name}.xnb</ExternalReference></ExternalReferences></XnaContent>"
        );
        xml::decode::<Vec<External<i32>>>(&text, &with_budget(1))
    };
    assert_eq!(read(100).unwrap()[99].name().len(), 10_000);
    assert_eq!(read(200).unwrap_err().code(), "memory-limit");
}

#[test]
fn compressed_values_are_held_to_the_budget() {
    let mut payload = Container::open(&xnb::to_bytes(&Vec::<bool>::new()).unwrap()).unwrap().payload.into_owned();
    payload.truncate(payload.len() - 4);
    payload.extend(100_000_u32.to_le_bytes());
    let read = |compression, mebibytes, payload: &[u8]| {
        let mut target = Target::default();
        target.compression = compression;
        let file = xnb::Encoded::from_payload(&target, payload.to_vec()).unwrap().to_vec();
        xnb::decode_dynamic(&Container::open(&file).unwrap(), &Schema::new(&with_budget(mebibytes)))
            .map(drop)
            .map_err(|error| error.kind())
    };
    assert_eq!(read(Compression::Lz4, 1, &payload), Err(ErrorKind::Invalid));
    payload.resize(payload.len() + 100_000, 0);
    assert_eq!(read(Compression::Lz4, 1, &payload), Err(ErrorKind::Unsupported));
    assert_eq!(read(Compression::Lz4, 4, &payload), Ok(()));
    assert_eq!(read(Compression::None, 1, &payload), Ok(()));
}

#[test]
fn an_endless_reader_table_is_refused() {
    let file = xnb::Encoded::from_payload(&Target::default(), vec![0x81, 0x80, 0x04]).unwrap().to_vec();
    let error = Container::open(&file).unwrap().readers().unwrap_err();
    assert_eq!(error.message(), "the file lists 65537 readers, but the limit is 65536");
}

#[test]
fn a_compressed_terrain_of_a_usual_size_is_no_bomb() {
    let terrain = Terrain::new(2049, vec![0; 2049 * 2049], 1.0, 1.0, 32).unwrap();
    let mut target = Target::default();
    target.compression = Compression::Lz4;
    let mut registry = Registry::default();
    let file = xnb::encode(&terrain, &target, registry.add::<Terrain>()).unwrap().to_vec();
    let schema = Schema::new(&registry);
    let document = xnb::decode_dynamic(&Container::open(&file).unwrap(), &schema).unwrap();
    assert_eq!(document.root.ty, schema.of::<Terrain>());
}
