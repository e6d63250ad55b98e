//! XACT's wave banks, which unpack as a folder with a WAV file for each wave.

mod bank;
mod cues;
mod names;
mod replace;

use std::path::{Path, PathBuf};

use contentkiln::assets::SoundEffect;
use contentkiln::{Blob, Location, MemoryBudget};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use self::bank::{Bank, Wave};
use super::wav;
use crate::files::MAX_FILE_SIZE;
use crate::kind::{Facts, Tree, counted};
use crate::unpack::{EmbeddedBytes, LooseFile, LooseFormat, LooseParts, Parts, fingerprint};
use crate::{Diagnostic, Result};

/// What the side file keeps: all of a bank but its samples.
#[derive(Serialize, Deserialize)]
struct Stored {
    waves: Vec<StoredWave>,
    /// All that comes before the samples.
    head: EmbeddedBytes,
    size: usize,
    /// What lies between and behind the waves and is not zeros, each with its offset.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gaps: Vec<(usize, EmbeddedBytes)>,
}

#[derive(Serialize, Deserialize)]
struct StoredWave {
    name: String,
    /// Of its samples.
    fingerprint: String,
}

fn wav_suffix(name: &str) -> String {
    format!("/{name}.wav")
}

/// For a wave that no WAV file can hold.
fn raw_suffix(name: &str, wave: &Wave) -> String {
    format!("/{name}.{}.raw", wave.format.codec().name().to_lowercase())
}

/// A name that ends at its first zero.
fn until_zero(bytes: &[u8]) -> String {
    const MAX_LENGTH: usize = 256;
    let name: Vec<_> = bytes.iter().copied().take_while(|&byte| byte != 0).take(MAX_LENGTH).collect();
    String::from_utf8_lossy(&name).into_owned()
}

/// Fails unless the file has each wave's samples.
fn read_whole(file: &[u8]) -> Result<Bank> {
    let bank = Bank::read(file)?;
    if bank.samples.start > file.len() || bank.waves.iter().any(|wave| wave.region.end > file.len()) {
        return Err(Diagnostic::error("the bank ends before its waves do")
            .at(Location::Byte { offset: file.len() })
            .with_hint("it is damaged, or was not copied whole"));
    }
    Ok(bank)
}

/// Also fails if the waves, which may share their samples, are too much when each has its own.
fn read_unshared(file: &LooseFile) -> Result<Bank> {
    let bank = read_whole(file.bytes)?;
    let total = bank.waves.iter().fold(0_usize, |total, wave| total.saturating_add(wave.region.len()));
    file.budget.for_input(file.bytes.len()).check(total, "the waves")?;
    Ok(bank)
}

pub(crate) struct WaveBank;

impl LooseFormat for WaveBank {
    fn extension(&self) -> &'static str {
        "xwb"
    }

    fn stem_of(&self, part: &Path) -> Option<PathBuf> {
        part.parent().map(Path::to_owned)
    }

    fn facts(&self, file: &LooseFile) -> Result<Facts> {
        let bank = read_whole(file.bytes)?;
        let names = names::of_waves(&bank, file.path, &mut Vec::new());
        let describe = |(wave, name): (&Wave, String)| {
            let milliseconds = u64::from(wave.frames) * 1000 / u64::from(wave.format.rate().max(1));
            let facts = Facts::new("").with("name", name).with("codec", wave.format.codec().name());
            let facts = facts.with("channels", wave.format.channels()).with("sample_rate", wave.format.rate());
            Tree::from(facts.with("duration_ms", milliseconds as usize))
        };
        let mut codecs: Vec<_> = bank.waves.iter().map(|wave| wave.format.codec().name()).collect();
        codecs.sort_unstable();
        let codecs: Vec<_> = codecs.chunk_by(PartialEq::eq).map(|same| format!("{} {}", same.len(), same[0])).collect();
        Ok(Facts::new(counted(bank.waves.len(), "wave", "waves"))
            .with("bank_name", &bank.name)
            .with("version", bank.version)
            .with("loading", if bank.is_streaming { "streaming" } else { "in memory" })
            .with("codecs", codecs.join(", "))
            .with("waves", Tree::Items(bank.waves.iter().zip(names).map(describe).collect())))
    }

    fn outline(&self, file: &LooseFile) -> Result<Json> {
        let bank = read_unshared(file)?;
        let describe = |(wave, name): (&Wave, String)| {
            let (format, samples) = (wave.format, fingerprint(&[&file.bytes[wave.region.clone()]]));
            let outline = json!({
                "codec": format.codec().name(), "channels": format.channels(), "sample_rate": format.rate(),
                "frames": wave.frames, "loop": wave.looped, "samples": samples,
            });
            (name, outline)
        };
        let names = names::of_waves(&bank, file.path, &mut Vec::new());
        let waves: Json = bank.waves.iter().zip(names.clone()).map(describe).collect();
        Ok(json!({
            "name": bank.name, "version": bank.version, "streaming": bank.is_streaming, "order": names, "waves": waves,
        }))
    }

    fn unpack(&self, file: &LooseFile, warnings: &mut Vec<Diagnostic>) -> Result<LooseParts> {
        let (bytes, bank) = (file.bytes, read_unshared(file)?);
        let (mut files, mut waves, mut raw) = (Vec::new(), Vec::new(), Vec::new());
        for (wave, name) in bank.waves.iter().zip(names::of_waves(&bank, file.path, warnings)) {
            let samples = &bytes[wave.region.clone()];
            files.push(match wave.format.for_wav() {
                Some(format) => (wav_suffix(&name), wav::write(&SoundEffect::new(format, samples.to_vec().into(), 0))?),
                None => {
                    raw.push(wave.format.codec().name());
                    (raw_suffix(&name, wave), samples.to_vec())
                }
            });
            waves.push(StoredWave { name, fingerprint: fingerprint(&[samples]) });
        }
        if let Some(codec) = raw.first() {
            let message =
                format!("{} kept raw, since {codec} cannot be decoded", counted(raw.len(), "wave is", "waves are"));
            let hint = "to replace one, put a WAV file of its name beside it";
            warnings.push(Diagnostic::warning(message).with_code("unpack-raw").with_hint(hint));
        }
        let head = EmbeddedBytes::new(&bytes[..bank.samples.start]);
        let stored = Stored { waves, head, size: bytes.len(), gaps: gaps(&bank, bytes) };
        Ok(LooseParts { files, kept: serde_json::to_value(stored)? })
    }

    fn pack(
        &self,
        parts: &Parts,
        kept: &Json,
        budget: MemoryBudget,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<u8>> {
        let stored = Stored::deserialize(kept)?;
        let head = stored.head.bytes(budget.remaining())?;
        let mut bank = Bank::read(&head)?;
        if bank.waves.len() != stored.waves.len() || bank.samples.start != head.len() {
            return Err(misfit());
        }
        let (mut samples, mut is_edited) = (Vec::new(), false);
        for (wave, stored) in bank.waves.iter_mut().zip(&stored.waves) {
            if stored.name.contains(['/', '\\', ':']) {
                return Err(misfit());
            }
            let (bytes, is_replaced) = replace::read(wave, stored, parts, warnings)?;
            samples.push(bytes);
            is_edited |= is_replaced;
        }
        if is_edited { laid_out_anew(head, bank, &samples) } else { as_it_was(head, &bank, &samples, &stored, budget) }
    }
}

