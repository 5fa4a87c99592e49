//! The `[mcp_servers.stet]` table in Codex's config.
//!
//! toml_edit finds it and quotes its values. The text is spliced here, as printing a document evens out line endings.

use std::ops::Range;

use serde_json::{Map, Value};
use toml_edit::{Document, Item};

use super::lines;

pub fn find(text: &str) -> Result<Option<(Range<usize>, Value)>, String> {
    let document = Document::parse(text).map_err(|error| format!("it is not TOML ({})", error.message().trim()))?;
    let Some(entry) = document.get("mcp_servers").and_then(|servers| servers.get("stet")) else { return Ok(None) };
    let pairs = entry.as_table_like().into_iter().flat_map(|table| table.iter());
    let mut fields: Map<_, _> = pairs.map(|(key, item)| (key.to_owned(), strings(item))).collect();
    let table = entry.as_table().filter(|table| !table.is_dotted());
    let Some((table, header)) = table.and_then(|table| Some((table, table.span()?))) else {
        // Only a person writes it inline or with dotted keys, so it must not pass for stet's own.
        fields.insert("inline".to_owned(), true.into());
        return Ok(Some((0..0, fields.into())));
    };
    let end = table.iter().filter_map(|(_, item)| item.span()).map(|span| span.end).fold(header.end, usize::max);
    Ok(Some((header.start..end, fields.into())))
}

/// A string or a list of strings. Nothing else matters here.
fn strings(item: &Item) -> Value {
    match item.as_array() {
        Some(list) => list.iter().map(|each| Value::from(each.as_str())).collect(),
        None => item.as_str().into(),
    }
}

pub fn insert(text: &str, value: &Value) -> Result<String, String> {
    let added = lines::append(text, &table(value));
    find(&added).map_err(|_| "its `mcp_servers` is not a table that can take `[mcp_servers.stet]`")?;
    Ok(added)
}

pub fn table(value: &Value) -> String {
    let string = |value: &Value| toml_edit::Value::from(value.as_str().unwrap_or_default());
    let line = |(key, value): (&String, &Value)| match value.as_array() {
        Some(list) => format!("\n{key} = {}", toml_edit::Array::from_iter(list.iter().map(string))),
        None => format!("\n{key} = {}", string(value)),
    };
    format!("[mcp_servers.stet]{}", String::from_iter(value.as_object().into_iter().flatten().map(line)))
}
