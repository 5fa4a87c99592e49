//! Searches: `/`, `?`, `n` and `*`, and the last search that they leave.

use std::rc::Rc;

use stet_core::Lines;

use crate::command::Command;
use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::limits;
use crate::normal::Reach;
use crate::pattern::{self, Dialect, Pattern, Written};
use crate::state::{Offset, Search};
use crate::text::chars::{self, Class};
use crate::text::{Pos, Walker};

impl Engine<'_> {
    pub fn search_motion(&mut self, command: &Command) -> Outcome<Reach> {
        let name = command.name.as_str();
        match name {
            "/" | "?" => return self.typed_search(command, &command.argument, name == "?"),
            "n" | "N" => {}
            _ => self.search_for_word(name)?,
        }
        self.search_again(command.times(), name == "N", false)
    }

    fn typed_search(&mut self, command: &Command, line: &str, backward: bool) -> Outcome<Reach> {
        let (text, rest) = pattern::split(line, if backward { '?' } else { '/' });
        let (own, chained) =
            rest.map_or(("", None), |rest| rest.split_once(';').map_or((rest, None), |(a, b)| (a, Some(b))));
        let chained = chained.map(|next| next.split_at_checked(1).filter(|next| "/?".contains(next.0)));
        let (Some(offset), None | Some(Some(_))) = (Offset::parse(own), chained) else {
            let hint = "write `\\/` for a slash; for a command use `:g/PATTERN/COMMAND`";
            return Err(Fault::refused(format!("`{}` is not a search offset", rest.unwrap_or(own))).hint(hint));
        };
        let pattern = self.searched(&text, self.buffer.all())?;
        self.need_cursor_to_find(&pattern)?;
        if let Some(search) = &mut self.state.search {
            (search.backward, search.offset) = (backward, if line.is_empty() { search.offset } else { offset });
        }
        let from_the_top = !backward && command.operator.is_empty() && self.is_first_search_from_top();
        let reach = self.search_again(command.times(), false, from_the_top || self.state.cursor_gone)?;
        match chained.flatten() {
            Some((key, _)) if line.matches(';').count() > limits::DEPTH => {
                Err(limits::passed(format!("chained `{key}`")))
            }
            Some((key, next)) => self.typed_search(&Command::default(), next, key == "?"),
            None => Ok(reach),
        }
    }

    pub fn is_first_search_from_top(&self) -> bool {
        !self.has_searched && self.cursor == Pos::TOP && self.visual.is_none()
    }

    /// The pattern that `text` stands for, which becomes the last search. Empty text is the last search.
    pub fn searched(&mut self, text: &str, lines: Lines) -> Outcome<Rc<Pattern>> {
        if text.is_empty() {
            return self.compiled(&self.last_search()?.pattern, self.settings.ignore_case);
        }
        let pattern = self.reading(text, self.settings.ignore_case, None, lines)?;
        self.remember_search(&pattern.written);
        Ok(pattern)
    }

    pub fn remember_search(&mut self, pattern: &Written) {
        self.state.search.get_or_insert_default().pattern.clone_from(pattern);
    }

    /// For a search in a range; `rest` follows its pattern.
    pub fn remember_direction(&mut self, backward: bool, rest: &str) {
        let sign = usize::from(rest.starts_with(['+', '-']));
        let offset = &rest[..sign + rest[sign..].bytes().take_while(u8::is_ascii_digit).count()];
        let search = self.state.search.get_or_insert_default();
        (search.backward, search.offset) = (backward, Offset::parse(offset).unwrap_or_default());
    }

    pub fn last_search(&self) -> Outcome<Search> {
        self.state.search.clone().ok_or_else(|| Fault::refused("there is no earlier search to repeat"))
    }

    fn search_for_word(&mut self, name: &str) -> Outcome {
        let line = self.line();
        let ahead = |wanted: fn(Class) -> bool| {
            let mut starts = chars::cells(line).map(|cell| cell.bytes.start);
            starts.find(|&col| col >= self.cursor.col && wanted(Class::at(line, col)))
        };
        let col = ahead(Class::is_word).or_else(|| ahead(|class| class != Class::Blank));
        let col = col.ok_or_else(|| Fault::stuck("there is no word at the cursor"))?;
        let (mut walker, class) = (Walker::new(&self.buffer, Pos::new(self.cursor.line, col)), Class::at(line, col));
        walker.back_to_run_start();
        let rest = &line[walker.pos.col..];
        let ends =
            |col| if class.is_word() { Class::at(rest, col) != class } else { Class::at(rest, col) == Class::Blank };
        let end = chars::cells(rest).map(|cell| cell.bytes.start).find(|&col| ends(col)).unwrap_or(rest.len());
        let escape = |each| (r"\/.*$^~[".contains(each)).then_some('\\').into_iter().chain([each]);
        let word: String = rest[..end].chars().flat_map(escape).collect();
        let text = if class.is_word() && !name.starts_with('g') { format!("\\<{word}\\>") } else { word };
        self.cursor = walker.pos;
        let pattern = Written { text, dialect: Dialect::Vim };
        self.state.search = Some(Search { pattern, backward: name.ends_with('#'), offset: Offset::default() });
        Ok(())
    }

    fn characters_away(&self, pos: Pos, count: isize) -> Pos {
        let mut walker = Walker::new(&self.buffer, pos);
        for _ in 0..count.unsigned_abs().min(limits::COUNT) {
            _ = if count > 0 { walker.next_character() } else { walker.previous_character() };
        }
        walker.pos
    }

    fn search_again(&mut self, count: usize, reversed: bool, from_the_top: bool) -> Outcome<Reach> {
        let Search { pattern, backward, offset } = self.last_search()?;
        let pattern = self.compiled(&pattern, self.settings.ignore_case)?;
        let shift = if let Offset::Start(shift) | Offset::End(shift) = offset { shift } else { 0 };
        let mut from = (!from_the_top).then(|| self.characters_away(self.cursor, shift.saturating_neg()));
        for _ in 0..count {
            let at_end = matches!(offset, Offset::End(_));
            let found = self.next_found(&pattern, from, backward != reversed, at_end)?;
            from = Some(if at_end { self.last_character(&found) } else { self.buffer.clamp(found.start) });
        }
        let at = from.unwrap_or(self.cursor);
        let (to, reach) = match offset {
            Offset::Lines(lines) => (Pos::new(at.line.saturating_add_signed(lines), 0), Reach::Lines),
            Offset::Start(shift) => (self.characters_away(at, shift), Reach::Exclusive),
            Offset::End(shift) => (self.characters_away(at, shift), Reach::Inclusive),
        };
        self.mark_jump();
        self.place_cursor(to);
        self.settle_cursor();
        Ok(reach)
    }
}
