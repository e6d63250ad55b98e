//! XnaContent XML, read as derived types and as an assembly's.
#![no_main]

use contentkiln::convert::Source;
use contentkiln::{Asset, xml};
use contentkiln_fuzz::game::{self, GAME_LIB, REGISTRY, Visitor};
use contentkiln_fuzz::seeds;
use contentkiln_support::text;

libfuzzer_sys::fuzz_target!(init: seeds::plant("xml", seeds::files(".xml")), |file: &[u8]| run(file));

fn run(file: &[u8]) {
    let Ok(source) = text::decode(file) else { return };
    _ = game::build(Source::Xml(&source), &GAME_LIB);
    game::each_type(source.as_bytes(), &mut Load(&source));
}

struct Load<'a>(&'a str);

impl Visitor for Load<'_> {
    fn visit<A: Asset>(&mut self) {
        _ = xml::decode::<A>(self.0, &REGISTRY);
    }
}
