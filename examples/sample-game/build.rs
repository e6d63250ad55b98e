//! Builds `content/` whenever a file in it has changed.

#[path = "src/tuning.rs"]
mod tuning;

fn main() {
    contentkiln_pipeline::Pipeline::default().add_type::<tuning::Tuning>().build_for_cargo("content");
}
