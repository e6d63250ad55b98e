#[derive(Content, Debug, PartialEq)]
struct Rat {
    hp: u8,
    #[content(default = 1.0)]
    speed: f32,
}

#[derive(Content, Debug, PartialEq)]
struct Boss {
    #[content(base)]
    rat: Rat,
    #[content(item = "Cry")]
    cries: Vec<String>,
}

#[derive(Content, Debug, PartialEq)]
enum Rarity {
    Common,
    Rare,
}

#[derive(Content, Debug, PartialEq)]
#[content(flags(Land = 1, Air = 2))]
struct Terrain(u8);

#[derive(Content, Debug, PartialEq)]
enum Order {
    Wait,
    Heal(u8),
    Go { to: Point },
}

#[derive(Content)]
struct Den {
    chief: Shared<Rat>,
    guard: Shared<Rat>,
    picture: External<Texture2D>,
}
