//! Builds `content/` whenever a file in it has changed, and names its assets for `src/names.rs`.

#[path = "src/tuning.rs"]
mod tuning;

fn main() {
    let mut pipeline = contentkiln_pipeline::Pipeline::default();
    pipeline.add_type::<tuning::Tuning>().build_for_cargo("content");
    pipeline.names_for_cargo("content");
}
