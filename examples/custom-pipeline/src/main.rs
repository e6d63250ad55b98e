//! The `kiln` command, with this game's own kinds of content.

mod dialog;
mod kind;

use contentkiln_pipeline::Pipeline;
use custom_pipeline::Shop;

fn main() -> std::process::ExitCode {
    let mut pipeline = Pipeline::default();
    pipeline.add_type::<Shop>().add_kind(kind::DialogKind);
    pipeline.add_importer(dialog::DialogImporter).add_processor(dialog::DialogProcessor);
    contentkiln_cli::run(pipeline)
}
