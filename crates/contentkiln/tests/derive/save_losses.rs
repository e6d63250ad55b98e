//! Nothing leaves a save, or changes in it, without the game being able to know.

use std::net::Ipv4Addr;

use contentkiln::manager::{ContentManager, Memory};
use contentkiln::math::{Point, Vector2, Vector3};
use contentkiln::save::{Encoding, Format};
use contentkiln::{Asset, Content, Error, External, Proxy, Result, xnb};

const ENCODINGS: [Encoding; 2] = [Encoding::Xml, Encoding::Binary];

fn saved<A: Asset>(value: &A, encoding: Encoding) -> Vec<u8> {
    Format::new(1).to_bytes(value, encoding).unwrap()
}

fn codes<A: Asset>(file: &[u8]) -> Vec<String> {
    let changes = Format::<A>::new(1).load_bytes(file).unwrap().changes;
    assert_eq!(Format::<A>::new(1).strict().from_bytes(file).is_ok(), changes.is_empty());
    changes.iter().map(|change| change.code().to_owned()).collect()
}

#[test]
fn a_reference_from_an_asset_in_a_folder_leads_to_the_same_asset() {
    #[derive(Content)]
    struct Rat {
        drops: Vec<External<String>>,
    }
    let files = Memory::default();
    let rat = Rat { drops: ["../items/potion", "loot", ""].map(External::new).into() };
    files.insert("monsters/rat.xnb", xnb::to_bytes(&rat).unwrap());
    for name in ["items/potion", "monsters/loot", "loot"] {
        files.insert(&format!("{name}.xnb"), xnb::to_bytes(&name.to_owned()).unwrap());
    }
    let mut content = ContentManager::from_source(files);
    let rat = content.load::<Rat>("monsters/rat").unwrap();
    content.load::<String>("loot").unwrap();
    for encoding in ENCODINGS {
        let bag: Vec<External<String>> = Format::new(1).from_bytes(&saved(&content[rat].drops, encoding)).unwrap();
        let found: Vec<_> = bag.iter().map(|item| content.follow(item).map(|it| content[it].as_str())).collect();
        assert_eq!(found, [Some("items/potion"), Some("monsters/loot"), None]);
        assert_eq!(bag, content[rat].drops);
    }
}

#[test]
fn a_list_is_not_regrouped() {
    #[derive(Content, Debug)]
    #[content(name = "Route")]
    struct Flat {
        path: Vec<Vector2>,
    }
    #[derive(Content, Debug)]
    #[content(name = "Route")]
    struct Deep {
        path: Vec<Vector3>,
    }
    #[derive(Content, Debug)]
    #[content(name = "Route")]
    struct Numbers {
        path: Vec<f32>,
    }
    #[derive(Content)]
    #[content(name = "Route")]
    struct Points {
        path: Vec<Point>,
    }
    for encoding in ENCODINGS {
        let flat = saved(&Flat { path: vec![Vector2::new(1.0, 2.0); 3] }, encoding);
        assert!(Format::<Deep>::new(1).from_bytes(&flat).is_err(), "{encoding:?}");
        assert!(Format::<Numbers>::new(1).from_bytes(&flat).is_err(), "{encoding:?}");
        assert!(Format::<Flat>::new(1).from_bytes(&saved(&Numbers { path: vec![1.0; 6] }, encoding)).is_err());
        assert_eq!(Format::<Points>::new(1).from_bytes(&flat).unwrap().path, [Point::new(1, 2); 3]);
    }
}

#[test]
fn a_dropped_or_defaulted_member_is_listed_once() {
    #[derive(Content, Clone)]
    #[content(name = "Effect")]
    enum Old {
        Heal(u32),
    }
    #[derive(Content)]
    enum Effect {
        Heal { amount: u32 },
    }
    for encoding in ENCODINGS {
        let file = saved(&vec![Old::Heal(50); 100], encoding);
        assert_eq!(codes::<Vec<Old>>(&file), [""; 0]);
        assert_eq!(codes::<Vec<Effect>>(&file), ["save-member-dropped", "save-member-defaulted"], "{encoding:?}");
    }
}

#[test]
fn a_none_that_is_no_longer_possible_is_listed_and_an_alias_is_not() {
    #[derive(Content)]
    #[content(name = "Purse")]
    struct Old {
        gold: Option<u32>,
    }
    #[derive(Content)]
    struct Purse {
        #[content(alias = "gold")]
        coins: u32,
    }
    for encoding in ENCODINGS {
        assert_eq!(codes::<Purse>(&saved(&Old { gold: Some(1) }, encoding)), [""; 0]);
        assert_eq!(codes::<Purse>(&saved(&Old { gold: None }, encoding)), ["save-member-defaulted"]);
    }
}

#[test]
fn a_misspelt_element_is_listed_at_its_place() {
    #[derive(Content)]
    struct Purse {
        gold: u32,
    }
    let text = String::from_utf8(saved(&Purse { gold: 900 }, Encoding::Xml)).unwrap().replace("gold>", "Gold>");
    let changes = Format::<Purse>::new(1).load_bytes(text.as_bytes()).unwrap().changes;
    assert_eq!(changes[0].location(), Some(contentkiln::Location::Text { line: 4, column: 5 }));
    assert!(changes[0].hint().unwrap().contains("`gold`"), "{}", changes[0]);
}

#[test]
fn an_added_member_with_a_proxy_gets_its_own_default() {
    #[derive(Debug, PartialEq)]
    struct Server(Ipv4Addr);
    impl Default for Server {
        fn default() -> Self {
            Self(Ipv4Addr::LOCALHOST)
        }
    }
    #[derive(Content)]
    #[content(transparent)]
    struct Text(String);
    impl Proxy<Server> for Text {
        fn store(server: &Server) -> Result<Self> {
            Ok(Self(server.0.to_string()))
        }

        fn load(self) -> Result<Server> {
            self.0.parse().map(Server).map_err(|_| Error::new("no address"))
        }
    }
    #[derive(Content)]
    #[content(name = "Settings")]
    struct Old {
        volume: u8,
    }
    #[derive(Content)]
    struct Settings {
        volume: u8,
        #[content(proxy = Text)]
        server: Server,
    }
    for encoding in ENCODINGS {
        let settings: Settings = Format::new(1).from_bytes(&saved(&Old { volume: 9 }, encoding)).unwrap();
        assert_eq!((settings.volume, settings.server), (9, Server::default()));
    }
}
