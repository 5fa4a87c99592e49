//! The text of a plain client's document, as far as its notifications tell.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use ropey::Rope;
use stet_core::encoding::Encoding;
use stet_core::limits;
use tower_lsp_server::ls_types::{Position, TextDocumentContentChangeEvent};

pub const BOM: &str = "\u{feff}";

/// How many edits a client may be behind with its `didChange`s.
const LONGEST_LAG: usize = 256;

pub struct Synced {
    rope: Rope,
    pub version: i32,
    /// The text that was last known to be on disk.
    saved: Option<u64>,
    /// Nothing has changed it since.
    pub is_clean: bool,
    /// The text after the edits that the client has accepted but not yet reported.
    ahead: Option<String>,
    /// The texts after each of those edits, in order.
    unreported: Vec<u64>,
}

/// What a `didChange` says about edits that the client accepted earlier.
#[derive(Debug, PartialEq, Eq)]
pub enum Report {
    AsExpected,
    Unexpected,
}

impl Synced {
    pub fn new(text: &str, version: i32) -> Self {
        Self { rope: Rope::from_str(text), version, saved: None, is_clean: false, ahead: None, unreported: Vec::new() }
    }

    pub fn text(&self) -> String {
        self.ahead.clone().unwrap_or_else(|| String::from(&self.rope))
    }

    pub fn change(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) -> Report {
        for change in changes {
            match change.range {
                Some(range) => {
                    let (start, end) = (self.char_at(range.start), self.char_at(range.end));
                    self.rope.remove(start.min(end)..start.max(end));
                    self.rope.insert(start.min(end), &change.text);
                }
                None => self.rope = Rope::from_str(&change.text),
            }
        }
        (self.version, self.is_clean) = (version, false);
        if self.unreported.is_empty() {
            return Report::AsExpected;
        }
        let now = fingerprint(&String::from(&self.rope));
        let reached = self.unreported.iter().position(|&expected| expected == now);
        self.unreported.drain(..reached.map_or(self.unreported.len(), |index| index + 1));
        self.ahead.take_if(|_| self.unreported.is_empty());
        if reached.is_some() { Report::AsExpected } else { Report::Unexpected }
    }

    /// Takes the client's word that the document now holds `text`.
    pub fn assume(&mut self, text: String) {
        if self.unreported.len() == LONGEST_LAG {
            self.unreported.remove(0);
        }
        self.unreported.push(fingerprint(&text));
        (self.ahead, self.is_clean) = (Some(text), false);
    }

    pub fn mark_saved(&mut self) {
        (self.saved, self.is_clean) = (Some(fingerprint(&self.text())), true);
    }

    /// Opening, reloading and saving without a word all show only as a text that equals the file.
    pub fn compare_with(&mut self, file: &Path) {
        let length = self.ahead.as_ref().map_or(self.rope.len_bytes(), String::len) as u64;
        let could_match = file.metadata().is_ok_and(|file| file.len().abs_diff(length) <= BOM.len() as u64);
        if could_match && file_holds(file, &self.text()) {
            self.mark_saved();
        }
    }

    pub fn is_saved(&self, text: &str) -> bool {
        self.saved == Some(fingerprint(text))
    }

    /// Positions past the end of a line or of the text mean that end.
    fn char_at(&self, position: Position) -> usize {
        let number = position.line as usize;
        let Some(line) = self.rope.get_line(number) else { return self.rope.len_chars() };
        let ending = line.chars_at(line.len_chars()).reversed().take_while(|each| matches!(each, '\r' | '\n')).count();
        let units = (position.character as usize).min(line.len_utf16_cu() - ending);
        self.rope.line_to_char(number) + line.utf16_cu_to_char(units)
    }
}

/// The text of a regular file that stet could edit, without its BOM.
pub fn file_text(file: &Path) -> Option<String> {
    file.metadata().ok().filter(|file| file.is_file() && file.len() <= limits::FILE_BYTES as u64)?;
    Some(Encoding::decode(&std::fs::read(file).ok()?, None).ok()?.0.into_owned())
}

pub fn file_holds(file: &Path, text: &str) -> bool {
    file_text(file).is_some_and(|saved| saved == text.strip_prefix(BOM).unwrap_or(text))
}

fn fingerprint(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use tower_lsp_server::ls_types::Range;

    use super::*;

    fn event(range: Option<[u32; 4]>, text: &str) -> Vec<TextDocumentContentChangeEvent> {
        let range = range.map(|[a, b, c, d]| Range::new(Position::new(a, b), Position::new(c, d)));
        vec![TextDocumentContentChangeEvent { range, range_length: None, text: text.into() }]
    }

    fn check(before: &str, range: [u32; 4], expected: &str) {
        let mut synced = Synced::new(before, 0);
        synced.change(1, event(Some(range), "_"));
        assert_eq!(synced.text(), expected);
    }

    #[test]
    fn ranged_changes_follow_the_specification() {
        check("😀ab\n", [0, 2, 0, 3], "😀_b\n");
        check("a\r\nb", [0, 9, 0, 9], "a_\r\nb");
        check("a\rb\n", [1, 0, 1, 1], "a\r_\n");
        check("a\u{c}b\u{2028}c\nd", [1, 0, 7, 0], "a\u{c}b\u{2028}c\n_");
        check("abc", [0, 2, 0, 1], "a_c");
    }

    #[test]
    fn a_lagging_client_does_not_lose_later_edits() {
        let mut synced = Synced::new("0", 0);
        synced.assume("1".into());
        synced.assume("2".into());
        assert_eq!(synced.change(1, event(Some([0, 0, 0, 1]), "1")), Report::AsExpected);
        assert_eq!(synced.text(), "2");
        assert_eq!(synced.change(2, event(None, "typed")), Report::Unexpected);
        assert_eq!(synced.text(), "typed");
    }
}
