//! The options that no golden file shows.

use contentkiln::schema::Schema;
use contentkiln::xnb::{Container, Layout, Reader, Target, Writer};
use contentkiln::{Content, Error, External, Proxy, Registry, Result, polymorphic, xml, xnb};

use crate::{assert_round_trips, asset, copies, error_of};

#[test]
fn raw_and_tagged_move_the_type_tag() {
    #[derive(Content, Debug, PartialEq)]
    struct Packet {
        #[content(raw)]
        text: String,
        #[content(tagged)]
        number: u8,
    }

    let packet = Packet { text: "hi".into(), number: 9 };
    assert!(xnb::to_bytes(&packet).unwrap().ends_with(b"\x01\x02hi\x03\x09"));
    assert_round_trips(packet);
}

#[derive(Content, Debug, PartialEq)]
struct Engine {
    #[content(default = 1)]
    power: u8,
    #[content(skip)]
    serial: u8,
}

#[derive(Content, Debug, PartialEq)]
struct Car {
    #[content(optional)]
    wheels: u8,
    #[content(fill)]
    parts: Vec<u8>,
    #[content(fill)]
    engine: Engine,
}

impl Default for Car {
    fn default() -> Self {
        Self { wheels: 4, parts: vec![100], engine: Engine { power: 50, serial: 7 } }
    }
}

#[test]
fn fill_and_optional_start_from_the_owners_default() {
    let car: Car = xml::from_str(&asset("<parts>1 2</parts><engine />")).unwrap();
    assert_eq!(car, Car { parts: vec![100, 1, 2], ..Car::default() });
    assert_round_trips(car);
}

#[test]
fn xml_refuses_to_lose_a_removal_from_a_filled_list() {
    let error = xml::to_string(&Car { parts: vec![1], ..Car::default() }).unwrap_err();
    assert!(error.to_string().starts_with("in parts: XML can only add"), "{error}");
}

#[test]
fn default_on_a_type_makes_every_member_optional() {
    #[derive(Content, Debug, PartialEq)]
    #[content(default)]
    struct Video {
        width: u16,
        height: u16,
        #[content(skip)]
        scale: u8,
    }

    impl Default for Video {
        fn default() -> Self {
            Self { width: 800, height: 600, scale: 2 }
        }
    }

    let video: Video = xml::from_str(&asset("<height>480</height>")).unwrap();
    assert_eq!(video, Video { width: 800, height: 480, scale: 2 });
    assert_round_trips(video);
}

