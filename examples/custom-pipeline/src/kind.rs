//! A built dialog as a table for translators, and as a comic strip in the viewer.

use contentkiln::External;
use contentkiln::math::{Color, Vector2};
use contentkiln_pipeline::kind::{AssetFile, Facts, Label, Layer, Packer, Scene2D, Sprite, Unpacker};
use contentkiln_pipeline::{AssetKind, Diagnostic, Result};
use custom_pipeline::{Dialog, Line};

pub(crate) struct DialogKind;

impl AssetKind for DialogKind {
    const NAME: &str = "dialog";
    type Asset = Dialog;
    type Preview = Scene2D;

    fn facts(&self, dialog: &Dialog) -> Facts {
        let seconds: f32 = dialog.lines.iter().map(|line| line.seconds).sum();
        Facts::new(format!("{seconds:.1} s")).with("lines", dialog.lines.len()).with("seconds", seconds)
    }

    fn references(&self, dialog: &Dialog) -> Vec<String> {
        dialog.lines.iter().map(|line| line.portrait.name().to_owned()).collect()
    }

    fn preview(&self, dialog: Dialog, _: &AssetFile) -> Result<Scene2D> {
        let mut portraits = Layer::new("Portraits", Color::WHITE);
        let mut words = Layer::new("Words", Color::WHITE);
        let mut top = 8.0;
        for Line { portrait, text, .. } in dialog.lines {
            portraits.sprites.push(Sprite::new(portrait.name(), Vector2::new(8.0, top), Vector2::new(48.0, 48.0)));
            words.labels.push(Label::new(text, Vector2::new(68.0, top + 16.0), 16.0));
            top += 56.0;
        }
        Ok(Scene2D::new(Vector2::new(400.0, top), vec![portraits, words]))
    }

    fn unpack(&self, dialog: Dialog, unpacker: &mut Unpacker) -> Result<()> {
        let row = |line: &Line| format!("{}\t{}\t{}\n", line.portrait.name(), line.seconds, line.text);
        unpacker.add_file(".tsv", dialog.lines.iter().map(row).collect::<String>());
        Ok(())
    }

    fn pack(&self, packer: &mut Packer) -> Result<Dialog> {
        packer.read_text(".tsv", |table| {
            let mut lines = Vec::new();
            for (number, row) in (1..).zip(table.lines()).filter(|(_, row)| !row.is_empty()) {
                lines.push(parse_row(row).map_err(|error| error.at_line(number, 1))?);
            }
            Ok(Dialog { lines })
        })
    }
}

fn parse_row(row: &str) -> Result<Line> {
    let [portrait, seconds, text] = row.splitn(3, '\t').collect::<Vec<_>>()[..] else {
        return Err(Diagnostic::error("expected a portrait, seconds and words, with tabs between them"));
    };
    Ok(Line { portrait: External::new(portrait), text: text.to_owned(), seconds: seconds.parse()? })
}
