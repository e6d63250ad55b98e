//! Damaged, mistyped and extreme input.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use contentkiln::save::{Encoding, Format};
use contentkiln::{Content, Document, Location, MAX_NESTING, Objects, Proxy, Registry, Result, xml, xnb};
use test_support::{golden, read};

use crate::kennel::Dogs;
use crate::mirrors::{self, Node, OpenDrawing};
use crate::{ENCODINGS, assert_comes_back, copies, error_of, player};

#[test]
fn an_xml_error_has_a_place_a_path_and_a_suggestion() {
    let dog = |flees: &str| format!("<Item><name /><furColors /><puppies /><flees>\n{flees}</flees></Item>");
    assert_eq!(
        error_of::<Dogs>(&dog("<FleeItem /><FleeItem><size>big</size></FleeItem>")),
        "line 2, column 29: in [0].flees[1].size: expected an integer, found `big`"
    );
    assert_eq!(
        error_of::<Dogs>(&dog("<FleeItem><szie>1</szie></FleeItem>")),
        "line 2, column 11: in [0].flees[0]: `GameLib.Flee` has no member `szie`; did you mean `size`?"
    );
    assert_eq!(
        error_of::<Vec<[u8; 2]>>("<Item>1 2</Item>\n<Item>3</Item>"),
        "line 2, column 1: in [1]: expected 2 items, found 1"
    );
}

#[test]
fn an_xnb_error_has_an_offset_and_a_path() {
    let mut file = read(golden("xml/expected/dog.xnb"));
    let name = file.windows(5).position(|bytes| bytes == b"Wafer").unwrap();
    file[name - 2] = 1;
    let error = xnb::from_bytes::<Dogs>(&file).unwrap_err();
    assert_eq!(error.location(), Some(Location::Byte { offset: name - 2 }));
    assert_eq!(error.member_path(), "[0].puppies[1].name");
}

#[test]
fn a_string_that_ends_inside_a_character_is_refused() {
    let mut file = xnb::to_bytes(&vec!["abé".to_owned(), "z".repeat(20)]).unwrap();
    let text = file.windows(4).position(|bytes| bytes == "abé".as_bytes()).unwrap();
    file[text - 1] -= 1;
    let error = xnb::from_bytes::<Vec<String>>(&file).unwrap_err();
    assert_eq!(error.message(), "the string that ends here is not UTF-8");
    assert_eq!(error.location(), Some(Location::Byte { offset: text + 3 }));
}

#[test]
fn a_false_count_is_refused_before_it_is_allocated() {
    let mut file = xnb::to_bytes(&Vec::<[String; 4]>::new()).unwrap();
    let count = file.len() - 4;
    file[count..].copy_from_slice(&i32::MAX.to_le_bytes());
    assert!(xnb::from_bytes::<Vec<[String; 4]>>(&file).unwrap_err().message().contains("only 0 are left"));
}

fn alterations(file: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..file.len()).flat_map(move |position| {
        [1, 0x7F, 0x80].map(|bits| [&file[..position], &[file[position] ^ bits], &file[position + 1..]].concat())
    })
}

#[test]
fn an_altered_xnb_is_read_or_refused_with_a_place() {
    let registry = mirrors::registry();
    for file in alterations(&read(golden("xml/expected/polymorphic.xnb"))) {
        assert!(xnb::decode::<OpenDrawing>(&file, &registry).err().is_none_or(|error| error.location().is_some()));
    }
    for file in alterations(&read(golden("xml/expected/shared_cycle.xnb"))) {
        assert!(xnb::from_bytes::<Document<Node>>(&file).err().is_none_or(|error| error.location().is_some()));
    }
}

#[test]
fn every_change_to_a_binary_save_is_noticed() {
    let format = player::format();
    let file = format.to_bytes(&player::new_game(), Encoding::Binary).unwrap();
    for damaged in alterations(&file).chain((0..file.len()).map(|length| file[..length].to_vec())) {
        assert!(format.from_bytes(&damaged).err().unwrap().location().is_some());
    }
}

#[test]
fn a_binary_save_with_a_true_checksum_and_false_data_is_read_or_refused() {
    let format = player::format();
    let file = format.to_bytes(&player::new_game(), Encoding::Binary).unwrap();
    let refused = alterations(&file[..file.len() - 4])
        .filter(|data| format.from_bytes(&[data, &crc32fast::hash(data).to_le_bytes()[..]].concat()).is_err());
    assert!(refused.count() > file.len());
}

#[test]
fn a_chain_of_100_000_shared_objects_needs_no_stack() {
    let mut objects = Objects::default();
    let next = (0..100_000).fold(None, |next, id| Some(objects.insert(Node { id, next, other: None })));
    for chain in copies(&Document::new(Node { id: -1, next, other: None }, objects), &Registry::default()) {
        let nodes = std::iter::successors(chain.next, |&node| chain.objects[node].next);
        assert!(nodes.map(|node| chain.objects[node].id).eq((0..100_000).rev()));
    }
}

#[test]
fn shared_objects_need_a_document() {
    let error = xnb::from_bytes::<Node>(&read(golden("xml/expected/shared_cycle.xnb"))).err().unwrap();
    assert!(error.hint().unwrap().starts_with("read it as `Document<"));
}

#[derive(Content, Debug, PartialEq)]
struct Link(Option<Box<Link>>);

#[derive(Content, Debug, PartialEq)]
struct Branch(Vec<Branch>);

