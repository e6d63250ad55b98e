use contentkiln::Content;

struct Foreign;

#[derive(Content)]
struct OneErrorEach {
    plain: Vec<Foreign>,
    #[content(serde)]
    serialized: Option<Foreign>,
    #[content(proxy = String)]
    converted: Vec<Foreign>,
}

#[derive(Content)]
#[content(transparent)]
struct Wrapper(Foreign);

fn main() {}
