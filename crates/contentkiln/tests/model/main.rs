//! Models, levels and terrain as games load them.

mod level;
mod model;
mod terrain;

use contentkiln::schema::Schema;
use contentkiln::xnb::{self, Container};

/// Reads a file as dynamic values and writes it again, as the unpacker does. Gives both payloads.
fn repack(file: &[u8], schema: &Schema) -> (Vec<u8>, Vec<u8>) {
    let container = Container::open(file).unwrap();
    let document = xnb::decode_dynamic(&container, schema).unwrap();
    let readers = container.readers().unwrap();
    let again = xnb::encode_dynamic(&document, schema, &container.target, Some(&readers)).unwrap().to_vec();
    (container.payload.to_vec(), Container::open(&again).unwrap().payload.to_vec())
}
