//! 100,000 dogs through derived code, beside a hand-written XNB reader, `postcard`, `serde_json` and `ron`.

#[path = "../examples/dogs/kennel.rs"]
mod kennel;

use std::fmt::Write;
use std::sync::LazyLock;

use contentkiln::convert::{Conversion, Source};
use contentkiln::math::Color;
use contentkiln::save::{Encoding, Format};
use contentkiln::schema::Schema;
use contentkiln::{json, ron, xml, xnb};
use divan::Bencher;
use kennel::{Dog, Dogs, Flee, Puppy};
use serde::{Deserialize, Serialize};

const COUNT: u32 = 100_000;

static XML: LazyLock<String> = LazyLock::new(|| {
    let mut xml =
        String::from("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<XnaContent>\n  <Asset Type=\"GameLib.Dog[]\">\n");
    for dog in 0..COUNT {
        let colors = [0, 1, 2].map(|color| format!("{:08X}", (dog * 3 + color).wrapping_mul(2_654_435_761))).join(" ");
        let size = dog % 97;
        _ = writeln!(
            xml,
            "    <Item>
      <name>Dog {dog}</name>
      <furColors>{colors}</furColors>
      <puppies>
        <Item><name>Pup {dog}a</name></Item>
        <Item><name>Pup {dog}b</name></Item>
      </puppies>
      <flees>
        <FleeItem><size>{size}</size></FleeItem>
        <FleeItem />
      </flees>
    </Item>"
        );
    }
    xml + "  </Asset>\n</XnaContent>\n"
});
static DOGS: LazyLock<Dogs> = LazyLock::new(|| xml::from_str(&XML).unwrap());
static XNB: LazyLock<Vec<u8>> = LazyLock::new(|| xnb::to_bytes(&*DOGS).unwrap());

fn main() {
    assert_eq!(HandWritten(&XNB).dogs().as_ref(), Some(&*DOGS));
    divan::Divan::default().sample_count(30).config_with_args().main();
}

#[divan::bench]
fn load_xnb_derived(bencher: Bencher) {
    bencher.bench(|| xnb::from_bytes::<Dogs>(&XNB).unwrap());
}

#[divan::bench]
fn load_xnb_hand_written(bencher: Bencher) {
    bencher.bench(|| HandWritten(&XNB).dogs().unwrap());
}

#[divan::bench]
fn load_postcard(bencher: Bencher) {
    let dogs: Vec<_> = DOGS.iter().map(|dog| dog.as_ref().map(SerdeDog::from)).collect();
    let file = postcard::to_allocvec(&dogs).unwrap();
    drop(dogs);
    bencher.bench(|| postcard::from_bytes::<Box<[Option<SerdeDog>]>>(&file).unwrap());
}

#[divan::bench]
fn load_xml_derived(bencher: Bencher) {
    bencher.bench(|| xml::from_str::<Dogs>(&XML).unwrap());
}

static JSON: LazyLock<String> = LazyLock::new(|| json::to_string(&*DOGS).unwrap());
static RON: LazyLock<String> = LazyLock::new(|| ron::to_string(&*DOGS).unwrap());

#[divan::bench]
fn load_json(bencher: Bencher) {
    bencher.bench(|| json::from_str::<Dogs>(&JSON).unwrap());
}

#[divan::bench]
fn load_json_with_serde(bencher: Bencher) {
    #[derive(Deserialize)]
    struct File {
        #[serde(rename = "$value")]
        dogs: with_serde::Dogs,
    }
    bencher.bench(|| serde_json::from_str::<File>(&JSON).unwrap().dogs);
}

#[divan::bench]
fn load_ron(bencher: Bencher) {
    bencher.bench(|| ron::from_str::<Dogs>(&RON).unwrap());
}

#[divan::bench(sample_count = 5)]
fn load_ron_with_serde(bencher: Bencher) {
    bencher.bench(|| ::ron::from_str::<with_serde::Dogs>(&RON).unwrap());
}

#[divan::bench]
fn build_xml_to_xnb_dynamic(bencher: Bencher) {
    bencher.bench(|| {
        let (schema, mut options) = (Schema::default(), xml::ReadOptions::default());
        options.root = Some(schema.of::<Dogs>());
        Conversion::new(Source::Xml(&XML), &schema).with_options(options).to_xnb(&Default::default(), None).unwrap()
    });
}

#[divan::bench]
fn write_xnb_derived(bencher: Bencher) {
    bencher.bench(|| xnb::to_bytes(&*DOGS).unwrap());
}

