//! One member added to a JSON config, in the file's own layout, and taken out again with every other byte as it was.
//!
//! jsonc-parser finds the places. The text is spliced here, as its tree editing lays out afresh the containers it touches.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ast, parse_to_ast};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};
use stet_core::text::indentation;

use super::ledger::{Before, Spots};
use super::lines::{ending, replace, splice};

/// Where stet's member goes: in the container at `keys`, under the name `stet` or as an element of a list.
pub struct Slot {
    pub keys: &'static [&'static str],
    pub in_list: bool,
}

impl Slot {
    /// The member's value. In a list, `is_stets` picks it.
    pub fn find(&self, text: &str, is_stets: impl Fn(&Value) -> bool) -> Result<Option<(Range<usize>, Value)>, String> {
        let document = Document::parse(text)?;
        let (container, depth) = document.deepest(self)?;
        let mut members = members(container).into_iter().rev().filter(|_| depth == self.keys.len());
        let found = members.find(|(name, _, value)| name.map_or_else(|| is_stets(&plain(value)), |it| it == "stet"));
        Ok(found.map(|(_, _, value)| (range(value), plain(value))))
    }

    pub fn insert(&self, text: &str, value: &Value, spots: &mut Spots) -> Result<String, String> {
        let document = Document::parse(text)?;
        let (container, depth) = document.deepest(self)?;
        let (mut name, mut value) = ((!self.in_list).then_some("stet"), value.clone());
        for level in (depth..self.keys.len()).rev() {
            value = name.map_or_else(|| json!([value]), |name| json!({ name: value }));
            name = Some(self.keys[level]);
            spots.insert(self.spot(level + 1), Before::Nothing);
        }
        if is_blank(text, container) {
            spots.insert(self.spot(depth), Before::Text(text[range(container)].to_owned()));
        }
        Ok(document.append(container, name, &value))
    }

    /// Takes out the member whose value is at `value`, then the containers that were made for it.
    pub fn delete(&self, text: &str, value: Range<usize>, spots: &mut Spots) -> Result<String, String> {
        let (mut text, mut value) = (text.to_owned(), value);
        for depth in (0..=self.keys.len()).rev() {
            let outer = Slot { keys: &self.keys[..depth], in_list: self.in_list && depth == self.keys.len() };
            let document = Document::parse(&text)?;
            text = document.without(document.deepest(&outer)?.0, value);
            let document = Document::parse(&text)?;
            let container = document.deepest(&outer)?.0;
            value = range(container);
            match is_blank(&text, container).then(|| spots.remove(&self.spot(depth))).flatten() {
                Some(Before::Nothing) => {}
                Some(Before::Text(before)) => return Ok(splice(&text, value, &before)),
                None => break,
            }
        }
        Ok(text)
    }

    pub fn spot(&self, depth: usize) -> String {
        format!("/{}", self.keys[..depth].join("/"))
    }
}

pub fn overwrite(text: &str, old: Range<usize>, value: &Value) -> String {
    let new = match text[old.clone()].contains('\n') {
        true => pretty(text, value, indent_at(text, old.start)),
        false => value.to_string(),
    };
    replace(text, old, &new)
}

struct Document<'a> {
    text: &'a str,
    root: ast::Value<'a>,
    tokens: Vec<TokenAndRange<'a>>,
}

impl<'a> Document<'a> {
    /// JSON with comments and trailing commas, and nothing looser.
    fn parse(text: &'a str) -> Result<Self, String> {
        let dialect = ParseOptions { allow_non_finite_numbers: false, ..stet_core::jsonc::OPTIONS };
        let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
        let parsed = parse_to_ast(text, &collect, &dialect).map_err(|error| format!("it is not JSON ({error})"))?;
        let root = parsed.value.filter(|root| root.as_object().is_some()).ok_or("it is not a JSON object")?;
        Ok(Self { text, root, tokens: parsed.tokens.unwrap_or_default() })
    }

