//! XML that could be read in two ways.

use contentkiln::save::Format;
use contentkiln::{Content, xml};

#[derive(Content, Debug, PartialEq)]
struct TwoLists<T: Content> {
    #[content(flatten)]
    first: Vec<T>,
    #[content(flatten)]
    second: Vec<T>,
}

#[test]
fn a_flattened_list_is_never_written_where_another_would_take_it() {
    let words = |count| vec![String::from("word"); count];
    for first in [0, 2] {
        let tagged = xml::to_string(&TwoLists { first: words(first), second: words(1) }).unwrap_err();
        let packed = xml::to_string(&TwoLists { first: vec![1; first], second: vec![2] }).unwrap_err();
        for error in [tagged, packed] {
            assert!(error.member_path() == "second" && error.message().contains("flattened member before"), "{error}");
        }
    }
    let plain = TwoLists { first: words(2), second: words(0) };
    assert_eq!(xml::from_str::<TwoLists<String>>(&xml::to_string(&plain).unwrap()).unwrap(), plain);
}

#[derive(Content, Debug, PartialEq)]
struct Purse {
    #[content(alias = "coins")]
    gold: i32,
    gems: i32,
}

#[test]
fn a_present_name_beats_an_earlier_one() {
    let load = |members: &str| -> Purse {
        let file =
            format!("<XnaContent SaveLayout='1' SaveVersion='1'><Asset Type='Purse'>{members}</Asset></XnaContent>");
        Format::new(1).from_bytes(file.as_bytes()).unwrap()
    };
    assert_eq!(load("<coins>1</coins><gold>2</gold>"), Purse { gold: 2, gems: 0 });
    assert_eq!(load("<coins>1</coins><gems>3</gems>"), Purse { gold: 1, gems: 3 });
}

#[derive(Content, Debug, PartialEq)]
struct Named {
    name: String,
}

#[derive(Content, Debug, PartialEq)]
struct Labelled {
    #[content(base)]
    base: Named,
    #[content(alias = "name")]
    label: String,
}

#[test]
fn an_earlier_name_that_the_base_class_has_too_gets_the_second_element() {
    for (members, name, label) in [("<name>a</name><name>b</name>", "a", "b"), ("<gone /><name>a</name>", "a", "")] {
        let file =
            format!("<XnaContent SaveLayout='1' SaveVersion='1'><Asset Type='Labelled'>{members}</Asset></XnaContent>");
        let loaded: Labelled = Format::new(1).from_bytes(file.as_bytes()).unwrap();
        assert_eq!((loaded.base.name.as_str(), loaded.label.as_str()), (name, label));
    }
}
