//! Random projects and edits, judged by what the build's own reader makes of them under every set of defines.

use std::collections::BTreeMap;
use std::path::Path;

use super::{ItemSettings, ProjectEditor};
use crate::{Pipeline, Project};

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn lines(&mut self, prefix: &str, include: &str) -> String {
        let (mut lines, mut depth) = (Vec::new(), 0);
        for number in 0..self.below(14) {
            lines.push(match self.below(12) {
                0 => self.pick(&["/importer:TextureImporter", "/importer:", "-i:OwnImporter"]).to_owned(),
                1 | 2 => format!("/processor:{}", self.pick(&["TextureProcessor", "FontTextureProcessor", ""])),
                3 | 4 => format!("/processorParam:{}={}", self.pick(&NAMES), self.pick(&["True", "False"])),
                5 => {
                    depth += 1;
                    self.pick(&["$if A", "$if B"]).to_owned()
                }
                6 if depth > 0 => {
                    depth -= 1;
                    "$endif".to_owned()
                }
                7 => self.pick(&["", "# words", include]).to_owned(),
                8 => format!("/copy:{prefix}{number}.png"),
                _ => format!("/build:{prefix}{number}.png"),
            });
        }
        lines.extend(vec!["$endif".to_owned(); depth]);
        lines.join(self.pick(&["\n", "\r\n", "\r"])) + self.pick(&["", "\n", "\n\n"])
    }
}

const NAMES: [&str; 2] = ["PremultiplyAlpha", "MakeSquare"];

/// Each item's tools and parameters by its source, for each set of defines.
type Meaning = Vec<BTreeMap<String, ([String; 2], BTreeMap<String, String>)>>;

fn meaning(path: &Path) -> Meaning {
    let read = |defines: &[&str]| {
        let arguments = defines.iter().map(|name| format!("/define:{name}")).chain([format!("/@:{}", path.display())]);
        let project = Project::from_arguments(arguments).unwrap();
        assert!(!project.problems.iter().any(|problem| problem.is_error()), "{:?}", project.problems);
        let items = project.items.iter().map(|item| {
            let parameters = item.parameters.iter().map(|it| (it.name.clone(), it.value.clone())).collect();
            (item.source.text.clone(), (item.tool_names().map(str::to_owned), parameters))
        });
        items.collect()
    };
    [&[][..], &["A"], &["B"], &["A", "B"]].map(read).into()
}

#[test]
fn an_edit_changes_its_item_and_no_other_under_any_defines() {
    let (pipeline, folder, mut random) = (Pipeline::default(), tempfile::tempdir().unwrap(), Random(1));
    let (path, other) = (folder.path().join("Content.mgcb"), folder.path().join("more.txt"));
    test_support::write(folder.path().join("new.png"), "");
    let mut done = [0; 2];
    for _ in 0..1500 {
        let texts = [random.lines("a", "/@:more.txt"), random.lines("b", "")];
        test_support::write(&path, &texts[0]);
        test_support::write(&other, &texts[1]);
        let (mut before, mut editor) = (meaning(&path), ProjectEditor::open(&pipeline, &path).unwrap());

        editor.add(folder.path().join("new.png"), &ItemSettings::default()).unwrap();
        editor.remove(folder.path().join("new.png")).unwrap();
        assert_eq!(editor.reading.outline.files, editor.saved, "{texts:?}");

        let names: Vec<_> = before[3].keys().cloned().collect();
        let Some(name) = names.get(random.below(names.len().max(1))) else { continue };
        let mut settings = ItemSettings::default();
        match random.below(4) {
            0 => settings.importer = Some("TextureImporter".into()),
            1 => settings.processor = Some(random.pick(&["TextureProcessor", "FontTextureProcessor"]).into()),
            _ => {}
        }
        settings.parameters = NAMES[..random.below(3)].iter().map(|it| (it.to_string(), "True".into())).collect();
        let (file, removes) = (folder.path().join(name), random.below(3) == 0);
        if let Err(error) = if removes { editor.remove(file) } else { editor.set(file, &settings) } {
            let expected = ["edit-by-hand", "not-listed", "parameter-unknown", "wrong-processor", "unknown-importer"];
            assert!(expected.contains(&error.code()), "{error} in {texts:?}");
            assert_eq!(editor.reading.outline.files, editor.saved);
            continue;
        }
        // Saving syncs the disk, which would take most of the time.
        editor.reading.outline.files.iter().for_each(|(path, bytes)| test_support::write(path, bytes));
        let mut after = meaning(&path);
        for (before, after) in before.iter_mut().zip(&mut after) {
            let (old, new) = (before.remove(name), after.remove(name));
            assert_eq!(before, after, "{name} in {texts:?}");
            assert_eq!(new.is_some(), old.is_some() && !removes, "{name} in {texts:?}");
            let Some((([importer, processor], mut parameters), mut new)) = old.zip(new) else { continue };
            parameters.extend(settings.parameters.clone());
            if settings.processor.as_deref() == Some("FontTextureProcessor") {
                _ = (parameters.remove("MakeSquare"), new.1.remove("MakeSquare"));
            }
            let tools =
                [settings.importer.clone().unwrap_or(importer), settings.processor.clone().unwrap_or(processor)];
            assert_eq!(new, (tools, parameters), "{name} with {settings:?} in {texts:?}");
        }
        done[usize::from(removes)] += 1;
    }
    assert!(done.iter().all(|&count| count > 200), "{done:?}");
}

#[test]
fn a_project_that_changed_meanwhile_is_not_overwritten() {
    let (pipeline, folder) = (Pipeline::default(), tempfile::tempdir().unwrap());
    let path = folder.path().join("Content.mgcb");
    test_support::write(&path, "/build:a.png\n/build:b.png\n");
    let mut editor = ProjectEditor::open(&pipeline, &path).unwrap();
    editor.remove(folder.path().join("a.png")).unwrap();
    assert_eq!(editor.save().unwrap().len(), 1);
    editor.remove(folder.path().join("b.png")).unwrap();
    test_support::write(&path, "/build:c.png\n");
    assert_eq!(editor.save().unwrap_err().code(), "project-changed");
    assert_eq!(test_support::read(&path), b"/build:c.png\n");
    assert_eq!(test_support::files_under(folder.path(), ""), [path]);
}
