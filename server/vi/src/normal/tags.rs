//! The objects `it` and `at`.

use std::collections::HashMap;
use std::ops::Range;

use super::{Reach, Span};
use crate::engine::Engine;
use crate::text::{Pos, Walker, chars};

/// The opening and closing tags of each element that holds `offset`, innermost first.
fn elements(text: &str, offset: usize) -> Vec<(Range<usize>, Range<usize>)> {
    let mut unclosed: HashMap<String, Vec<Range<usize>>> = HashMap::new();
    let pairs = text.match_indices('<').filter_map(move |(start, _)| {
        let rest = &text[start + 1..];
        let inside = &rest[..rest.find(['<', '>']).filter(|&end| rest[end..].starts_with('>'))?];
        let tag = start..start + inside.len() + 2;
        let name = inside.strip_prefix('/').unwrap_or(inside).split(char::is_whitespace).next()?.to_lowercase();
        if inside.starts_with('/') {
            return Some((unclosed.get_mut(&name)?.pop()?, tag));
        }
        if !name.is_empty() && !inside.ends_with('/') {
            unclosed.entry(name).or_default().push(tag);
        }
        None
    });
    let mut holding: Vec<_> = pairs.filter(|(open, close)| (open.start..close.end).contains(&offset)).collect();
    holding.sort_by_key(|(open, _)| std::cmp::Reverse(open.start));
    holding
}

impl Engine<'_> {
    pub fn tag_object(&self, around: bool, count: usize) -> Option<Span> {
        let col = self.cursor.col.max(chars::indent_end(self.line()));
        let from_cursor_line = self.buffer.with_rest(self.cursor.line, str::len);
        let (start, end) = self.buffer.with_rest(1, |text| {
            let (open, close) = elements(text, text.len() - from_cursor_line + col).into_iter().nth(count - 1)?;
            let range = if around { open.start..close.end } else { open.end..close.start };
            Some((Pos::TOP.after(&text[..range.start]), Pos::TOP.after(&text[..range.end])))
        })?;
        if start == end || (end.col == 0 && self.visual.is_none()) {
            return Some(Span { start, end, reach: Reach::Exclusive });
        }
        let mut last = Walker::new(&self.buffer, end);
        last.back();
        Some(Span { start, end: last.pos, reach: Reach::Inclusive })
    }
}
