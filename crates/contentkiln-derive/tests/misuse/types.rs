use contentkiln::Content;

#[derive(Content)]
struct NoDefault {
    #[content(optional)]
    size: u8,
}

#[derive(Content)]
struct WrongDefault {
    #[content(default = 1.5)]
    size: u8,
}

fn main() {}
