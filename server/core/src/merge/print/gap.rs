//! The layout between two tokens, in parts that the two sides can change apart.

use crate::merge::version::{Kind, Token, Version};
use crate::text::indentation;

/// `a` + `),` + `\n\n` + `    ` + `(` + `b`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    /// What ends the code before it: a comma, an optional semicolon or bracket.
    pub tail: String,
    /// White space within a line, or a line break and blank lines.
    pub space: String,
    pub margin: String,
    /// What starts the code after it.
    pub lead: String,
    /// Whether its comma parts two items, and is not only a trailing one.
    pub separates: bool,
}

impl Gap {
    /// A text's first gap counts as if a line had just ended.
    pub fn new(text: &str, is_first: bool) -> Self {
        let text = if is_first { &format!("\n{text}") } else { text };
        let (tail, start) = match text.rfind('\n') {
            Some(last) => {
                let layout = text[..last].trim_ascii_end().len();
                (layout + text[layout..].find('\n').unwrap_or(0), last + 1)
            }
            None => {
                let tail = text.rfind([',', ';', ')', '}']).map_or(0, |at| at + 1);
                (tail, tail + indentation(&text[tail..]).len())
            }
        };
        let lead = start + indentation(&text[start..]).len();
        let [tail, space, margin, lead] =
            [0..tail, tail..start, start..lead, lead..text.len()].map(|part| text[part].to_owned());
        Self { tail, space, margin, lead, separates: false }
    }

    /// The gap before a token.
    pub fn at(version: &Version, token: usize) -> Self {
        Self::new(&version.text[version.gap(token)], token == 0)
    }

    pub fn breaks(&self) -> bool {
        self.space.starts_with('\n')
    }

    pub fn has_comma(&self) -> bool {
        self.tail.contains(',') || self.lead.contains(',')
    }

    pub fn with_comma(mut self, comma: bool) -> Self {
        if !comma {
            [&mut self.tail, &mut self.lead].into_iter().for_each(|part| part.retain(|each| each != ','));
        } else if !self.has_comma() {
            self.tail.insert(self.tail.trim_ascii_end().len(), ',');
            self.space.extend(self.space.is_empty().then_some(' '));
        }
        self
    }

    /// The same with the tail of `other`, but its own comma. One that gave way to a brace comes back.
    pub fn with_tail(self, other: &Self) -> Self {
        let comma = self.has_comma() || self.tail.contains('}') && other.has_comma();
        Self { tail: other.tail.clone(), ..self }.with_comma(comma)
    }

    pub fn with_lead(self, other: &Self) -> Self {
        Self { lead: other.lead.clone(), ..self }
    }

    /// Each part is ours if only we changed it. `fitted` is `ours` with the live text's margins.
    pub fn merged(base: &Self, ours: &Self, fitted: &Self, live: &Self) -> Self {
        let part = |of: fn(&Self) -> &String| {
            of(if of(base) == of(live) && of(base) != of(ours) { fitted } else { live }).clone()
        };
        let has_own_margin = ours.breaks() && (!live.breaks() || !base.breaks() || base.margin != ours.margin);
        let (tail, space, lead) = (part(|gap| &gap.tail), part(|gap| &gap.space), part(|gap| &gap.lead));
        let margin = if has_own_margin { &fitted.margin } else { &live.margin }.clone();
        let comma = if base.has_comma() == ours.has_comma() { live.has_comma() } else { ours.has_comma() };
        let space = if comma && space.is_empty() && fitted.separates && !fitted.space.is_empty() {
            " ".to_owned()
        } else {
            space
        };
        Self { tail, space, margin, lead, separates: fitted.separates }.with_comma(comma)
    }

    /// Its text between two tokens, with a comma if it parts two items of a list there.
    pub fn between(self, before: Option<&Token>, after: Option<&Token>) -> String {
        let starts_list =
            |token: &Token| token.kind == Kind::Open || token.kind == Kind::Keyword && token.opener().is_none();
        let follows_item = before.is_some_and(|token| !token.is_comment && !starts_list(token));
        let is_last = after.is_none_or(|token| token.kind == Kind::Close);
        let gap = match () {
            () if self.separates && follows_item && !is_last => self.with_comma(true),
            // Each side took one of two items away.
            () if is_last && before.is_some_and(|token| token.kind == Kind::Open) => self.with_comma(false),
            () => self,
        };
        let text = [&*gap.tail, &gap.space, if gap.breaks() { &gap.margin } else { "" }, &gap.lead].concat();
        if before.is_some() { text } else { text.split_once('\n').map_or("", |(_, rest)| rest).to_owned() }
    }
}
