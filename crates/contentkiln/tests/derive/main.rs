//! Derived types, through every format.

mod ambiguous_xml;
mod bad_input;
mod comparing;
mod doubts;
mod expansion;
mod goldens;
#[path = "../../examples/dogs/kennel.rs"]
mod kennel;
#[cfg(feature = "serde")]
mod manual;
mod mirrors;
mod notations;
mod options;
mod other_crates;
mod pairs;
#[path = "../../examples/profile/player.rs"]
mod player;
mod properties;
mod rust_types;
mod save_changes;
mod save_crashes;
mod save_files;
mod save_limits;
mod save_losses;
mod save_releases;
mod schema_files;
mod spellings;
mod stale_files;
#[cfg(feature = "serde")]
mod with_serde;

use std::fmt::Debug;

use contentkiln::convert::{Conversion, Source};
use contentkiln::save::{Encoding, Format, Stored};
use contentkiln::schema::{Dynamic, Schema};
use contentkiln::xnb::Target;
use contentkiln::{Asset, Content, Registry, json, ron, xml, xnb};

const ENCODINGS: [Encoding; 2] = [Encoding::Xml, Encoding::Binary];

fn to_xnb<A: Asset>(asset: &A, registry: &Registry) -> Vec<u8> {
    xnb::encode(asset, &Target::default(), registry).unwrap().to_vec()
}

/// What comes back from XNB, XML, an XML save and a binary save.
fn copies<A: Asset>(asset: &A, registry: &Registry) -> [A; 4] {
    let format = Format::new(1).with_registry(registry);
    let [readable, compact] = ENCODINGS.map(|encoding| format.from_bytes(&format.to_bytes(asset, encoding).unwrap()));
    let built = xnb::decode(&to_xnb(asset, registry), registry);
    let written = xml::decode(&xml::encode(asset, registry).unwrap(), registry);
    [built.unwrap(), written.unwrap(), readable.unwrap(), compact.unwrap()]
}

/// What comes back from JSON and RON.
fn notation_copies<A: Asset>(asset: &A, registry: &Registry) -> [A; 2] {
    let json = json::decode(&json::encode(asset, registry).unwrap(), registry);
    [json.unwrap(), ron::decode(&ron::encode(asset, registry).unwrap(), registry).unwrap()]
}

/// Every format gives `value` back, and a schema file builds it alike.
#[track_caller]
fn assert_round_trips<T: Content + PartialEq + Debug>(value: T) {
    assert_comes_back(&value);
    schema_files::assert_builds_alike(value);
}

#[track_caller]
fn assert_comes_back<T: Content + PartialEq + Debug>(value: &T) {
    let registry = &mut Registry::default();
    for (encoding, copy) in copies(value, registry).iter().chain(&notation_copies(value, registry)).enumerate() {
        assert_eq!(copy, value, "encoding {encoding}");
    }

    // Tools, which know the type only by its description, must agree with the derived code.
    let (file, schema) = (to_xnb(value, registry), Schema::new(registry));
    let dynamic = Dynamic::from_asset(value, &schema).unwrap();
    assert_eq!(xnb::encode_dynamic(&dynamic, &schema, &Target::default(), None).unwrap().to_vec(), file);

    // So must those that have nothing but a save.
    let save = Format::new(1).to_bytes(value, Encoding::Binary).unwrap();
    assert_eq!(&Format::<T>::new(1).from_bytes(&through_text(&save).unwrap()).unwrap(), value);
}

/// A binary save, unpacked and packed with no types but its own.
fn through_text(save: &[u8]) -> contentkiln::Result<Vec<u8>> {
    let (schema, mut options) = (Schema::default(), xml::ReadOptions::default());
    options.root = Stored::from_bytes(save, schema.registry())?.describe(&schema)?;
    let text = Conversion::new(Source::Save(save), &schema).with_options(options).unpacked().to_json()?;
    Conversion::new(Source::Json(&text), &schema).with_options(options).unpacked().to_save(Encoding::Binary, 1)
}

/// A document whose asset has this content and no `Type`.
fn asset(content: &str) -> String {
    format!("<XnaContent><Asset>{content}</Asset></XnaContent>")
}

fn error_of<A: Asset>(content: &str) -> String {
    xml::from_str::<A>(&asset(content)).err().expect("the document is refused").to_string()
}
