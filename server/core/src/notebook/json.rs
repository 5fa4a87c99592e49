//! Where the values of a JSON text are, and how the text is laid out. serde_json says where each value ends.

use std::ops::Range;

use serde::de::{DeserializeOwned, IgnoredAny};

#[derive(Debug)]
pub struct Object {
    pub range: Range<usize>,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub struct Member {
    pub name: String,
    pub key: Range<usize>,
    pub value: Range<usize>,
}

impl Object {
    /// `None` if the value at `range` is not an object.
    pub fn at(json: &str, range: Range<usize>) -> Option<Self> {
        let member = |pair: &[Range<usize>]| {
            Some(Member { name: value(json, &pair[0])?, key: pair[0].clone(), value: pair[1].clone() })
        };
        let members = children(json, &range, '{')?.chunks_exact(2).map(member).collect::<Option<_>>()?;
        Some(Self { range, members })
    }

    /// Of a repeated key the last counts, as it does for Jupyter.
    pub fn get(&self, name: &str) -> Option<Range<usize>> {
        self.members.iter().rfind(|member| member.name == name).map(|member| member.value.clone())
    }

    pub fn value<T: DeserializeOwned>(&self, json: &str, name: &str) -> Option<T> {
        value(json, &self.get(name)?)
    }

    pub fn object(&self, json: &str, name: &str) -> Option<Self> {
        Self::at(json, self.get(name)?)
    }
}

fn value<T: DeserializeOwned>(json: &str, range: &Range<usize>) -> Option<T> {
    serde_json::from_str(&json[range.clone()]).ok()
}

/// `None` if the value at `range` is not an array.
pub fn elements(json: &str, range: &Range<usize>) -> Option<Vec<Range<usize>>> {
    children(json, range, '[')
}

/// The values inside a valid array, or the keys and values inside a valid object.
fn children(json: &str, range: &Range<usize>, opener: char) -> Option<Vec<Range<usize>>> {
    let mut rest = json[range.clone()].strip_prefix(opener)?;
    let mut children = Vec::new();
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        if rest.starts_with([']', '}']) {
            return Some(children);
        }
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let start = range.end - rest.len();
        children.push(start..start + values.byte_offset());
        rest = &rest[values.byte_offset()..];
    }
}

/// How a file spaces its JSON, for what is added to it.
#[derive(Debug)]
pub struct Layout {
    /// Empty if the file is on one line.
    newline: String,
    indent: String,
    comma: String,
    colon: String,
    /// Whether it spells non-ASCII characters as `\u` escapes.
    pub escapes_unicode: bool,
}

impl Layout {
    /// `top` is the outermost object, and has two members or more.
    pub fn of(json: &str, top: &Object) -> Self {
        let (first, second) = (&top.members[0], &top.members[1]);
        let comma = &json[first.value.end..second.key.start];
        let (newline, indent, comma) = match comma.rsplit_once('\n') {
            Some((_, indent)) if !indent.contains(',') => {
                (if comma.contains('\r') { "\r\n" } else { "\n" }, indent, ",")
            }
            _ => ("", "", comma),
        };
        let is_wide = |(at, _)| {
            let code = json.get(at + 2..at + 6).and_then(|digits| u16::from_str_radix(digits, 16).ok());
            code.is_some_and(|code| code > 0x7F) && !json[..at].ends_with('\\')
        };
        Self {
            newline: newline.to_owned(),
            indent: indent.to_owned(),
            comma: comma.to_owned(),
            colon: json[first.key.end..first.value.start].to_owned(),
            escapes_unicode: json.is_ascii() && json.match_indices("\\u").any(is_wide),
        }
    }

    /// What starts a line that is `depth` brackets deep.
    pub fn margin(&self, depth: usize) -> String {
        format!("{}{}", self.newline, self.indent.repeat(depth))
    }

    pub fn separator(&self, depth: usize) -> String {
        format!("{}{}", self.comma, self.margin(depth))
    }

    pub fn member(&self, name: &str, value: &str) -> String {
        format!("\"{name}\"{}{value}", self.colon)
    }
}
