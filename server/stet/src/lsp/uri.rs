//! File URIs, as loosely as clients write them.

use std::path::PathBuf;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;
pub use stet_workspace::lsp_wire::uri as of;
use tower_lsp_server::ls_types::Uri;

/// What a URI may not hold, and what can only be part of the name in a file's.
const RAW: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');
const RAW_AND_PERCENT: &AsciiSet = &RAW.add(b'%');

fn parse(uri: &str) -> Option<Uri> {
    [RAW, RAW_AND_PERCENT].iter().find_map(|set| utf8_percent_encode(uri, set).to_string().parse().ok())
}

/// `None` for anything but a file URI.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let uri = parse(uri).filter(|_| uri.starts_with("file:"))?;
    match uri.authority().map(|authority| authority.host()).filter(|host| cfg!(windows) && !host.is_empty()) {
        // The library takes the host of a network share for a drive.
        Some(host) => Some(format!("//{host}{}", uri.path().decode().to_string_lossy()).into()),
        None => Some(uri.to_file_path()?.into_owned()),
    }
}

pub fn path_or_uri(text: &str) -> PathBuf {
    to_path(text).unwrap_or_else(|| text.into())
}

/// The same for every spelling of one document's URI.
pub fn key(uri: &str) -> String {
    to_path(uri)
        .map_or_else(|| parse(uri).map_or_else(|| uri.to_owned(), |uri| uri.as_str().to_owned()), |path| of(&path))
}

/// Escapes the URIs in a message's parameters, which tower-lsp would otherwise reject.
pub fn repair(params: &mut Value) {
    match params {
        Value::Array(items) => items.iter_mut().for_each(repair),
        Value::Object(fields) => {
            for (name, value) in fields {
                match value.as_str().filter(|_| name == "uri" || name == "rootUri").and_then(parse) {
                    Some(uri) => *value = uri.as_str().into(),
                    None => repair(value),
                }
            }
        }
        _ => {}
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::path::Path;

    use super::*;

    fn check(uri: &str, expected: Option<&str>) {
        assert_eq!(to_path(uri).as_deref(), expected.map(Path::new));
        if let Some(path) = expected {
            assert_eq!(key(uri), key(&of(Path::new(path))));
        }
    }

    #[test]
    fn every_spelling_gives_the_path() {
        check("file:///a/b%20%5Bc%5d.rs", Some("/a/b [c].rs"));
        check("file:///a/b [c] #1?.rs", Some("/a/b [c] #1?.rs"));
        check("file:///a/100%.txt", Some("/a/100%.txt"));
        check("file:/a/é😀", Some("/a/é😀"));
        check("file://localhost/a", Some("/a"));
        check("untitled:/a", None);
    }
}
