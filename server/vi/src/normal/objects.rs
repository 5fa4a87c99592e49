//! Text objects: words, quotes and paragraphs here, and the way to the others.

use super::{Reach, Span};
use crate::command::{Command, unknown};
use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::text::{Pos, Shape, Step, Walker, chars};

impl Engine<'_> {
    pub fn object(&mut self, command: &Command) -> Outcome<Span> {
        let (around, count) = (command.name.starts_with('a'), command.times());
        let span = match &command.name[1..] {
            kind @ ("w" | "W") => self.word_object(kind == "W", around, count),
            "p" => self.paragraph_object(around, count),
            "(" | ")" | "b" => self.bracket_object(b'(', around, count),
            "{" | "}" | "B" => self.bracket_object(b'{', around, count),
            "[" | "]" => self.bracket_object(b'[', around, count),
            "<" | ">" => self.bracket_object(b'<', around, count),
            quote @ ("\"" | "'" | "`") => self.quote_object(quote.as_bytes()[0], around, count),
            "t" => self.tag_object(around, count),
            kind @ ("f" | "c") => self.symbol_object(kind == "c", around, count),
            _ => return Err(unknown(&command.name)),
        };
        span.ok_or_else(|| Fault::stuck(format!("there is no `{}` at the cursor", command.name)))
    }

    /// The other end of a selection of more than one character.
    fn anchor_apart(&self) -> Option<Pos> {
        self.visual.map(|visual| visual.anchor).filter(|&anchor| anchor != self.cursor)
    }

    fn word_object(&self, big: bool, around: bool, mut count: usize) -> Option<Span> {
        let mut walker = Walker::new(&self.buffer, self.cursor).big(big);
        let (mut wants_blanks, mut inclusive) = (false, true);
        let mut start = walker;
        if let Some(anchor) = self.anchor_apart() {
            start.pos = anchor;
        } else {
            walker.back_to_run_start();
            start = walker;
            if walker.on_blank() == around {
                walker.word_end(true, true).then_some(())?;
            } else {
                walker.next_word(true);
                if !walker.left() {
                    walker.previous_character();
                }
                wants_blanks = around;
            }
            count -= 1;
        }
        for left in (0..count).rev() {
            inclusive = true;
            let backward = self.visual.is_some() && walker.pos < start.pos;
            let step = if backward { walker.previous_character() } else { walker.next_character() };
            let went = match (backward, walker.on_blank() == around) {
                _ if step == Step::Blocked => false,
                (true, true) => walker.word_start(true),
                (true, false) => walker.previous_word_end(true) && walker.next_character() != Step::Blocked,
                (false, true) => walker.word_end(true, true),
                (false, false) => {
                    let went = walker.next_word(true) || left == 0;
                    inclusive = walker.left();
                    went
                }
            };
            went.then_some(())?;
        }
        // With no blanks after it, `aw` takes those before it, unless they are the indentation.
        let mut before = start;
        if wants_blanks && (!walker.on_blank() || !inclusive) && before.left() {
            before.back_to_run_start();
            if before.on_blank() && before.pos.col > 0 {
                start = before;
            }
        }
        Some(Span { start: start.pos, end: walker.pos, reach: Reach::inclusive_if(inclusive) })
    }

    fn quote_object(&self, quote: u8, around: bool, count: usize) -> Option<Span> {
        let (text, col) = (self.line(), self.cursor.col);
        let line = text.as_bytes();
        let opening = |from: usize| (from..line.len()).find(|&at| line[at] == quote);
        let closing =
            |open: usize| (open + 1..line.len()).find(|&at| line[at] == quote && !chars::is_escaped(text, at));
        let pair = |open: usize| Some((open, closing(open)?));
        let (mut open, mut close) = if line.get(col) == Some(&quote) {
            let mut pairs = std::iter::successors(pair(opening(0)?), |&(_, close)| pair(opening(close + 1)?));
            pairs.find(|&(open, close)| (open..=close).contains(&col))?
        } else {
            let before = (0..col).rev().find(|&at| line[at] == quote && !chars::is_escaped(text, at));
            pair(before.or_else(|| opening(0))?)?
        };
        let inside_is_selected = self.anchor_apart().is_some_and(|anchor| (anchor.col, col + 1) == (open + 1, close));
        if around {
            match chars::indent_end(&text[close + 1..]) {
                0 => open = text[..open].trim_end_matches(chars::BLANKS).len(),
                blanks => close += blanks,
            }
        }
        let at = |col| Pos::new(self.cursor.line, col);
        Some(if around || count > 1 || inside_is_selected {
            Span { start: at(open), end: at(close), reach: Reach::Inclusive }
        } else if self.visual.is_some() {
            Span { start: at(open + 1), end: at(chars::previous(text, close)), reach: Reach::Inclusive }
        } else {
            Span { start: at(open + 1), end: at(close), reach: Reach::Exclusive }
        })
    }

    /// The last line, going down or up, of the run of blank or of filled lines that `line` is in.
    fn run_end(&self, mut line: usize, down: bool) -> usize {
        let blank = |line| chars::is_blank(self.buffer.line(line));
        let (kind, edge) = (blank(line), if down { self.buffer.last() } else { 1 });
        let step = |line| if down { line + 1 } else { line - 1 };
        while line != edge && blank(step(line)) == kind {
            line = step(line);
        }
        line
    }

    fn paragraph_object(&self, around: bool, count: usize) -> Option<Span> {
        let blank = |line| chars::is_blank(self.buffer.line(line));
        let next_run = |line: usize, down: bool| {
            let next = if down { line + 1 } else { line - 1 };
            (1..=self.buffer.last()).contains(&next).then(|| self.run_end(next, down))
        };
        let extend = |line: usize, down: bool| {
            let end = next_run(line, down)?;
            Some(next_run(end, down).filter(|_| around).unwrap_or(end))
        };
        let span = |start, last| Span { start, end: Pos::new(last, 0), reach: Reach::Lines };
        let line = self.cursor.line;
        if let Some(anchor) = self.anchor_apart().filter(|anchor| anchor.line != line) {
            return Some(span(anchor, (0..count).try_fold(line, |end, _| extend(end, line > anchor.line))?));
        }
        let mut first = self.run_end(line, false);
        let last = (0..count).try_fold(first - 1, |end, _| {
            // Blank lines at the end of the file are no paragraph.
            extend(end, true).filter(|&last| !(around && blank(line) && blank(last)))
        })?;
        if around && !blank(line) && !blank(last) {
            first = next_run(first, false).unwrap_or(first);
        }
        match self.visual {
            Some(visual) if visual.shape == Shape::Lines && first == line && last == line => {
                Some(span(visual.anchor, (0..count).try_fold(line, |end, _| extend(end, true))?))
            }
            Some(visual) if visual.anchor.line == first => Some(span(visual.anchor, last)),
            _ => Some(span(Pos::new(first, 0), last)),
        }
    }
}
