//! The tags of HTML, Vue, Svelte and XML that have no partner. Grammars misread too much markup to count them.

use std::collections::BTreeMap;

use stet_grammars::{Language, Markup};

use crate::syntax::literals::quoted_length;

/// Elements of HTML whose content is text.
const RAW: [&str; 5] = ["script", "style", "textarea", "title", "xmp"];
/// Elements of HTML that may have an end tag and no start tag.
const IMPLIED: [&str; 5] = ["html", "head", "body", "tbody", "colgroup"];
/// What template engines take out of a page.
const TEMPLATES: [(&str, &str); 5] = [("{{", "}}"), ("{%", "%}"), ("{#", "#}"), ("<%", "%>"), ("<?", "?>")];

/// How many more starts than ends there are of each thing that has both, unless that is none.
/// The keys are as a message shows them: `<div>`, `{#if}`, `<!--`, or `{` for any bracket of an expression.
pub type Excess = BTreeMap<String, isize>;

/// A template's marks may be just text, as in a page about templates, so a tag counts only if both readings miss its partner.
pub fn unmatched(text: &str, language: &Language) -> Excess {
    let mut excess = Scanner::count(text, language, language.templated);
    if language.templated && !excess.is_empty() {
        let plain = Scanner::count(text, language, false);
        excess.retain(|tag, _| plain.contains_key(tag));
    }
    excess
}

pub fn message(opener: &str, excess: isize) -> String {
    match opener {
        _ if excess > 0 => format!("a `{opener}` is never closed"),
        "{" => "a bracket has nothing to close".to_owned(),
        _ => format!("a `{}` has nothing to close", opener.replace('<', "</").replace("{#", "{/")),
    }
}

struct Scanner<'a> {
    rest: &'a str,
    language: &'a Language,
    /// Those that may still have an end, so that none is looked for twice in vain.
    templates: Vec<(&'static str, &'static str)>,
    excess: Excess,
    /// Start tags that may or may not close themselves.
    unclear: Excess,
    /// The last element with Vue's `v-pre`, and how many of its kind were open round it.
    verbatim: Option<(String, isize)>,
}

impl<'a> Scanner<'a> {
    fn count(text: &'a str, language: &'a Language, has_templates: bool) -> Excess {
        let templates = TEMPLATES.into_iter().filter(|_| has_templates).collect();
        let mut scanner =
            Self { rest: text, language, templates, excess: Excess::new(), unclear: Excess::new(), verbatim: None };
        while let Some(at) = memchr::memchr2(b'<', b'{', scanner.rest.as_bytes()) {
            scanner.skip(at);
            scanner.markup();
        }
        scanner.excess.retain(|tag, count| {
            let name = tag.trim_matches(['<', '>']);
            let may_lack_end = language.optional_end_tags.contains(&name) && (*count > 0 || IMPLIED.contains(&name));
            let is_even = (-scanner.unclear.get(tag).unwrap_or(&0)..=0).contains(count);
            !is_even && !may_lack_end && !language.void_tags.contains(&name)
        });
        scanner.excess
    }

    fn is(&self, markup: Markup) -> bool {
        self.language.markup == Some(markup)
    }

    fn add(&mut self, opener: impl Into<String>, count: isize) {
        *self.excess.entry(opener.into()).or_default() += count;
    }

    fn skip(&mut self, length: usize) {
        self.rest = &self.rest[self.rest.ceil_char_boundary(length)..];
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        taken
    }

    /// With no `closer`, all the rest is inside.
    fn skip_pair(&mut self, opener: &str, closer: &str) {
        let end = self.rest[1..].find(closer).map(|at| 1 + at + closer.len());
        self.add(opener, end.is_none().into());
        self.skip(end.unwrap_or(self.rest.len()));
    }

