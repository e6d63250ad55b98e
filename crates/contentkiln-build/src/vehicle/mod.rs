//! Rigs of Rods vehicles, which are checked and stored whole.

mod kind;
mod skeleton;

use contentkiln::Error;
use contentkiln_rig::{Grammar, Severity, Vehicle};
pub use skeleton::skeleton_glb;

use crate::{Context, Diagnostic, Importer, Pipeline, Result};

pub(crate) fn register(pipeline: &mut Pipeline) {
    kind::register(pipeline);
    pipeline.add_type::<Vehicle>().add_importer(VehicleImporter);
}

struct VehicleImporter;

impl Importer for VehicleImporter {
    const NAME: &str = "VehicleImporter";
    const EXTENSIONS: &[&str] = contentkiln_rig::EXTENSIONS;
    type Output = Vehicle;

    /// The game loads a vehicle whatever is wrong with it, so its errors only warn here.
    fn import(&self, context: &mut Context) -> Result<Vehicle> {
        const MAX_REPORTED: usize = 20;
        let vehicle = Grammar::for_path(context.source()).parse(context.read_source()?);
        vehicle.ensure_readable()?;
        let mut errors = vehicle.check().into_iter().filter(|finding| finding.severity == Severity::Error);
        for finding in errors.by_ref().take(MAX_REPORTED) {
            context.report(Diagnostic::from(Error::from(&finding)).into_warning().in_file(context.source()));
        }
        if errors.next().is_some() {
            context.report(
                Diagnostic::warning("there are more mistakes")
                    .with_code("more-messages")
                    .with_hint("`kiln rig check` lists them"),
            );
        }
        Ok(vehicle)
    }
}
