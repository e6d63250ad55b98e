//! Binary saves that are small but stand for much.

use contentkiln::save::Format;
use contentkiln::{Content, MemoryBudget, Registry, Result};

const TOO_MUCH: &str = "the save's values would take more than 32 MiB of memory";

fn number(mut value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    [bytes, vec![value as u8]].concat()
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&number(bytes.len()), bytes].concat()
}

/// Loads a list of `count` items of the first of `types`, each the one byte `item`. Type 0 is the list.
/// Name 0 is `Int32`, name 1 is `Item1`, and name 2 is `name`.
fn load<T: Content>(name: &str, types: &[Vec<u8>], count: usize, item: u8) -> Result<Vec<T>> {
    let names = ["Int32", "Item1", name].map(|name| counted(name.as_bytes())).concat();
    let root = counted(&[vec![1], number(count), vec![2], vec![item; count]].concat());
    let tables = [vec![3], names, number(types.len() + 1), vec![1, 4], types.concat()].concat();
    let data = [&b"KILNSAVE\x01\0\0\0\0\0\0\0"[..], &tables, &root, &[0]].concat();
    let file = [&data[..], &crc32fast::hash(&data).to_le_bytes()].concat();
    let mut registry = Registry::default();
    registry.set_memory_budget(MemoryBudget::from_mebibytes(32));
    Format::new(1).with_registry(&registry).with_migration(|old| old.read()).from_bytes(&file)
}

/// An enum called `Item1`, with `count` times name 2 for the number 1.
fn named_numbers(is_flags: bool, count: usize) -> [Vec<u8>; 1] {
    [[vec![1, 1 + u8::from(is_flags), 0], number(count), [2, 2].repeat(count)].concat()]
}

#[test]
fn a_long_name_cannot_be_multiplied() {
    let name = "n".repeat(50_000);
    assert_eq!(load::<String>(&name, &named_numbers(false, 1), 2, 2).unwrap(), [name.as_str(); 2]);
    let error = load::<String>(&name, &named_numbers(false, 1), 50_000, 2).unwrap_err();
    assert_eq!((error.message(), error.location().is_some()), (TOO_MUCH, true));
}

#[test]
fn a_long_name_that_many_items_share_loads() {
    #[derive(Content, Clone, Debug, PartialEq)]
    enum Plain {
        A,
    }

    #[derive(Content, Clone, Debug, PartialEq)]
    enum WithData {
        A,
        B(u8),
    }

    let (types, count) = (named_numbers(false, 1), 50_000);
    assert!(load(&"A,".repeat(count), &types, count, 2) == Ok(vec![Plain::A; count]));
    assert!(load(&format!("A`{}", "1".repeat(count)), &types, count, 2) == Ok(vec![WithData::A; count]));
}

#[test]
fn a_byte_cannot_stand_for_hundreds_of_objects() {
    #[derive(Content, Debug)]
    struct Link(Option<Box<Link>>);

    let mut chain: Vec<_> = (3..100).map(|next| vec![1, 3, 1, 1, next]).collect();
    chain.push(vec![1, 3, 0]);
    assert_eq!(load::<Link>("", &chain, 10, 0).unwrap().len(), 10);
    assert_eq!(load::<Link>("", &chain, 20_000, 0).unwrap_err().message(), TOO_MUCH);
}

#[test]
fn a_set_of_flags_may_have_any_number_of_names() {
    assert_eq!(load::<String>("A", &named_numbers(true, 5000), 1, 2).unwrap(), ["A"]);
    assert_eq!(load::<String>("A", &named_numbers(true, 5000), 50_000, 2).unwrap_err().message(), TOO_MUCH);
}

#[test]
fn a_save_with_any_byte_changed_is_described_or_refused() {
    let save = test_support::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/saves/profile-layout-1.save"));
    assert_eq!(crate::through_text(&save).as_ref(), Ok(&save));
    let mut refused = 0;
    for (offset, byte) in (16..save.len() - 4).flat_map(|offset| [0, 1, 3, 6, 9].map(|byte| (offset, byte))) {
        let mut changed = save[..save.len() - 4].to_vec();
        changed[offset] = byte;
        changed.extend(crc32fast::hash(&changed).to_le_bytes());
        refused += usize::from(crate::through_text(&changed).is_err());
    }
    assert!(refused > 0);
}
