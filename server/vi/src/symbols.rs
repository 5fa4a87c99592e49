//! Beyond Vim: the objects `if`, `af`, `ic` and `ac`, and `:sym`.

use std::ops::Range;

use stet_core::place::{Part, Place};
use stet_core::syntax::SymbolKind;
use stet_core::{Source, Symbol, Text};

use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::normal::{Reach, Span};
use crate::text::{Pos, chars};

fn position(text: &Text, offset: usize) -> Pos {
    let line = text.line_of(offset);
    Pos::new(line, offset - text.line_start(line))
}

/// Whole lines, unless other code shares the first or the last.
fn span(text: &Text, range: Range<usize>) -> Span {
    let (start, end) = (position(text, range.start), position(text, range.end));
    if range.is_empty() {
        return Span { start, end, reach: Reach::Exclusive };
    }
    let alone =
        chars::is_blank(&text.line(start.line)[..start.col]) && chars::is_blank(&text.line(end.line)[end.col..]);
    let end = Pos::new(end.line, chars::previous(text.line(end.line), end.col));
    Span { start, end, reach: if alone { Reach::Lines } else { Reach::Inclusive } }
}

impl Engine<'_> {
    /// The buffer as it is now, parsed again only after a change.
    fn current_source(&mut self) -> &Source {
        let version = self.history.version;
        if version == 0 {
            return self.source;
        }
        self.parsed.take_if(|parsed| parsed.0 != version);
        &self.parsed.get_or_insert_with(|| (version, self.source.edited(&self.buffer.edit()))).1
    }

    pub fn symbol_object(&mut self, class: bool, around: bool, count: usize) -> Option<Span> {
        let cursor = self.cursor.max(self.buffer.first_non_blank(self.cursor.line));
        let source = self.current_source();
        let offset = source.text().line_start(cursor.line) + cursor.col;
        let fits = |symbol: &&Symbol| match symbol.kind {
            SymbolKind::Function | SymbolKind::Method => !class,
            SymbolKind::Class | SymbolKind::Struct | SymbolKind::Enum | SymbolKind::Interface => class,
            _ => class && symbol.extends,
        };
        let mut holding = source.symbols().iter().rev().filter(|symbol| symbol.span.contains(&offset)).filter(fits);
        let symbol = holding.nth(count - 1)?;
        Some(span(source.text(), if around { symbol.span.clone() } else { symbol.body.clone()? }))
    }

    /// Goes to a symbol's name, or to the start of its `:head` or `:body`.
    pub fn go_to_symbol(&mut self, name: &str) -> Outcome {
        let place = name.parse().ok().filter(|place| matches!(place, Place::Symbol { .. }));
        let place: Place =
            place.ok_or_else(|| Fault::refused("`:sym` takes a symbol's name, such as `Parser.parse`"))?;
        let source = self.current_source();
        let target = place.resolve(source).map_err(|problem| Fault {
            near: problem.show.iter().map(|lines| lines.first).collect(),
            ..Fault::refused(problem.message)
        })?;
        let offset = match target.symbol {
            Some((symbol, Part::Whole)) => symbol.name.start,
            _ => target.range.start,
        };
        let to = position(source.text(), offset);
        self.mark_jump();
        self.place_cursor(to.max(self.buffer.first_non_blank(to.line)));
        Ok(())
    }
}
