//! Line endings: taken off a saved text, and put back on the lines that an edit brings.

use crate::edit::{Edit, Replacement};
use crate::text::Text;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Endings {
    /// The numbers of the lines that end in CRLF, in order.
    crlf_lines: Vec<usize>,
    lacks_final_newline: bool,
}

impl Endings {
    pub fn split(saved: &str) -> (Text, Self) {
        let lacks_final_newline = !saved.is_empty() && !saved.ends_with('\n');
        if memchr::memchr(b'\r', saved.as_bytes()).is_none() {
            return (Text::new(saved), Self { crlf_lines: Vec::new(), lacks_final_newline });
        }
        let numbered = saved.split_inclusive('\n').zip(1..);
        let crlf_lines = numbered.filter(|(line, _)| line.ends_with("\r\n")).map(|(_, number)| number).collect();
        (Text::new(saved.replace("\r\n", "\n")), Self { crlf_lines, lacks_final_newline })
    }

    /// Whether [`Self::split`] would take nothing off.
    pub(crate) fn are_clean(saved: &str) -> bool {
        saved.ends_with('\n') && memchr::memchr(b'\r', saved.as_bytes()).is_none()
    }

    /// Where an offset of the clean `text` is in the saved text. A missing final newline counts as one byte.
    pub fn saved_offset(&self, text: &Text, offset: usize) -> usize {
        let line = text.line_of(offset);
        offset + self.crlf_lines.partition_point(|&number| number < line)
    }

    /// Turns an edit of the clean `text` into the same edit of `saved`, the text it was split from.
    pub fn restore(&self, text: &Text, saved: &str, edit: &Edit) -> Edit {
        let mut replacements: Vec<Replacement> = Vec::with_capacity(edit.replacements().len());
        for each in edit.replacements() {
            let line = text.line_of(each.range.start);
            let follows_a_line = each.range.is_empty() && text.is_line_start(each.range.start);
            let ending = self.ending_near(text, if follows_a_line { line - 1 } else { line });
            let range = self.saved_offset(text, each.range.start)..self.saved_offset(text, each.range.end);
            replacements.push(Replacement::new(range, each.text.replace('\n', ending)));
        }
        if replacements.last().is_some_and(|last| last.range.end > saved.len()) {
            self.keep_final_newline_off(text, saved, &mut replacements);
        }
        Edit::from_sorted(replacements)
    }

    /// The ending of the nearest line that has one.
    pub(crate) fn ending_near(&self, text: &Text, line: usize) -> &'static str {
        let ended_lines = text.line_count() - usize::from(self.lacks_final_newline);
        if self.crlf_lines.binary_search(&line.min(ended_lines).max(1)).is_ok() { "\r\n" } else { "\n" }
    }

    /// Rewrites the replacements at the end of a file whose final newline exists only in the clean text.
    fn keep_final_newline_off(&self, text: &Text, saved: &str, replacements: &mut Vec<Replacement>) {
        let mut start = saved.len();
        let mut first = replacements.len();
        while first > 0 && replacements[first - 1].range.end + "\r\n".len() > start {
            first -= 1;
            start = start.min(replacements[first].range.start);
        }
        start = without_ending(&saved[..start]).len();
        let mut tail = String::new();
        let mut done = start;
        for each in replacements.drain(first..) {
            tail.push_str(&saved[done.min(saved.len())..each.range.start.min(saved.len())]);
            if done <= saved.len() && each.range.start > saved.len() {
                tail.push_str(self.ending_near(text, text.line_count()));
            }
            tail.push_str(&each.text);
            done = each.range.end;
        }
        replacements.push(Replacement::new(start..saved.len(), without_ending(&tail)).trimmed(saved));
    }
}

fn without_ending(text: &str) -> &str {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix('\n')).unwrap_or(text)
}
