//! The container of binary glTF: its JSON lists and the data that accessors describe.

use contentkiln::{Error, Result};
use serde_json::{Map, Value, json};

/// Well within the 32 bits that hold the length of a file.
const MAX_DATA: u64 = 1 << 30;

pub(crate) const UNSIGNED_BYTE: u32 = 5121;
pub(crate) const UNSIGNED_INT: u32 = 5125;
pub(crate) const FLOAT: u32 = 5126;
pub(crate) const VERTEX_DATA: Option<u32> = Some(34962);
pub(crate) const INDEX_DATA: Option<u32> = Some(34963);

#[derive(Default)]
pub(crate) struct GlbFile {
    /// The top-level arrays. None may be empty, so each starts with its first item.
    pub(crate) lists: Map<String, Value>,
    data: Vec<u8>,
}

pub(crate) fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    items.push(item);
    let index = items.len() - 1;
    *list = items.into();
    index
}

pub(crate) fn finite<const N: usize>(numbers: [f32; N]) -> Result<[f32; N]> {
    let is_finite = numbers.iter().all(|number| number.is_finite());
    if !is_finite {
        return Err(Error::new(format!("glTF cannot hold the numbers {numbers:?}")));
    }
    Ok(numbers)
}

impl GlbFile {
    pub(crate) fn add(&mut self, list: &str, item: Value) -> usize {
        append(self.lists.entry(list).or_insert(Value::Null), item)
    }

    pub(crate) fn floats<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
        target: Option<u32>,
    ) -> Result<usize> {
        self.accessor(&values.map(finite).collect::<Result<Vec<_>>>()?, FLOAT, target)
    }

    pub(crate) fn accessor<T: bytemuck::Pod, const N: usize>(
        &mut self,
        values: &[[T; N]],
        kind: u32,
        target: Option<u32>,
    ) -> Result<usize> {
        let bytes: &[u8] = bytemuck::cast_slice(values.as_flattened());
        check_data_size((self.data.len() + bytes.len()) as u64)?;
        let mut view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.data.extend_from_slice(bytes);
        let view = self.add("bufferViews", view);
        let shape = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        Ok(self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": kind, "count": values.len(), "type": shape }),
        ))
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        if !self.data.is_empty() {
            self.add("buffers", json!({ "byteLength": self.data.len() }));
        }
        self.lists.insert("asset".to_owned(), json!({ "version": "2.0", "generator": "ContentKiln" }));
        self.lists.insert("scene".to_owned(), 0.into());
        let mut text = Value::Object(self.lists).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let mut file = b"glTF\x02\0\0\0\0\0\0\0".to_vec();
        for (kind, chunk) in [(b"JSON", text), (b"BIN\0", self.data)].iter().filter(|(_, chunk)| !chunk.is_empty()) {
            file.extend((chunk.len() as u32).to_le_bytes());
            file.extend(*kind);
            file.extend(chunk);
        }
        let size = file.len() as u32;
        file[8..12].copy_from_slice(&size.to_le_bytes());
        file
    }
}

pub(super) fn check_data_size(bytes: u64) -> Result<()> {
    if bytes > MAX_DATA {
        return Err(Error::new("the model has more than 1 GiB of vertices"));
    }
    Ok(())
}
