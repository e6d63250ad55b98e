//! JSON and RON, read as derived types and as an assembly's.
#![no_main]

use contentkiln::convert::{Conversion, Source};
use contentkiln::{Asset, json, ron};
use contentkiln_fuzz::game::{self, GAME_LIB, REGISTRY, Visitor};
use contentkiln_fuzz::seeds;
use contentkiln_support::text;

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| run(file));

fn plant() {
    let (schema, mut texts) = (game::schema(&GAME_LIB), Vec::new());
    for xml in seeds::files(".xml").iter().filter_map(|file| text::decode(file).ok()) {
        let mut conversion = Conversion::new(Source::Xml(&xml), &schema);
        texts.extend([conversion.to_json(), conversion.to_ron()].into_iter().flatten());
    }
    seeds::plant("notation", texts);
}

fn run(file: &[u8]) {
    let Ok(source) = text::decode(file) else { return };
    _ = game::build(Source::Json(&source), &GAME_LIB);
    _ = game::build(Source::Ron(&source), &GAME_LIB);
    game::each_type(source.as_bytes(), &mut Load(&source));
}

struct Load<'a>(&'a str);

impl Visitor for Load<'_> {
    /// What was read comes back from its own text.
    fn visit<A: Asset>(&mut self) {
        let Ok(value) = json::decode::<A>(self.0, &REGISTRY).or_else(|_| ron::decode(self.0, &REGISTRY)) else {
            return;
        };
        if let Ok(text) = json::encode(&value, &REGISTRY) {
            json::decode::<A>(&text, &REGISTRY).unwrap();
        }
        if let Ok(text) = ron::encode(&value, &REGISTRY) {
            ron::decode::<A>(&text, &REGISTRY).unwrap();
        }
    }
}
