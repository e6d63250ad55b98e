//! Text to read.

const MAX_DUMPED_BYTES: usize = 4096;
const BYTES_PER_ROW: usize = 16;

/// Text, with a remark to show below it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Text {
    /// It is shown as it is, and never as markup.
    pub text: String,
    /// The remark.
    pub note: Option<String>,
}

impl Text {
    /// Text with no remark.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), note: None }
    }

    /// The start of binary data, as hexadecimal digits and ASCII.
    pub fn hex_dump(bytes: &[u8]) -> Self {
        let mut text = String::new();
        for (index, row) in bytes[..bytes.len().min(MAX_DUMPED_BYTES)].chunks(BYTES_PER_ROW).enumerate() {
            let digits: Vec<_> = row.iter().map(|byte| format!("{byte:02x}")).collect();
            let ascii: String =
                row.iter().map(|&byte| if byte.is_ascii_graphic() { byte.into() } else { '.' }).collect();
            text += &format!("{:04x}  {:47}  {ascii}\n", index * BYTES_PER_ROW, digits.join(" "));
        }
        Self { text, note: (bytes.len() > MAX_DUMPED_BYTES).then(|| format!("The first {MAX_DUMPED_BYTES} bytes.")) }
    }

    /// Sets the remark.
    #[must_use]
    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }
}
