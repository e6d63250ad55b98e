//! A user's processor on top of the stock one.

use contentkiln::assets::Model;
use contentkiln::xnb::AnyValue;
use contentkiln::{Content, Document};
use contentkiln_pipeline::model::{ModelProcessor, ModelSettings, Scene};
use contentkiln_pipeline::{Context, Options, Pipeline, Processor, Project, Result};

use crate::{Scratch, assert_contains, messages};

#[derive(Content)]
struct Joint {
    bone: u32,
}

struct ElbowProcessor;

impl Processor for ElbowProcessor {
    const NAME: &str = "ElbowProcessor";
    type Input = Scene;
    type Settings = ModelSettings;
    type Output = Document<Model>;

    fn process(&self, scene: Scene, settings: &ModelSettings, context: &mut Context) -> Result<Self::Output> {
        let mut model = ModelProcessor.process(scene, settings, context)?;
        let bone = model.find_bone("Lower").expect("every model has an elbow") as u32;
        model.tag = Some(AnyValue::new(&Joint { bone })?);
        Ok(model)
    }
}

#[test]
fn a_processor_adds_a_tag_and_its_panic_fails_only_its_item() {
    let scratch = Scratch::new();
    let items = ["triangle.obj", "arm.x"].map(|file| format!("/processor:ElbowProcessor\n/build:{file}\n"));
    scratch.write("Content.mgcb", format!("/outputDir:bin\n{}", items.concat()));
    let mut pipeline = Pipeline::default();
    pipeline.add_type::<Joint>().add_processor(ElbowProcessor);
    let report = pipeline.build(&Project::open(scratch.0.path().join("Content.mgcb")).unwrap(), &Options::default());

    assert_contains(&messages(&report), "triangle.obj: the importer or processor panicked: every model has an elbow");
    let arm: Document<Model> = scratch.load("arm");
    assert_eq!(arm.tag.as_ref().unwrap().get::<Joint>().unwrap().bone, 1);
}
