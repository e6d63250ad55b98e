//! Mirrors of a C# game's types. Whatever C# lets be null is an `Option`.

use contentkiln::Content;
use contentkiln::math::Color;

/// `GameLib.Dog[]`.
pub(crate) type Dogs = Box<[Option<Dog>]>;

#[derive(Content, Debug, PartialEq)]
#[content(name = "GameLib.Dog", assembly = "GameLib", rename_all = "camelCase")]
pub(crate) struct Dog {
    pub(crate) name: Option<String>,
    pub(crate) fur_colors: Option<Box<[Color]>>,
    pub(crate) puppies: Option<Box<[Puppy]>>,
    #[content(item = "FleeItem")]
    pub(crate) flees: Option<Vec<Option<Flee>>>,
}

#[derive(Content, Debug, PartialEq)]
#[content(name = "GameLib.Puppy", assembly = "GameLib", value_type)]
pub(crate) struct Puppy {
    pub(crate) name: Option<String>,
}

#[derive(Content, Debug, PartialEq)]
#[content(name = "GameLib.Flee", assembly = "GameLib")]
pub(crate) struct Flee {
    #[content(default = 4)]
    pub(crate) size: i32,
}
