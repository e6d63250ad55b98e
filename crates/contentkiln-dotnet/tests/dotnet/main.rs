//! Content built over a game's assemblies, against what MonoGame built from the same files.

mod faults;
mod golden;
mod habits;
mod quest;
mod schema_files;
mod unmodelled;
mod unpack;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use contentkiln::convert::{Conversion, Source};
use contentkiln::schema::Schema;
use contentkiln::xnb::Target;
use contentkiln::{Error, Registry, Result, xml, xnb};
use contentkiln_dotnet::Assemblies;
use contentkiln_support::text;

struct Game(Arc<Assemblies>);

#[derive(Debug)]
struct Built {
    xnb: Vec<u8>,
    xml: Result<String>,
    warnings: Vec<Error>,
}

impl Game {
    fn load(assembly: impl AsRef<Path>) -> Self {
        Self(Arc::new(Assemblies::load([assembly]).unwrap()))
    }

    fn schema(&self) -> Schema {
        Schema::new(Registry::default().add_source(self.0.clone()))
    }

    fn convert(&self, source: Source) -> Result<Vec<u8>> {
        let schema = self.schema();
        let mut code = self.0.code(&schema);
        Ok(Conversion::new(source, &schema).with_code(&mut code).to_xnb(&Target::default(), None)?.to_vec())
    }

    fn build_file(&self, source: impl AsRef<Path>) -> Result<Built> {
        self.build(&text::decode(&test_support::read(source))?)
    }

    fn build(&self, source: &str) -> Result<Built> {
        let schema = self.schema();
        let mut parsed = xml::decode_dynamic(source, &schema, &Default::default())?;
        let locate = |error| parsed.source.locate(error);
        let warnings = self.0.complete(&mut parsed.document, &schema).map_err(locate)?;
        let xnb = xnb::encode_dynamic(&parsed.document, &schema, &Target::default(), None).map_err(locate)?.to_vec();
        // The pipeline makes no tree, and must get the same.
        assert!(self.convert(Source::Xml(source)).as_ref() == Ok(&xnb));
        Ok(Built {
            xnb,
            xml: xml::encode_dynamic(&parsed.document, &schema),
            warnings: warnings.into_iter().map(locate).collect(),
        })
    }
}

/// A path in the second test library.
fn quest(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/quest").join(path)
}

fn asset(ty: &str, content: &str) -> String {
    format!("<XnaContent>\n<Asset Type=\"{ty}\">\n{content}</Asset></XnaContent>")
}

/// The names of the cases that have a file ending in `suffix` in `folder`.
fn cases(folder: &Path, suffix: &str) -> Vec<String> {
    let name = |file: &Path| file.file_name()?.to_str()?.strip_suffix(suffix).map(str::to_owned);
    test_support::files_under(folder, suffix)
        .iter()
        .filter(|file| file.parent() == Some(folder))
        .filter_map(|file| name(file))
        .collect()
}