fn misfit() -> Diagnostic {
    Diagnostic::error("the side file does not fit its own bank")
        .with_hint("waves can be replaced, but not added or removed; unpack the bank again")
}

fn gaps(bank: &Bank, file: &[u8]) -> Vec<(usize, EmbeddedBytes)> {
    let mut regions: Vec<_> = bank.waves.iter().map(|wave| wave.region.clone()).collect();
    regions.push(file.len()..file.len());
    regions.sort_by_key(|region| region.start);
    let (mut gaps, mut covered) = (Vec::new(), bank.samples.start);
    for region in regions {
        if let Some(gap) = file.get(covered..region.start).filter(|gap| gap.iter().any(|&byte| byte != 0)) {
            gaps.push((covered, EmbeddedBytes::new(gap)));
        }
        covered = covered.max(region.end);
    }
    gaps
}

fn as_it_was(
    mut file: Vec<u8>,
    bank: &Bank,
    samples: &[Blob],
    stored: &Stored,
    budget: MemoryBudget,
) -> Result<Vec<u8>> {
    let mut budget = budget.for_input(samples.iter().map(|samples| samples.len()).sum());
    budget.charge(stored.size, "the bank")?;
    file.resize(stored.size, 0);
    let mut place = |offset: usize, bytes: &[u8]| -> Result<()> {
        file.get_mut(offset..).and_then(|rest| rest.get_mut(..bytes.len())).ok_or_else(misfit)?.copy_from_slice(bytes);
        Ok(())
    };
    for (offset, gap) in &stored.gaps {
        let gap = gap.bytes(stored.size)?;
        budget.charge(gap.len(), "the bank")?;
        place(*offset, &gap)?;
    }
    bank.waves.iter().zip(samples).try_for_each(|(wave, samples)| place(wave.region.start, samples))?;
    Ok(file)
}

/// Streaming reads whole sectors, so each wave is padded to the bank's alignment.
fn laid_out_anew(mut file: Vec<u8>, mut bank: Bank, samples: &[Blob]) -> Result<Vec<u8>> {
    if bank.is_compact {
        return Err(Diagnostic::error("the waves of a compact bank cannot be replaced").with_code("unsupported"));
    }
    let padded = |samples: &Blob| samples.len().next_multiple_of(bank.alignment);
    let size = file.len() as u64 + samples.iter().map(|samples| padded(samples) as u64).sum::<u64>();
    if size >= MAX_FILE_SIZE {
        return Err(Diagnostic::error("the bank would be larger than the 2 GiB that games read"));
    }
    file.reserve_exact(size as usize - file.len());
    for (wave, samples) in bank.waves.iter_mut().zip(samples) {
        wave.region = file.len()..file.len() + samples.len();
        file.extend_from_slice(samples);
        file.resize(wave.region.start + padded(samples), 0);
    }
    bank.samples.end = file.len();
    bank.update(&mut file);
    Ok(file)
}
