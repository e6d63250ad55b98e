//! XML that could be read in two ways, and small files that ask for much memory.

use contentkiln::save::Format;
use contentkiln::schema::Schema;
use contentkiln::xnb::{Container, Target};
use contentkiln::{Content, ErrorKind, External, xml, xnb};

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
fn too_many_values_are_refused_before_they_are_made() {
    let mut payload = Container::open(&xnb::to_bytes(&Vec::<bool>::new()).unwrap()).unwrap().payload.into_owned();
    payload.truncate(payload.len() - 4);
    payload.extend(20_000_001_u32.to_le_bytes());
    let error_of = |payload: Vec<u8>| {
        let file = xnb::Encoded::from_payload(&Target::default(), payload).unwrap().to_vec();
        xnb::decode_dynamic(&Container::open(&file).unwrap(), &Schema::default()).unwrap_err()
    };
    assert_eq!(error_of(payload.clone()).kind(), ErrorKind::Invalid);
    let error = error_of([payload, vec![0; 20_000_001]].concat());
    assert_eq!((error.kind(), error.message()), (ErrorKind::Unsupported, "the file holds more than 20 million values"));
}

#[test]
fn an_endless_reader_table_is_refused() {
    let file = xnb::Encoded::from_payload(&Target::default(), vec![0x81, 0x80, 0x04]).unwrap().to_vec();
    let error = Container::open(&file).unwrap().readers().unwrap_err();
    assert_eq!(error.message(), "the file lists 65537 readers, but the limit is 65536");
}
