//! The NuGet packages. One is a zip file with a description, and two more files that say where that is.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::archive::{self, Entry};
use crate::program::Program;
use crate::{VERSION, output_of, repository};

const TOOL_FOLDER: &str = "tools/net8.0/any";

pub(crate) fn write_packages(out: &Path, programs: &[Program], documents: &[Entry]) -> Result<()> {
    let programs_under = |folder: &str| -> Vec<_> {
        programs.iter().map(|program| program.entry().under(program.system.name).under(folder)).collect()
    };
    let sources = ["ContentKiln.Build.targets", "KilnContentBuilder.cs", "KilnItem.cs", "KilnProject.cs"];
    let build = read_all(&repository("dotnet/ContentKiln.Build"), &sources, "build")?;
    write_package(out, "ContentKiln.Build", [&build, &programs_under("tools"), documents].concat())?;
    write_package(out, "ContentKiln.Tool", [&launcher()?, &programs_under(TOOL_FOLDER), documents].concat())
}

/// The files of the .NET program that starts `kiln`, since an SDK before version 10 runs no other kind of tool.
fn launcher() -> Result<Vec<Entry>> {
    let project = repository("dotnet/ContentKiln.Tool");
    let built = project.join("bin/package");
    let mut dotnet = Command::new("dotnet");
    dotnet
        .args(["build", "--configuration", "Release", "--disable-build-servers", "--output"])
        .args([&built, &project]);
    output_of(dotnet.arg(format!("-property:Version={VERSION}")))?;
    let names = ["ContentKiln.Tool.dll", "ContentKiln.Tool.runtimeconfig.json", "DotnetToolSettings.xml"];
    read_all(&built, &names, TOOL_FOLDER)
}

fn read_all(from: &Path, names: &[&str], folder: &str) -> Result<Vec<Entry>> {
    names.iter().map(|name| Ok(Entry::read(name, &from.join(name))?.under(folder))).collect()
}

fn write_package(out: &Path, id: &str, mut entries: Vec<Entry>) -> Result<()> {
    let nuspec = format!("{id}.nuspec");
    let description = std::fs::read_to_string(repository("dotnet").join(id).join(&nuspec))?;
    entries.push(Entry::new(&nuspec, description.replace("$version$", VERSION)));
    let relationships = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
  <Relationship Type="http://schemas.microsoft.com/packaging/2010/07/manifest" Target="/{nuspec}" Id="manifest" />
</Relationships>"#
    );
    entries.push(Entry::new("[Content_Types].xml", content_types(&entries)));
    entries.push(Entry::new("_rels/.rels", relationships));
    archive::write_zip(&out.join(format!("{id}.{VERSION}.nupkg")), &entries)
}

fn content_types(entries: &[Entry]) -> String {
    let declaration = |entry: &Entry| match Path::new(&entry.name).extension() {
        Some(extension) => {
            format!(r#"<Default Extension="{}" ContentType="application/octet" />"#, extension.display())
        }
        None => format!(r#"<Override PartName="/{}" ContentType="application/octet" />"#, entry.name),
    };
    let declarations: String = entries.iter().map(declaration).collect::<BTreeSet<_>>().into_iter().collect();
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml" />
  {declarations}
</Types>"#
    )
}
