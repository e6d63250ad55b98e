//! An XNB file that was built before its type changed is refused, and never read as garbage.

use contentkiln::schema::Schema;
use contentkiln::xnb::{self, Container, ReaderEntry, Target};
use contentkiln::{Asset, Content};

#[derive(Content, Debug, PartialEq)]
struct Rat {
    hp: u32,
    speed: f32,
}

#[derive(Content, Debug)]
#[content(name = "Rat")]
struct Swapped {
    speed: f32,
    hp: u32,
}

const RAT: Rat = Rat { hp: 10, speed: 1.5 };

fn read_as<New: Asset>(old: &impl Asset) -> contentkiln::Result<New> {
    xnb::from_bytes(&xnb::to_bytes(old).unwrap())
}

#[track_caller]
fn assert_stale<New: Asset>(old: &impl Asset) {
    assert_eq!(read_as::<New>(old).err().expect("the file is refused").code(), "stale-xnb");
}

#[test]
fn members_that_moved_or_changed_their_type() {
    #[derive(Content)]
    #[content(name = "Rat")]
    struct Retyped {
        hp: f32,
        speed: f32,
    }
    let error = read_as::<Swapped>(&RAT).unwrap_err();
    assert_eq!(
        (error.message(), error.hint()),
        ("`Rat` has changed since this file was built", Some("rebuild the file"))
    );
    assert_stale::<Vec<Retyped>>(&vec![RAT]);
}

#[test]
fn types_that_have_no_tag() {
    #[derive(Content)]
    #[content(value_type)]
    struct Size(u8, i8);
    #[derive(Content)]
    #[content(name = "Size", value_type)]
    struct Turned(i8, u8);
    assert_stale::<Vec<(Option<Turned>,)>>(&vec![(Some(Size(1, 2)),)]);
}

#[test]
fn an_enum_may_grow_at_its_end_but_not_change_its_numbers() {
    #[derive(Content)]
    enum Element {
        Fire,
        Ice,
    }
    #[derive(Content)]
    #[content(name = "Element")]
    enum Reordered {
        Ice,
        Fire,
    }
    #[derive(Content, Debug, PartialEq)]
    #[content(name = "Element")]
    enum Grown {
        Fire,
        #[content(alias = "Ice")]
        Frost,
        Holy,
    }
    assert_stale::<Vec<Reordered>>(&vec![Element::Ice]);
    assert_eq!(read_as(&vec![Element::Ice]), Ok(vec![Grown::Frost]));
}

#[test]
fn aliases_keep_a_file_current() {
    #[derive(Content)]
    #[content(alias = "Rat")]
    struct Rodent {
        #[content(alias = "life", alias = "hp")]
        health: u32,
        speed: f32,
    }
    assert_eq!(read_as::<Rodent>(&RAT).unwrap().health, 10);
}

#[test]
fn a_file_with_no_fingerprint_still_loads_and_csharp_gets_none() {
    const READER: &str = "Microsoft.Xna.Framework.Content.ReflectiveReader`1[[Rat]]";
    let earlier = [ReaderEntry::new(READER, 0)];
    let file = xnb::encode_with_readers(&RAT, &Schema::default(), &Target::default(), Some(&earlier)).unwrap().to_vec();
    assert_eq!(Container::open(&file).unwrap().readers().unwrap(), earlier);
    assert_eq!(xnb::from_bytes(&file), Ok(RAT));

    let versions = |file: Vec<u8>| Container::open(&file).unwrap().readers().unwrap()[0].version;
    assert_eq!(versions(xnb::to_bytes(&crate::kennel::Flee { size: 1 }).unwrap()), 0);
    // Files hold this number, so the text that it sums must not change.
    let sum = crc32fast::hash(b"Rat\nhp System.UInt32\nspeed System.Single\n");
    assert_eq!(versions(xnb::to_bytes(&RAT).unwrap()), (sum | 0xC000_0000).cast_signed());
}

#[test]
fn packing_with_the_readers_of_a_stale_file_gives_a_current_one() {
    let readers = Container::open(&xnb::to_bytes(&Swapped { speed: 0.0, hp: 0 }).unwrap()).unwrap().readers().unwrap();
    let file = xnb::encode_with_readers(&RAT, &Schema::default(), &Target::default(), Some(&readers)).unwrap();
    assert_eq!(xnb::from_bytes(&file.to_vec()), Ok(RAT));
}
