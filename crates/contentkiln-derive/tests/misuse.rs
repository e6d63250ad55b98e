//! Pins the compiler's message, and its place, for each way of misusing the macros.

#[test]
fn misuse_is_explained_at_the_right_place() {
    trybuild::TestCases::new().compile_fail("tests/misuse/*.rs");
}