#[test]
fn what_nests_too_deeply_to_be_read_is_not_written() {
    let links = |count| (1..count).fold(Link(None), |link, _| Link(Some(Box::new(link))));
    let branches = |count| (1..count).fold(Branch(vec![]), |branch, _| Branch(vec![branch]));
    assert_comes_back(&links(MAX_NESTING));
    assert_comes_back(&branches(MAX_NESTING / 2));
    let mut errors =
        vec![xml::to_string(&links(MAX_NESTING + 1)).err(), xnb::to_bytes(&links(3 * MAX_NESTING + 1)).err()];
    errors.extend(ENCODINGS.map(|encoding| Format::new(1).to_bytes(&branches(MAX_NESTING / 2 + 1), encoding).err()));
    for error in errors {
        assert_eq!(error.unwrap().message(), "values nest more than 256 deep");
    }
}

#[test]
fn a_file_that_nests_without_end_is_refused() {
    assert!(error_of::<Link>(&"<Item1>".repeat(100_000)).contains("nest more than 256"));
    assert_endless_xnb_is_refused(&Link(None));
}

#[test]
fn an_xnb_tree_of_256_lists_is_read_and_written() {
    let file = xnb::to_bytes(&Branch(vec![])).unwrap();
    let (head, leaf) = file[10..].split_at(file.len() - 16);
    let payload = [head, &[1, 2, 1, 0, 0, 0].repeat(MAX_NESTING - 1), leaf].concat();
    let tree = xnb::Encoded::from_payload(&Default::default(), payload).unwrap().to_vec();
    let tree: Branch = xnb::from_bytes(&tree).unwrap();
    assert_eq!(std::iter::successors(Some(&tree), |branch| branch.0.first()).count(), MAX_NESTING);
    assert_eq!(xnb::from_bytes(&xnb::to_bytes(&tree).unwrap()), Ok(tree));
}

/// `last` is a link of a chain, and ends with the null that stands for the next.
#[track_caller]
fn assert_endless_xnb_is_refused<T: Content>(last: &T) {
    let file = xnb::to_bytes(last).unwrap();
    let payload = [&file[10..file.len() - 1], &[1; 100_000]].concat();
    let endless = xnb::Encoded::from_payload(&Default::default(), payload).unwrap().to_vec();
    assert!(xnb::from_bytes::<T>(&endless).err().unwrap().message().contains("nest more than 256"));
}

#[test]
fn nesting_through_a_proxy_or_a_layout_is_limited() {
    #[derive(Content, Clone)]
    #[content(proxy = StoredChain)]
    struct Chain(Option<Arc<Chain>>);

    #[derive(Content, Clone)]
    struct Strand(#[content(proxy = Unwrapped)] Option<Arc<Strand>>);

    #[derive(Content)]
    #[content(layout)]
    struct Rope(Option<Box<Rope>>);

    #[derive(Content)]
    #[content(transparent)]
    struct Unwrapped(Option<Strand>);

    #[derive(Content)]
    struct StoredChain(Option<Chain>);

    impl Proxy<Chain> for StoredChain {
        fn store(chain: &Chain) -> Result<Self> {
            Ok(Self(chain.0.as_deref().cloned()))
        }

        fn load(self) -> Result<Chain> {
            Ok(Chain(self.0.map(Arc::new)))
        }
    }

    impl Proxy<Option<Arc<Strand>>> for Unwrapped {
        fn store(next: &Option<Arc<Strand>>) -> Result<Self> {
            Ok(Self(next.as_deref().cloned()))
        }

        fn load(self) -> Result<Option<Arc<Strand>>> {
            Ok(self.0.map(Arc::new))
        }
    }

    impl xnb::Layout for Rope {
        const READER: &str = "Game.RopeReader";

        fn write(&self, out: &mut xnb::Writer) -> Result<()> {
            out.write(&self.0)
        }

        fn read(input: &mut xnb::Reader) -> Result<Self> {
            Ok(Self(input.read::<Option<Self>>()?.map(Box::new)))
        }
    }

    assert_endless_xnb_is_refused(&Chain(None));
    assert_endless_xnb_is_refused(&Strand(None));
    assert_endless_xnb_is_refused(&Rope(None));
}

#[test]
fn keys_that_would_be_stored_alike_are_not_saved() {
    let entries = [100, 101].map(|nanoseconds| (Duration::from_nanos(nanoseconds), true));
    for encoding in ENCODINGS {
        let sorted = Format::new(1).to_bytes(&BTreeMap::from(entries), encoding).unwrap_err();
        assert_eq!(sorted.to_string(), "in [1]: this key is already in the dictionary");
        assert_eq!(Format::new(1).to_bytes(&HashMap::from(entries), encoding), Err(sorted));
    }
}

#[test]
#[should_panic(expected = "are stored as `System.UInt64`")]
fn variants_that_would_be_stored_alike_are_a_mistake() {
    #[derive(Content)]
    #[content(transparent)]
    enum Amount {
        Gold(u64),
        Index(usize),
    }

    _ = xml::to_string(&Amount::Index(1));
}

#[test]
fn the_items_of_two_flattened_lists_may_alternate() {
    #[derive(Content)]
    struct Level {
        #[content(flatten, item = "Door")]
        doors: Vec<String>,
        #[content(flatten, item = "Key")]
        keys: Vec<String>,
    }

    let content: String = (0..20_000).map(|number| format!("<Door>{number}</Door><Key>{number}</Key>")).collect();
    let level: Level = xml::from_str(&crate::asset(&content)).unwrap();
    assert!(level.doors.iter().cloned().eq((0..20_000).map(|number| number.to_string())));
    assert_eq!(level.keys, level.doors);
}
