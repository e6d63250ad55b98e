//! `.contentproj` projects. They are never built, since a project says where to write.
#![no_main]

use contentkiln_fuzz::{scratch, seeds};
use contentkiln_pipeline::Project;

libfuzzer_sys::fuzz_target!(init: plant(), |file: &[u8]| {
    _ = Project::open(scratch::write("Content.contentproj", file));
});

fn plant() {
    let items = seeds::literals("crates/contentkiln-cli/tests/build").filter(|text| text.contains("Include="));
    let properties = "<PropertyGroup><XnaProfile>Reach</XnaProfile></PropertyGroup>";
    let project = |items| format!("<Project>{properties}\n<ItemGroup>{items}</ItemGroup></Project>");
    seeds::plant("contentproj", items.map(project));
}