    /// The innermost container on the way to the slot, and how many of its keys lead there.
    fn deepest(&self, slot: &Slot) -> Result<(&ast::Value<'a>, usize), String> {
        let mut container = &self.root;
        for (depth, key) in slot.keys.iter().enumerate() {
            // Of two members with one name, the last counts.
            let Some((_, _, inner)) = members(container).into_iter().rfind(|(name, ..)| *name == Some(key)) else {
                return Ok((container, depth));
            };
            container = match (inner, slot.in_list && depth + 1 == slot.keys.len()) {
                (ast::Value::Array(_), true) | (ast::Value::Object(_), false) => inner,
                (_, true) => return Err(format!("its `{key}` is not a list")),
                (_, false) => return Err(format!("its `{key}` is not an object")),
            };
        }
        Ok((container, slot.keys.len()))
    }

    fn append(&self, container: &ast::Value, name: Option<&str>, value: &Value) -> String {
        let text = self.text;
        let (open, close) = (container.start(), container.end() - 1);
        let last = members(container).pop();
        let outer = indent_at(text, open);
        let indent = match last {
            Some((_, start, _)) if text[open..start].contains('\n') => indent_at(text, start).to_owned(),
            _ => outer.to_owned() + indent_unit(text),
        };
        let label = name.map(|name| format!("\"{name}\": ")).unwrap_or_default();
        let on_own_lines = format!("\n{indent}{label}{}", pretty(text, value, &indent));
        if is_blank(text, container) {
            return replace(text, open + 1..close, &format!("{on_own_lines}\n{outer}"));
        }
        let mut member = if text[open..close].contains('\n') { on_own_lines } else { format!(" {label}{value}") };
        let end = text[..close].trim_end().len();
        let Some((_, _, last)) = last else { return replace(text, end..end, &member) };
        let has_trailing_comma = self.comma_after(last.end()).is_some();
        member.push_str(if has_trailing_comma { "," } else { "" });
        let comma = if has_trailing_comma { "" } else { "," };
        [&text[..last.end()], comma, &text[last.end()..end], &member.replace('\n', ending(text)), &text[end..]].concat()
    }

    fn without(&self, container: &ast::Value, value: Range<usize>) -> String {
        let members = members(container);
        let Some(index) = members.iter().position(|(_, _, each)| range(each) == value) else {
            return self.text.to_owned();
        };
        let mut gone = self.text[..members[index].1].trim_end().len()..value.end;
        let follows_line_comment =
            self.tokens.iter().rfind(|token| token.range.start < gone.start).is_some_and(is_line_comment);
        let rest_of_line = self.text[gone.end..].lines().next().unwrap_or_default();
        if follows_line_comment && !matches!(rest_of_line.trim(), "" | ",") {
            gone.start = members[index].1;
        }
        let comma_before = || self.comma_after(members[index.checked_sub(1)?].2.end());
        let comma = self.comma_after(value.end).or_else(comma_before).unwrap_or(gone.end..gone.end);
        let (first, second) = if comma.start < gone.start { (comma, gone) } else { (gone, comma) };
        splice(&splice(self.text, second, ""), first, "")
    }

    fn comma_after(&self, offset: usize) -> Option<Range<usize>> {
        let mut rest = self.tokens.iter().skip_while(|token| token.range.start < offset);
        let next = rest.find(|token| !is_line_comment(token) && !matches!(token.token, Token::CommentBlock(_)))?;
        (next.token == Token::Comma).then_some(next.range.start..next.range.end)
    }
}

fn is_line_comment(token: &TokenAndRange) -> bool {
    matches!(token.token, Token::CommentLine(_))
}

/// Each member's name (none in a list), start and value.
fn members<'a, 'text>(container: &'a ast::Value<'text>) -> Vec<(Option<&'a str>, usize, &'a ast::Value<'text>)> {
    match container {
        ast::Value::Object(object) => {
            object.properties.iter().map(|each| (Some(each.name.as_str()), each.name.start(), &each.value)).collect()
        }
        ast::Value::Array(list) => list.elements.iter().map(|each| (None, each.start(), each)).collect(),
        _ => Vec::new(),
    }
}

fn range(value: &ast::Value) -> Range<usize> {
    value.start()..value.end()
}