#[divan::bench(args = [Encoding::Binary, Encoding::Xml], sample_count = 5)]
fn write_save(bencher: Bencher, encoding: Encoding) {
    bencher.bench(|| Format::new(1).to_bytes(&*DOGS, encoding).unwrap());
}

#[divan::bench(args = [Encoding::Binary, Encoding::Xml], sample_count = 5)]
fn load_save(bencher: Bencher, encoding: Encoding) {
    let format = Format::new(1);
    let file = format.to_bytes(&*DOGS, encoding).unwrap();
    bencher.bench(|| format.from_bytes(&file).unwrap());
}

/// The same types, read from the same text.
#[expect(dead_code, reason = "they are only made")]
mod with_serde {
    use serde::{Deserialize, Deserializer, de::Error};

    pub(super) type Dogs = Vec<Option<Dog>>;

    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    pub(super) struct Dog {
        name: Option<String>,
        fur_colors: Option<Box<[Color]>>,
        puppies: Option<Box<[Puppy]>>,
        flees: Option<Vec<Option<Flee>>>,
    }

    #[derive(Deserialize)]
    struct Puppy {
        name: Option<String>,
    }

    #[derive(Deserialize)]
    struct Flee {
        size: i32,
    }

    struct Color(u32);

    impl<'de> Deserialize<'de> for Color {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            u32::from_str_radix(<&str>::deserialize(input)?, 16).map(Self).map_err(Error::custom)
        }
    }
}

/// A dog with the same layout in memory, for `postcard`.
#[derive(Serialize, Deserialize)]
struct SerdeDog {
    name: Option<String>,
    fur_colors: Option<Box<[[u8; 4]]>>,
    puppies: Option<Box<[Option<String>]>>,
    flees: Option<Vec<Option<i32>>>,
}

impl From<&Dog> for SerdeDog {
    fn from(dog: &Dog) -> Self {
        Self {
            name: dog.name.clone(),
            fur_colors: dog.fur_colors.as_ref().map(|colors| colors.iter().map(|&color| color.into()).collect()),
            puppies: dog.puppies.as_ref().map(|puppies| puppies.iter().map(|puppy| puppy.name.clone()).collect()),
            flees: dog.flees.as_ref().map(|flees| flees.iter().map(|flee| Some(flee.as_ref()?.size)).collect()),
        }
    }
}

/// A reader of this one type, which trusts the reader table and reports no causes.
struct HandWritten<'a>(&'a [u8]);

impl<'a> HandWritten<'a> {
    fn dogs(&mut self) -> Option<Dogs> {
        self.bytes(10)?;
        for _ in 0..self.seven_bit()? {
            self.string()?;
            self.int()?;
        }
        self.seven_bit()?;
        self.tagged(|input| input.list(|input| input.tagged(Self::dog)))?.map(Vec::into)
    }

    fn dog(&mut self) -> Option<Dog> {
        let puppy = |input: &mut Self| Some(Puppy { name: input.tagged(Self::string)? });
        let flee = |input: &mut Self| input.tagged(|input| Some(Flee { size: input.int()? }));
        Some(Dog {
            name: self.tagged(Self::string)?,
            fur_colors: self.tagged(Self::colors)?,
            puppies: self.tagged(|input| input.list(puppy))?.map(Vec::into),
            flees: self.tagged(|input| input.list(flee))?,
        })
    }

    fn colors(&mut self) -> Option<Box<[Color]>> {
        let count = usize::try_from(self.int()?).ok()?;
        Some(self.bytes(count.checked_mul(4)?)?.as_chunks().0.iter().map(|&color| Color::from(color)).collect())
    }

    fn tagged<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.seven_bit()? == 0 { Some(None) } else { read(self).map(Some) }
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = usize::try_from(self.int()?).ok()?;
        let mut items = Vec::with_capacity(count.min(self.0.len()));
        for _ in 0..count {
            items.push(read(self)?);
        }
        Some(items)
    }

    fn string(&mut self) -> Option<String> {
        let length = self.seven_bit()?;
        str::from_utf8(self.bytes(length)?).ok().map(str::to_owned)
    }

    fn int(&mut self) -> Option<i32> {
        self.bytes(4)?.try_into().ok().map(i32::from_le_bytes)
    }

    fn seven_bit(&mut self) -> Option<usize> {
        let mut number = 0;
        for shift in (0..32).step_by(7) {
            let byte = *self.0.split_off_first()?;
            number |= usize::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }
}
