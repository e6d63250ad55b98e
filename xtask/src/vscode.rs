//! The extension for VS Code: its script, and the packages that the script loads.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

use crate::archive::{self, Entry};
use crate::{VERSION, output_of, repository};

const CONTENT_TYPES: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
  <Default Extension=".js" ContentType="application/javascript"/>
  <Default Extension=".json" ContentType="application/json"/>
  <Default Extension=".txt" ContentType="text/plain"/>
  <Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"#;

pub(crate) fn write(out: &Path, licences: &[Entry]) -> Result<()> {
    let source = repository("editors/vscode");
    let mut package: Value = serde_json::from_slice(&fs::read(source.join("package.json"))?)?;
    package["version"] = VERSION.into();
    let mut files = vec![
        Entry::new("package.json", format!("{package:#}\n")),
        Entry::read("extension.js", &source.join("extension.js"))?,
    ];
    files.extend_from_slice(licences);
    files.extend(dependencies(&source)?);

    let mut entries = vec![
        Entry::new("[Content_Types].xml", CONTENT_TYPES),
        Entry::new("extension.vsixmanifest", manifest(&package)),
    ];
    entries.extend(files.into_iter().map(|file| file.under("extension")));
    archive::write_zip(&out.join(format!("contentkiln-{VERSION}.vsix")), &entries)
}

/// They are installed in a folder of their own, which the tools for checking the script are not in.
fn dependencies(source: &Path) -> Result<Vec<Entry>> {
    let folder = tempfile::tempdir()?;
    for name in ["package.json", "package-lock.json"] {
        fs::copy(source.join(name), folder.path().join(name)).with_context(|| format!("cannot copy {name}"))?;
    }
    let install = ["ci", "--omit=dev", "--ignore-scripts", "--no-bin-links", "--no-audit", "--no-fund"];
    output_of(Command::new("npm").args(install).current_dir(&folder))?;
    let mut entries = Vec::new();
    for file in WalkDir::new(folder.path().join("node_modules")).sort_by_file_name() {
        let file = file?;
        let name = file.path().strip_prefix(&folder)?.to_string_lossy();
        // npm's own hidden files may name the registry that was used.
        if file.file_type().is_file() && !name.ends_with(".d.ts") && !name.contains("/.") {
            entries.push(Entry::read(&name, file.path())?);
        }
    }
    Ok(entries)
}

fn manifest(package: &Value) -> String {
    let text = |pointer: &str| {
        let text = package.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
    };
    let [name, publisher, title, description, engine] =
        ["/name", "/publisher", "/displayName", "/description", "/engines/vscode"].map(text);
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="{name}" Version="{VERSION}" Publisher="{publisher}"/>
    <DisplayName>{title}</DisplayName>
    <Description xml:space="preserve">{description}</Description>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="{engine}"/>
    </Properties>
  </Metadata>
  <Installation>
    <InstallationTarget Id="Microsoft.VisualStudio.Code"/>
  </Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
  </Assets>
</PackageManifest>
"#
    )
}