fn plain(value: &ast::Value) -> Value {
    value.clone().into()
}

fn is_blank(text: &str, container: &ast::Value) -> bool {
    text[container.start() + 1..container.end() - 1].trim().is_empty()
}

fn indent_at(text: &str, offset: usize) -> &str {
    indentation(text[..offset].rsplit('\n').next().unwrap_or_default())
}

fn indent_unit(text: &str) -> &str {
    let keys = text.lines().filter(|line| line.trim_start().starts_with('"'));
    keys.map(indentation).find(|indent| !indent.is_empty()).unwrap_or("  ")
}

fn pretty(text: &str, value: &Value, indent: &str) -> String {
    let mut bytes = Vec::new();
    let mut writer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(indent_unit(text).as_bytes()));
    value.serialize(&mut writer).expect("writing to memory can't fail");
    String::from_utf8_lossy(&bytes).replace('\n', &format!("\n{indent}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMED: Slot = Slot { keys: &["s"], in_list: false };
    const LISTED: Slot = Slot { keys: &["s", "t"], in_list: true };

    fn delete(slot: &Slot, text: &str, spots: &mut Spots) -> String {
        let (found, _) = slot.find(text, |value| value == 7).unwrap().unwrap();
        slot.delete(text, found, spots).unwrap()
    }

    fn round_trip(slot: &Slot, text: &str) -> String {
        let mut spots = Spots::new();
        let added = slot.insert(text, &json!(7), &mut spots).unwrap();
        assert_eq!(delete(slot, &added, &mut spots), text, "by way of {added:?}");
        assert_eq!(spots, Spots::new());
        added
    }

    fn check(text: &str, expected: &str) {
        assert_eq!(round_trip(&NAMED, text), expected);
    }

    #[test]
    fn follows_the_layout() {
        check("{}", "{\n  \"s\": {\n    \"stet\": 7\n  }\n}");
        check("{\r\n\t\"s\": { }\r\n}", "{\r\n\t\"s\": {\r\n\t\t\"stet\": 7\r\n\t}\r\n}");
        check(r#"{"s":{"a":1}}"#, r#"{"s":{"a":1, "stet": 7}}"#);
        check("{\"s\": {\n \"a\": 1 // one\n}}", "{\"s\": {\n \"a\": 1, // one\n \"stet\": 7\n}}");
        check("{\"s\": {\n \"a\": 1,\n}}", "{\"s\": {\n \"a\": 1,\n \"stet\": 7,\n}}");
        check("{\"s\": {\n  // none\n}}", "{\"s\": {\n  // none\n  \"stet\": 7\n}}");
        check(r#"{"s": 1, "s": {"a": 1}}"#, r#"{"s": 1, "s": {"a": 1, "stet": 7}}"#);
    }

    #[test]
    fn any_filling_between_tokens_comes_back() {
        let fillings = ["", " ", "\n", "\r\n\t", "/* , } */", " // é, } \n", "//\r\n"];
        let shapes =
            ["{_}_", "{_\"a\":1_}", "{\"a\":1_,_}", "{\"s\":{_}_}", "{\"s\":{\"t\":[_]_}}", "{\"s\":{\"t\":[1_,_]}}"];
        for shape in shapes {
            for (first, second) in fillings.iter().flat_map(|first| fillings.map(|second| (first, second))) {
                let text = shape.replacen('_', first, 1).replacen('_', second, 1);
                round_trip(&NAMED, &text);
                round_trip(&LISTED, &text);
            }
        }
    }

    #[test]
    fn deletes_a_member_that_has_been_moved() {
        let check = |text: &str, expected: &str| assert_eq!(delete(&NAMED, text, &mut Spots::new()), expected);
        check("{\"s\": {\n \"stet\": 7,\n \"a\": 1\n}}", "{\"s\": {\n \"a\": 1\n}}");
        check("{\"s\": { // mine\n\"stet\": 7, \"a\": 1}}", "{\"s\": { // mine\n \"a\": 1}}");
        check("{\"s\": {\"stet\": 7}}", "{\"s\": {}}");
    }
}
