//! Building XML over a game's assembly, with and without code to run for each object.

use std::path::Path;
use std::sync::Arc;

use contentkiln::schema::Schema;
use contentkiln::{Registry, xml, xnb};
use contentkiln_dotnet::Assemblies;
use divan::Bencher;
use divan::counter::BytesCount;
use test_support::{golden, repository};

fn main() {
    divan::main();
}

fn build(bencher: Bencher, assembly: &Path, item_type: &str, item: impl Fn(u32) -> String) {
    let items: String = (0..100_000).map(|number| format!("<Item>{}</Item>\n", item(number))).collect();
    let text = format!("<XnaContent><Asset Type=\"{item_type}[]\">\n{items}</Asset></XnaContent>");
    bencher.counter(BytesCount::of_str(&text)).bench(|| {
        let game = Arc::new(Assemblies::load([assembly]).unwrap());
        let schema = Schema::new(Registry::default().add_source(game.clone()));
        let mut document = xml::decode_dynamic(&text, &schema, &Default::default()).unwrap().document;
        game.complete(&mut document, &schema).unwrap();
        xnb::encode_dynamic(&document, &schema, &Default::default(), None).unwrap().size()
    });
}

#[divan::bench]
fn load() -> Assemblies {
    Assemblies::load([golden("xml/GameLib.dll")]).unwrap()
}

#[divan::bench(sample_count = 10)]
fn plain_dogs(bencher: Bencher) {
    build(bencher, &golden("xml/GameLib.dll"), "GameLib.Dog", |number| {
        format!(
            "<name>Dog {number}</name><furColors>FF804020 FF{number:06X} FFFFFFFF</furColors>\
             <puppies><Item><name>Pup {number}a</name></Item><Item><name>Pup {number}b</name></Item></puppies>\
             <flees><FleeItem><size>{}</size></FleeItem><FleeItem /></flees>",
            number % 97
        )
    });
}

#[divan::bench(sample_count = 10)]
fn members_with_a_setter(bencher: Bencher) {
    let assembly = repository("crates/contentkiln-dotnet/tests/quest/release/Quest.dll");
    build(bencher, &assembly, "Quest.Member", |number| format!("<Level>{number}</Level><Name>Ash</Name>"));
}