    /// At a `<` or a `{` in text.
    fn markup(&mut self) {
        let rest = self.rest;
        let starts_name = |name: &str| {
            name.starts_with(|first: char| {
                first.is_ascii_alphabetic() || (self.is(Markup::Xml) && (first == '_' || !first.is_ascii()))
            })
        };
        let is_end_tag = rest.strip_prefix("</").is_some_and(starts_name);
        let is_start_tag = rest.strip_prefix('<').is_some_and(starts_name);
        match () {
            () if self.code() => {}
            () if is_start_tag => self.element(),
            () if is_end_tag => {
                self.skip(2);
                let name = self.name();
                self.add(format!("<{name}>"), -1);
                self.verbatim.take_if(|(tag, round)| self.excess.get(tag).is_some_and(|open| open <= round));
            }
            () if rest.starts_with("<!--") => self.skip_pair("<!--", "-->"),
            () if rest.starts_with("<![CDATA[") => self.skip_pair("<![CDATA[", "]]>"),
            () if rest.starts_with("<?") && self.is(Markup::Xml) => self.skip_pair("<?", "?>"),
            () if rest.starts_with("<!ENTITY") => {
                self.take_until(|each| "\"'>".contains(each));
                self.value();
            }
            () if rest.starts_with("{{") && self.is(Markup::Vue) && self.verbatim.is_none() => self.interpolation(),
            () => self.skip(1),
        }
    }

    /// Passes over a template's action or a Svelte expression, if one starts here.
    fn code(&mut self) -> bool {
        let rest = self.rest;
        if let Some(index) = self.templates.iter().position(|(opener, _)| rest.starts_with(opener)) {
            let end = rest[2..].find(self.templates[index].1);
            end.map_or_else(|| _ = self.templates.remove(index), |end| self.rest = &rest[end + 4..]);
            return end.is_some();
        }
        let Some(inside) = rest.strip_prefix('{').filter(|_| self.is(Markup::Svelte)) else { return false };
        let inside = inside.trim_start();
        let word = inside.get(1..).and_then(|after| after.split(|each: char| !each.is_ascii_alphabetic()).next());
        let word = word.filter(|word| ["if", "each", "await", "key", "snippet"].contains(word));
        let count = isize::from(inside.starts_with('#')) - isize::from(inside.starts_with('/'));
        let block = word.filter(|_| count != 0).inspect(|word| self.add(format!("{{#{word}}}"), count));
        let code = &inside[usize::from(block.is_some())..];
        let length = match unmatched_closer(code) {
            Ok(Some(at)) if code[at..].starts_with('}') => at + 1,
            Ok(Some(at)) | Err(at) => {
                self.excess.insert("{".to_owned(), -1);
                at
            }
            Ok(None) => {
                self.excess.insert("{".to_owned(), 1);
                code.len()
            }
        };
        self.rest = &code[length..];
        true
    }

    /// As in Vue, it ends at the first `}}`, even one in a string.
    fn interpolation(&mut self) {
        self.skip(2);
        let end = self.rest.find("}}");
        self.check_expression(end.map_or("{", |end| &self.rest[..end]));
        self.skip(end.unwrap_or(self.rest.len()));
    }

    fn check_expression(&mut self, code: &str) {
        let closed = format!("{code}\n)");
        match unmatched_closer(&closed) {
            Ok(Some(at)) if at + 1 == closed.len() => {}
            Ok(Some(_)) => _ = self.excess.insert("{".to_owned(), -1),
            _ => _ = self.excess.insert("{".to_owned(), 1),
        }
    }

    fn name(&mut self) -> String {
        let name = self.take_until(|each| each.is_whitespace() || "<>/{".contains(each));
        if self.is(Markup::Html) { name.to_ascii_lowercase() } else { name.to_owned() }
    }

