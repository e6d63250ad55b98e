//! Small files that ask for much memory.

use contentkiln::assets::Terrain;
use contentkiln::schema::Schema;
use contentkiln::xnb::{Compression, Container, Target};
use contentkiln::{ErrorKind, External, Registry, xml, xnb};

#[test]
fn a_long_external_name_is_refused() {
    let document = |length| {
        let name = "a".repeat(length);
        format!(
            "<XnaContent><Asset><Reference>#1</Reference></Asset><ExternalReferences>\
             <ExternalReference ID='#1'>{name}.xnb</ExternalReference></ExternalReferences></XnaContent>"
        )
    };
    assert!(xml::from_str::<External<i32>>(&document(4092)).is_ok());
    let error = xml::from_str::<External<i32>>(&document(4093)).unwrap_err();
    assert_eq!(error.message(), "an external reference may be 4096 bytes long");
}

#[test]
fn too_many_compressed_values_are_refused_before_they_are_made() {
    let mut payload = Container::open(&xnb::to_bytes(&Vec::<bool>::new()).unwrap()).unwrap().payload.into_owned();
    payload.truncate(payload.len() - 4);
    payload.extend(4_194_305_u32.to_le_bytes());
    let read = |compression, payload: &[u8]| {
        let mut target = Target::default();
        target.compression = compression;
        let file = xnb::Encoded::from_payload(&target, payload.to_vec()).unwrap().to_vec();
        xnb::decode_dynamic(&Container::open(&file).unwrap(), &Schema::default())
            .map(drop)
            .map_err(|error| error.kind())
    };
    assert_eq!(read(Compression::Lz4, &payload), Err(ErrorKind::Invalid));
    payload.resize(payload.len() + 4_194_305, 0);
    assert_eq!(read(Compression::Lz4, &payload), Err(ErrorKind::Unsupported));
    assert_eq!(read(Compression::None, &payload), Ok(()));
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
