//! Writing a reply's JSON. A value for each line of a file would cost more than the rest of a read, so lines are
//! written as they come, and kept in the tree as one string.

use std::io::Write;

use serde_json::{Map, Value};

/// Stands for `lines`, with its items already written. No other key has a NUL.
const WRITTEN_LINES: &str = "\0lines";

/// The items of a file's `lines`.
#[derive(Default)]
pub struct LineItems(Vec<u8>);

impl LineItems {
    /// Adds an item, unless it takes more than `room` bytes. `part` is its `from` and `cut`. Gives the bytes taken.
    pub fn push(&mut self, number: usize, text: &str, part: Option<(usize, bool)>, room: usize) -> Option<usize> {
        let (start, items) = (self.0.len(), &mut self.0);
        items.extend(b",{\"line\":");
        write(items, &number);
        items.extend(b",\"text\":");
        write(items, &text);
        if let Some((from, cut)) = part {
            let _ = write!(items, ",\"from\":{from},\"cut\":{cut}");
        }
        items.push(b'}');
        let taken = Some(items.len() - start).filter(|&taken| taken <= room);
        items.truncate(start + taken.unwrap_or(0));
        taken
    }

    pub fn put_in(self, file: &mut Map<String, Value>) {
        if let Some(items) = String::from_utf8(self.0).ok().filter(|items| !items.is_empty()) {
            file.insert(WRITTEN_LINES.to_owned(), items.into());
        }
    }
}

/// The one way to write a value that holds a reply's JSON.
pub fn to_bytes(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_value(&mut bytes, value);
    bytes
}

fn write_value(bytes: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Array(items) => {
            bytes.push(b'[');
            for (index, item) in items.iter().enumerate() {
                bytes.extend((index > 0).then_some(b','));
                write_value(bytes, item);
            }
            bytes.push(b']');
        }
        Value::Object(fields) => {
            bytes.push(b'{');
            for (index, (key, field)) in fields.iter().enumerate() {
                bytes.extend((index > 0).then_some(b','));
                if let Some(items) = field.as_str().filter(|_| key == WRITTEN_LINES) {
                    let _ = write!(bytes, "\"lines\":[{}]", items.trim_start_matches(','));
                } else {
                    write(bytes, key);
                    bytes.push(b':');
                    write_value(bytes, field);
                }
            }
            bytes.push(b'}');
        }
        plain => write(bytes, plain),
    }
}

/// Nothing that is written here can fail.
fn write(bytes: &mut Vec<u8>, plain: &impl serde::Serialize) {
    let _ = serde_json::to_writer(bytes, plain);
}
