//! Saves in both encodings.
#![no_main]

use contentkiln::convert::{Conversion, Source};
use contentkiln::save::{Encoding, Format, Stored};
use contentkiln::schema::Schema;
use contentkiln::{Asset, xml};
use contentkiln_fuzz::game::{self, REGISTRY, Visitor};
use contentkiln_fuzz::seeds;

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    let sealed = with_right_checksum(file);
    game::each_type(file, &mut Load(&sealed));
    _ = unpack_and_pack(&sealed);
});

/// As `kiln` does, with no types but those that the save describes.
fn unpack_and_pack(file: &[u8]) -> contentkiln::Result<Vec<u8>> {
    let (schema, mut options) = (Schema::default(), xml::ReadOptions::default());
    options.root = Stored::from_bytes(file, schema.registry())?.describe(&schema)?;
    let text = Conversion::new(Source::Save(file), &schema).with_options(options).unpacked().to_json()?;
    Conversion::new(Source::Json(&text), &schema).with_options(options).unpacked().to_save(Encoding::Binary, 1)
}

fn plant() {
    let mut saves = seeds::files(".save");
    for source in &seeds::files(".xml") {
        game::each_type(source, &mut Convert { source, saves: &mut saves });
    }
    seeds::plant("save", saves);
}

/// Without it, no change to a binary save would get past the frame.
fn with_right_checksum(file: &[u8]) -> Vec<u8> {
    match file.split_last_chunk::<4>() {
        Some((data, _)) if file.starts_with(b"KILNSAVE") => [data, &crc32fast::hash(data).to_le_bytes()].concat(),
        _ => file.to_vec(),
    }
}

/// Version 0 is read by a migration, which takes a save of any type.
fn format<A: Asset>() -> Format<A> {
    Format::new(1).with_registry(&REGISTRY).with_migration(|old| old.read())
}

struct Convert<'a> {
    source: &'a [u8],
    saves: &'a mut Vec<Vec<u8>>,
}

impl Visitor for Convert<'_> {
    fn visit<A: Asset>(&mut self) {
        if let Ok((value, _)) = xml::decode_with::<A>(self.source, &REGISTRY, &Default::default()) {
            let encodings = [Encoding::Xml, Encoding::Binary];
            self.saves.extend(encodings.map(|encoding| format().to_bytes(&value, encoding).unwrap()));
        }
    }
}

struct Load<'a>(&'a [u8]);

impl Visitor for Load<'_> {
    fn visit<A: Asset>(&mut self) {
        let format = format::<A>();
        if let Ok(saved) = format.from_bytes(self.0).and_then(|value| format.to_bytes(&value, Encoding::Binary)) {
            format.from_bytes(&saved).unwrap();
        }
    }
}
