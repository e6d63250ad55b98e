//! The same data spelt in other ways, through derived code and through dynamic values.

use contentkiln::schema::Schema;
use contentkiln::{Result, xml};
use test_support::{golden, read};

use crate::kennel::Dogs;

fn generally(text: &str) -> Result<Dogs> {
    let (schema, mut options) = (Schema::default(), xml::ReadOptions::default());
    options.root = Some(schema.of::<Dogs>());
    let parsed = xml::decode_dynamic(text, &schema, &options)?;
    parsed.document.into_asset(&schema).map_err(|error| parsed.source.locate(error))
}

fn dogs() -> String {
    String::from_utf8(read(golden("xml/dog.xml"))).unwrap()
}

#[test]
fn other_spellings_give_the_same_dogs() {
    let (text, expected) = (dogs(), generally(&dogs()).unwrap());
    for (usual, other) in [
        ("\n", "\r\n"),
        ("  ", "\t"),
        ("<name>", "<!-- c --><name Type='string' >"),
        ("</name>", "</name\n>"),
        ("Biscuit", "B&#105;s<![CDATA[cu]]>it"),
        ("<FleeItem />", r#"<FleeItem Type="GameLib.Flee"/>"#),
        ("00102030", "102030"),
        ("80F5DEB3", "80f5deb3,"),
    ] {
        assert!(text.contains(usual));
        assert_eq!(xml::from_str::<Dogs>(&text.replace(usual, other)).unwrap(), expected, "{other}");
    }
    let reordered = text.replace("<name>Pepper</name>", "").replace("<flees />", "<flees /><name>Pepper</name>");
    assert_eq!(xml::from_str::<Dogs>(&reordered).unwrap(), expected);
}

#[test]
fn both_readers_agree_on_any_slip_of_the_hand() {
    let text = dogs();
    for position in 0..text.len() {
        let (before, after) = text.split_at(position);
        let insertions = ["0", " ", "<Item/>", "<size>1</size>"].map(|slip| [before, slip, after].concat());
        for changed in insertions.into_iter().chain([[before, &after[1..]].concat()]) {
            assert_eq!(xml::from_str::<Dogs>(&changed), generally(&changed), "{changed}");
        }
    }
}

#[test]
fn dropped_data_gives_one_warning() {
    let text = dogs().replace("<size>9<", "<size>9 10<");
    let (read, warnings) = xml::decode_with::<Dogs>(text.as_bytes(), &Default::default(), &Default::default()).unwrap();
    assert_eq!(Ok(read), generally(&dogs()));
    let messages: Vec<_> = warnings.iter().map(|warning| warning.message()).collect();
    assert_eq!(messages, ["`10` is ignored: the value is complete without it"]);
}
