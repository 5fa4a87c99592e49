//! Indenting carried lines to fit the place where they land.

use super::align::Reading;
use super::shape;
use super::tokens::{Kind, Tokens};
use crate::indent::TAB_COLUMNS;
use crate::text::{Text, indentation};

/// How many lines on each side are asked for the size of one indentation step.
const SAMPLE: usize = 60;

/// Maps the snapshot's indentation to the live text's, from one line that both have.
#[derive(Debug, Clone, Default)]
pub struct Fit<'a> {
    from: &'a str,
    to: &'a str,
    /// One step of indentation on each side, in columns, if the lines nearby show it.
    steps: Option<[usize; 2]>,
    tabs: bool,
}

impl<'a> Fit<'a> {
    /// `old` and `new` are one line's places, counted from 0.
    pub fn new(base: &'a Text, old: usize, live: &'a Text, new: usize) -> Self {
        let (from, to) = (indentation(base.line(old + 1)), indentation(live.line(new + 1)));
        if from == to && !from.is_empty() {
            return Self::default();
        }
        let ((old_step, old_tabs), (new_step, tabs)) = (step(base, old), step(live, new));
        if from == to && (old_step, old_tabs) == (new_step, tabs) {
            return Self::default();
        }
        Self { from, to, steps: old_step.zip(new_step).map(<[usize; 2]>::from), tabs: tabs || to.starts_with('\t') }
    }

    /// Whether the two texts indent in steps of different sizes.
    pub fn restyles(&self) -> bool {
        self.steps.is_some_and(|[old, new]| old != new) || self.tabs && self.from.starts_with(' ')
    }

    fn indent(&self, old: &str) -> String {
        if old == self.from {
            return self.to.to_owned();
        }
        if self.from == self.to && self.steps.is_none() {
            return old.to_owned();
        }
        let further = shape::depth(old) as isize - shape::depth(self.from) as isize;
        let [old_step, new_step] = self.steps.unwrap_or([1, 1]).map(|step| step as isize);
        let columns = shape::depth(self.to).saturating_add_signed(further / old_step * new_step + further % old_step);
        if self.tabs {
            "\t".repeat(columns / TAB_COLUMNS) + &" ".repeat(columns % TAB_COLUMNS)
        } else {
            " ".repeat(columns)
        }
    }

    /// The gap before token `index`, with the lines that start in it indented to fit.
    pub fn gap(&self, tokens: &Tokens, index: usize) -> String {
        let bytes = tokens.gap_bytes(index);
        // An empty line stays empty, and a line inside a string stays as it is.
        let takes_indent = index < tokens.list.len() && tokens.has_margin(index);
        let parts: Vec<&str> = tokens.gap(index).split('\n').collect();
        let fitted = parts.iter().enumerate().map(|(at, part)| {
            let starts_line = at > 0 || tokens.text.is_line_start(bytes.start);
            let is_filled = !shape::is_blank(part) || at + 1 == parts.len() && takes_indent;
            let old = indentation(part);
            if starts_line && is_filled { self.indent(old) + &part[old.len()..] } else { (*part).to_owned() }
        });
        fitted.collect::<Vec<_>>().join("\n")
    }

    /// All of `tokens`, indented to fit.
    pub fn all(&self, tokens: &Tokens) -> String {
        (0..=tokens.list.len()).map(|index| self.gap(tokens, index) + tokens.spelling(index)).collect()
    }

    /// Whether every statement that `changes` leave of `old` is indented in `new` as this says.
    pub fn holds(&self, old: &Tokens, new: &Tokens, changes: &Reading) -> bool {
        let starts_statement = |&at: &usize| (at == 0 || old.list[at - 1].key.0 == Kind::Break) && old.has_margin(at);
        let mut kept = (0..old.list.len())
            .filter(starts_statement)
            .filter_map(|at| Some((at, changes.carry(&(at..at + 1))?.start)));
        kept.all(|(from, to)| self.indent(indentation(old.line_text(from))) == indentation(new.line_text(to)))
    }

    /// Moves lines as a change from one indentation to another does.
    pub fn shift(from: &'a str, to: &'a str) -> Self {
        Self { from, to, steps: None, tabs: to.starts_with('\t') || to.is_empty() && from.starts_with('\t') }
    }
}

/// The commonest step into a block near `line`, and whether it is made with tabs.
fn step(text: &Text, line: usize) -> (Option<usize>, bool) {
    let numbers = line.saturating_sub(SAMPLE) + 1..=(line + SAMPLE).min(text.line_count());
    let lines: Vec<&str> = numbers.map(|number| text.line(number)).filter(|line| !shape::is_blank(line)).collect();
    let mut votes = [0; 9];
    let mut tabs = 0;
    for pair in lines.windows(2).filter(|pair| pair[0].ends_with([':', '{'])) {
        let deeper = shape::depth(pair[1]).saturating_sub(shape::depth(pair[0]));
        if let Some(count) = votes.get_mut(deeper).filter(|_| deeper > 0) {
            *count += 1;
            tabs += usize::from(pair[1].starts_with('\t'));
        }
    }
    let commonest = (1..votes.len()).rev().filter(|&size| votes[size] > 0).max_by_key(|&size| votes[size]);
    (commonest, 2 * tabs > votes.iter().sum())
}
