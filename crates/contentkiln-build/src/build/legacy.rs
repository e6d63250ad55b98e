//! The first format of the record. Nothing in it is current, but it says which outputs are ours.

use std::time::Duration;

use serde::Deserialize;

use super::dependency::{Dependency, Digest};
use super::outputs::OutputFile;
use super::record::{Recipe, Record, Records};
use super::stamp::Stamp;

const MAGIC: &[u8] = b"ContentKiln state 1\n";

type Text = Option<String>;
/// The size, and the times of modification and change.
type OldStamp = Option<(u64, Duration, Duration)>;
type OldChild = ((String, Text, Text, Vec<(String, String)>, Text), String);
type OldWarning = (String, Text, Text, Option<(usize, usize)>, Option<usize>);

#[derive(Deserialize)]
struct OldRecord {
    _recipe: Option<[String; 4]>,
    dependencies: Vec<OldDependency>,
    outputs: Vec<(String, OldStamp, u128)>,
    _children: Vec<OldChild>,
    _warnings: Vec<OldWarning>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "the format has no way to skip a value")]
enum OldDependency {
    File(String, OldStamp, Digest),
    Search(String, Text),
    Listing(String, Vec<String>, Digest),
    Fact(u32, String),
}

pub(super) fn read(file: &[u8]) -> Option<Records> {
    let (_version, records): (&str, Vec<(String, OldRecord)>) = postcard::from_bytes(file.strip_prefix(MAGIC)?).ok()?;
    Some(records.into_iter().map(|(name, old)| (name, upgrade(old))).collect())
}

fn upgrade(OldRecord { dependencies, outputs, .. }: OldRecord) -> Record {
    let input = |dependency| match dependency {
        OldDependency::File(path, _, digest) => Some(Dependency::File { path, stamp: None, digest }),
        _ => None,
    };
    let output = |(name, stamp, checksum): (String, OldStamp, u128)| {
        let stamp = stamp.map(|(size, modified, changed)| Stamp { size, modified, changed, identity: None });
        OutputFile { name, stamp, checksum }
    };
    Record {
        recipe: Some(Recipe::default()),
        dependencies: dependencies.into_iter().filter_map(input).collect(),
        outputs: outputs.into_iter().map(output).collect(),
        ..Record::default()
    }
}
