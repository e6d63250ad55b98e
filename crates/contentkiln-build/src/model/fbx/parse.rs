//! From a file's bytes to ufbx's scene.

use contentkiln::MemoryBudget;
use contentkiln_support::text::{self, Comments};

use crate::model::import::unsupported;
use crate::model::scene::too_large;
use crate::{Diagnostic, Result};

/// Earlier files have no connections between their objects.
const OLDEST: u32 = 6000;
const CUT_SHORT: &str = "it may have been cut short while it was copied";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Images,
    Geometry,
    /// With the geometry.
    Animation,
}

pub(super) fn parse(file: &[u8], wanted: Wanted, budget: MemoryBudget) -> Result<ufbx::SceneRoot> {
    let fbx = if file.starts_with(b"Kaydara") { load(file, wanted, budget)? } else { load_text(file, wanted, budget)? };
    check_version(fbx.metadata.version)?;
    Ok(fbx)
}

fn check_version(version: u32) -> Result<()> {
    if version >= OLDEST {
        return Ok(());
    }
    let name = format!("{}.{}", version / 1000, version / 100 % 10);
    Err(unsupported(format!("FBX version {name} is not supported, only 6 and later"))
        .with_hint("export it again, or convert it with Autodesk's FBX Converter"))
}

fn load_text(file: &[u8], wanted: Wanted, budget: MemoryBudget) -> Result<ufbx::SceneRoot> {
    let mut text = text::decode_with_comments(file, Comments::ToLineEnd(&[";"]))?;
    // ufbx ends a comment only at a line feed.
    if !text.contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    // ufbx fails on some old files before it can tell their version.
    let stated = text.split_once("FBXVersion:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
    stated.map_or(Ok(()), check_version)?;
    if is_cut_short(&text) {
        return Err(
            Diagnostic::error("this is not a readable FBX file: it ends before its last `}`").with_hint(CUT_SHORT)
        );
    }
    let fbx = load(text.as_bytes(), wanted, budget)?;
    // Blockbench puts version 7's rows under version 6's heading. ufbx would read them as zeros; MGCB passes over them.
    if fbx.metadata.version >= 7000 && text.contains("Properties60:") {
        return load(text.replace("Properties60:", "Unread:").as_bytes(), wanted, budget);
    }
    Ok(fbx)
}

fn load(file: &[u8], wanted: Wanted, budget: MemoryBudget) -> Result<ufbx::SceneRoot> {
    let memory_limit = budget.remaining();
    let allocator = || ufbx::AllocatorOpts { memory_limit, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: wanted != Wanted::Animation,
        ignore_geometry: wanted == Wanted::Images,
        retain_dom: wanted != Wanted::Images,
        // Maya's joints do not pass their scale on, which ufbx can say in terms of nodes that do.
        inherit_mode_handling: match wanted {
            Wanted::Animation => ufbx::InheritModeHandling::Compensate,
            _ => ufbx::InheritModeHandling::Preserve,
        },
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ..Default::default()
    };
    ufbx::load_memory(file, options).map_err(|error| explain(&error, "the unpacked file", budget))
}

/// `what` is what the memory was for, if that ran out.
pub(super) fn explain(error: &ufbx::Error, what: &str, budget: MemoryBudget) -> Diagnostic {
    if error.type_ == ufbx::ErrorType::MemoryLimit
        && let Err(error) = budget.check(usize::MAX, what)
    {
        return too_large(error);
    }
    let cause = format!("{} {}", &*error.description, error.info());
    Diagnostic::error(format!("this is not a readable FBX file: {}", cause.trim())).with_hint(CUT_SHORT)
}

/// ufbx takes the end of a text for the end of every open block, and would give part of the model.
fn is_cut_short(text: &str) -> bool {
    let opened = |line: &str| {
        let unquoted = line.split('"').step_by(2).flat_map(str::bytes).take_while(|&byte| byte != b';');
        unquoted.map(|byte| isize::from(byte == b'{') - isize::from(byte == b'}')).sum::<isize>()
    };
    !text.trim_end().ends_with('}') && text::lines(text).map(opened).sum::<isize>() > 0
}
