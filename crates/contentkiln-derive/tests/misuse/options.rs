use contentkiln::{Content, External, polymorphic};

#[derive(Content)]
#[content(name = "Game.Dog, Game")]
#[content(value_type = true)]
#[content(rename_all = "kebab-case")]
struct Spelling {
    #[content(renamed = "Name")]
    unknown: u8,
    #[content(rename = "A", rename = "B")]
    twice: u8,
    #[content(rename = "hit points")]
    spaced: u8,
    #[content(alias = "spaced", rename = "unknown")]
    taken: u8,
}

#[derive(Content)]
struct Combinations {
    #[content(raw, tagged)]
    both: String,
    #[content(skip, rename = "Gone")]
    skipped: u8,
    #[content(base)]
    first: Vec<u8>,
    #[content(base)]
    second: Vec<u8>,
    #[content(external = nowhere)]
    picture: External<u8>,
}

#[derive(Content)]
#[content(transparent)]
struct Two(u8, u8);

#[derive(Content)]
#[content(transparent)]
struct Tree(Vec<Tree>);

#[derive(Content)]
struct Borrowed<'a>(&'a str);

#[derive(Content)]
union Overlap {
    whole: u32,
}

#[derive(Content)]
enum Never {}

#[derive(Content)]
#[content(transparent)]
enum Ambiguous {
    Left(u8),
    Right(u8),
    Named {
        #[content(optional)]
        size: u8,
    },
}

#[polymorphic(value_type)]
trait Generic<T> {}

#[derive(Content)]
enum Greeting {
    #[content(rename = "Hello, world")]
    Hello,
}

fn main() {}