    /// A start tag, and the content too if that is text.
    fn element(&mut self) {
        self.skip(1);
        let (name, start) = (self.name(), self.rest);
        let mut attribute = "";
        while !self.rest.is_empty() && !self.rest.starts_with('>') {
            match self.rest.as_bytes()[0] {
                b'{' | b'<' if self.code() => {}
                b'=' => {
                    self.rest = self.rest[1..].trim_start();
                    let value = self.value();
                    if self.is(Markup::Vue) && (attribute.starts_with([':', '@', '#']) || attribute.starts_with("v-")) {
                        self.check_expression(value);
                    }
                }
                b'/' if self.is(Markup::Svelte) && self.rest.starts_with("//") => {
                    self.take_until(|each| each == '\n');
                }
                b'}' | b')' if self.is(Markup::Svelte) => {
                    self.excess.insert("{".to_owned(), -1);
                    self.skip(1);
                }
                _ => {
                    attribute = self.take_until(|each| each.is_whitespace() || "<>{}=/".contains(each));
                    self.skip(attribute.is_empty().into());
                }
            }
        }
        let attributes = &start[..start.len() - self.rest.len()];
        let tag = format!("<{name}>");
        if let Some(before) = attributes.strip_suffix('/') {
            // To HTML the `/` of `<a b=c/>` is part of the value, but not always to its author.
            let last_word = before.rsplit(|each: char| each.is_whitespace() || "\"'}".contains(each)).next();
            if !self.is(Markup::Xml) && last_word.is_some_and(|last| last.contains('=')) {
                *self.unclear.entry(tag).or_default() += 1;
            }
            return;
        }
        if self.verbatim.is_none() && attributes.split_whitespace().any(|each| each == "v-pre") {
            self.verbatim = Some((tag.clone(), self.excess.get(&tag).copied().unwrap_or(0)));
        }
        // A Vue file's blocks are text, but for a template in HTML.
        let is_block = self.is(Markup::Vue) && self.excess.get("<template>").is_none_or(|open| *open == 0);
        let is_foreign = name != "template" || (attributes.contains("lang=") && !attributes.contains("html"));
        if (is_block && is_foreign) || (!self.is(Markup::Xml) && RAW.contains(&name.as_str())) {
            let is_own =
                |&at: &usize| self.rest[at + 2..].get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(&name));
            let end = self.rest.match_indices("</").map(|(at, _)| at).find(is_own);
            self.skip(end.unwrap_or(self.rest.len()));
        }
        self.add(tag, 1);
    }

    /// Passes over a value in quotes, and gives what is in them.
    fn value(&mut self) -> &'a str {
        let Some(quote) = self.rest.chars().next().filter(|first| ['"', '\''].contains(first)) else { return "" };
        self.skip(1);
        let start = self.rest;
        loop {
            self.take_until(|each| each == quote || each == '{' || each == '<');
            if self.rest.is_empty() || self.rest.starts_with(quote) {
                let value = &start[..start.len() - self.rest.len()];
                self.skip(1);
                return value;
            }
            if !self.code() {
                self.skip(1);
            }
        }
    }
}

/// The first bracket of JavaScript that closes nothing in it. `Err` is one that closes another kind.
fn unmatched_closer(code: &str) -> Result<Option<usize>, usize> {
    let (bytes, mut open, mut at, mut last) = (code.as_bytes(), Vec::new(), 0, b'(');
    let past = |at: usize, end: &str| code[at..].find(end).map_or(code.len(), |length| at + length + end.len());
    let quoted = |at: usize, quote| quoted_length(&bytes[at..], quote).unwrap_or_else(|line| line);
    while let Some(&byte) = bytes.get(at) {
        let is_in_template = open.last() == Some(&b'`');
        at += 1;
        match (byte, bytes.get(at)) {
            (b'\\', _) => at += 1,
            (b'`', _) if is_in_template => _ = open.pop(),
            (b'$', Some(b'{')) if is_in_template => {
                open.push(b'}');
                at += 1;
            }
            _ if is_in_template => {}
            (b'/', Some(b'/')) => at = past(at, "\n"),
            (b'/', Some(b'*')) => at = past(at, "*/"),
            // No division follows these, so a regular expression does.
            (b'/', _) if b"(,=:[!&|?>{;".contains(&last) => at += quoted(at, byte),
            (b'"' | b'\'', _) => at += quoted(at, byte),
            (b'`', _) => open.push(byte),
            (b'(', _) => open.push(b')'),
            (b'[', _) => open.push(b']'),
            (b'{', _) => open.push(b'}'),
            (b')' | b']' | b'}', _) => match open.pop() {
                None => return Ok(Some(at - 1)),
                Some(closer) if closer != byte => return Err(at - 1),
                Some(_) => {}
            },
            _ => {}
        }
        last = if byte.is_ascii_whitespace() { last } else { byte };
    }
    Ok(None)
}