#[test]
fn a_struct_that_is_marked_as_null_is_zero() {
    #[derive(Content, Debug, PartialEq)]
    #[content(value_type)]
    struct Label {
        size: (u8, f32),
        #[content(not_null)]
        text: Option<String>,
    }

    assert_eq!(xml::from_str(&asset(r#"<Item Null="true" />"#)), Ok([Label { size: (0, 0.0), text: None }]));
}

#[test]
fn a_variants_default_is_applied_when_tools_build_it() {
    #[derive(Content, Debug, PartialEq)]
    enum Attack {
        Bite {
            #[content(default = 3)]
            harm: u8,
        },
    }

    let (schema, mut options) = (Schema::default(), xml::ReadOptions::default());
    options.root = Some(schema.of::<Vec<Attack>>());
    let document = xml::decode_dynamic(&asset(r#"<Item Type="Bite" />"#), &schema, &options).unwrap().document;
    let file = xnb::encode_dynamic(&document, &schema, &Target::default(), None).unwrap().to_vec();
    assert_eq!(xnb::from_bytes(&file), Ok(vec![Attack::Bite { harm: 3 }]));
}

#[test]
fn an_external_name_comes_from_the_attribute_or_another_member() {
    #[derive(Content, Debug, PartialEq)]
    struct Sprite {
        #[content(external = "art/shadow")]
        shadow: External<u8>,
        #[content(external = file)]
        picture: Option<External<u8>>,
        file: Option<String>,
    }

    let mut sprite: Sprite = xml::from_str(&asset("<file>art/hero</file>")).unwrap();
    assert_eq!((sprite.shadow.name(), &sprite.picture), ("art/shadow", &Some(External::new("art/hero"))));
    assert!(!xml::to_string(&sprite).unwrap().contains("shadow"));

    sprite.file = Some("art/villain".into());
    for copy in copies(&sprite, &Registry::default()) {
        assert_eq!((copy.shadow.name(), copy.picture), ("art/shadow", Some(External::new("art/villain"))));
    }
}

/// Eight switches in one byte, under a reader of its own.
#[derive(Content)]
#[content(layout)]
struct Bits {
    on: Vec<u8>,
}

impl Layout for Bits {
    const READER: &str = "Game.BitsReader, Game";

    fn write(&self, out: &mut Writer) -> Result<()> {
        out.write(&self.on.iter().fold(0_u8, |bits, position| bits | 1 << position))
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let bits: u8 = input.read()?;
        Ok(Self { on: (0..8).filter(|position| bits >> position & 1 == 1).collect() })
    }
}

impl Proxy<[bool; 8]> for Bits {
    fn store(switches: &[bool; 8]) -> Result<Self> {
        Ok(Self { on: (0..8).filter(|&position| switches[usize::from(position)]).collect() })
    }

    fn load(self) -> Result<[bool; 8]> {
        if self.on.iter().any(|&position| position > 7) {
            return Err(Error::new("there are eight switches"));
        }
        Ok(std::array::from_fn(|position| self.on.contains(&(position as u8))))
    }
}

#[test]
fn one_member_takes_over_its_bytes_and_its_reader() {
    #[derive(Content, Debug, PartialEq)]
    struct Panel {
        #[content(proxy = Bits)]
        switches: [bool; 8],
    }

    let panel = Panel { switches: [true, false, true, false, false, false, false, false] };
    let file = xnb::to_bytes(&panel).unwrap();
    assert!(file.ends_with(&[1, 2, 0b101]));
    assert_eq!(Container::open(&file).unwrap().readers().unwrap()[1].name, Bits::READER);
    assert_round_trips(panel);
    let error = error_of::<Panel>("\n<switches><on>9</on></switches>");
    assert_eq!(error, "line 2, column 1: in switches: there are eight switches");
}

#[test]
fn a_whole_type_is_stored_as_another() {
    #[derive(Content, Debug, PartialEq)]
    #[content(proxy = String)]
    struct Id(u128);

    impl Proxy<Id> for String {
        fn store(id: &Id) -> Result<Self> {
            Ok(format!("{:x}", id.0))
        }

        fn load(self) -> Result<Id> {
            u128::from_str_radix(&self, 16).map(Id).map_err(|_| Error::new("expected hex digits"))
        }
    }

    #[derive(Content, Debug, PartialEq)]
    #[content(transparent)]
    struct Owner(Option<Id>);

    assert_eq!(
        xnb::to_bytes(&vec![Owner(Some(Id(255))), Owner(None)]),
        xnb::to_bytes(&vec![Some("ff".to_owned()), None])
    );
    assert_round_trips(vec![Owner(Some(Id(u128::MAX))), Owner(None)]);
}

#[test]
fn variants_whose_names_fit_each_other_stay_apart() {
    #[derive(Content, Debug, PartialEq)]
    #[content(name = "Game.Orb")]
    struct FullOrb(u8);

    #[derive(Content, Debug, PartialEq)]
    struct Orb(u8);

    #[derive(Content, Debug, PartialEq)]
    #[content(transparent)]
    enum Anything {
        Long(FullOrb),
        Short(Orb),
        List(Vec<u8>),
        Array(Box<[u8]>),
        Number(f32),
    }

    use Anything::*;
    assert_round_trips([Short(Orb(1)), Long(FullOrb(2)), Array([3].into()), List(vec![4]), Number(5.0)]);
}

#[polymorphic]
trait Tool {}

impl Tool for Engine {}
impl Tool for Car {}

#[test]
fn only_registered_subclasses_are_written_or_made() {
    let (mut both, mut one) = (Registry::default(), Registry::default());
    both.add_subclass::<dyn Tool, Engine>().add_subclass::<dyn Tool, Car>();
    one.add_subclass::<dyn Tool, Engine>().add::<Car>();
    let car: Box<dyn Tool> = Box::new(Car::default());

    assert!(xml::encode(&car, &one).unwrap_err().message().contains("is not in the registry"));
    let from_xml = xml::decode::<Box<dyn Tool>>(&xml::encode(&car, &both).unwrap(), &one).err().unwrap();
    let from_xnb = xnb::decode::<Box<dyn Tool>>(&crate::to_xnb(&car, &both), &one).err().unwrap();
    for error in [from_xml, from_xnb] {
        assert!(error.to_string().ends_with("`Car`; use one of Engine"), "{error}");
    }
}

#[test]
#[should_panic(expected = "two subclasses are called `Engine`")]
fn two_subclasses_cannot_have_one_name() {
    #[derive(Content)]
    #[content(name = "Engine")]
    struct Motor;

    impl Tool for Motor {}
    Registry::default().add_subclass::<dyn Tool, Engine>().add_subclass::<dyn Tool, Motor>();
}
