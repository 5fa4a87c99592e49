//! A position that walks by characters and words. It stops on each line's end, which counts as a blank.

use super::chars::{self, Class};
use super::{Buffer, Pos};

#[derive(Clone, Copy)]
pub struct Walker<'a> {
    buffer: &'a Buffer<'a>,
    pub pos: Pos,
    /// Whether all that is not blank is one class, as for `W`.
    big: bool,
    /// Whether a step has run into the start or the end of the buffer.
    pub was_blocked: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Within,
    OntoLineEnd,
    AcrossLines,
    Blocked,
}

impl<'a> Walker<'a> {
    pub fn new(buffer: &'a Buffer<'a>, pos: Pos) -> Self {
        Self { buffer, pos, big: false, was_blocked: false }
    }

    pub fn big(self, big: bool) -> Self {
        Self { big, ..self }
    }

    pub fn line(&self) -> &'a str {
        self.buffer.line(self.pos.line)
    }

    pub fn character(&self) -> Option<char> {
        chars::at(self.line(), self.pos.col)
    }

    fn class(&self) -> Class {
        match Class::at(self.line(), self.pos.col) {
            class if self.big && class != Class::Blank => Class::Word,
            class => class,
        }
    }

    pub fn on_blank(&self) -> bool {
        self.class() == Class::Blank
    }

    pub fn in_indent(&self) -> bool {
        self.pos.col < chars::indent_end(self.line())
    }

    pub fn forward(&mut self) -> Step {
        let line = self.line();
        if self.pos.col < line.len() {
            self.pos.col = chars::next(line, self.pos.col);
            if self.pos.col == line.len() { Step::OntoLineEnd } else { Step::Within }
        } else if self.pos.line < self.buffer.last() {
            self.pos = Pos::new(self.pos.line + 1, 0);
            Step::AcrossLines
        } else {
            self.was_blocked = true;
            Step::Blocked
        }
    }

    pub fn back(&mut self) -> Step {
        if self.left() {
            Step::Within
        } else if self.pos.line > 1 {
            self.pos = self.buffer.end_of(self.pos.line - 1);
            Step::AcrossLines
        } else {
            self.was_blocked = true;
            Step::Blocked
        }
    }

    pub fn left(&mut self) -> bool {
        let moves = self.pos.col > 0;
        self.pos.col = chars::previous(self.line(), self.pos.col);
        moves
    }

    /// Forward, passing over the end of a line that has characters.
    pub fn next_character(&mut self) -> Step {
        match self.forward() {
            Step::OntoLineEnd => self.forward(),
            step => step,
        }
    }

    pub fn previous_character(&mut self) -> Step {
        match self.back() {
            Step::AcrossLines if self.pos.col > 0 => self.back(),
            step => step,
        }
    }

    pub fn back_to_run_start(&mut self) {
        let mut ahead = *self;
        while ahead.left() && ahead.class() == self.class() {
            *self = ahead;
        }
    }

    /// Steps while on `class`; an empty line stops it too if `stop_at_empty`. False if `step` gave up.
    fn pass(&mut self, class: Class, stop_at_empty: bool, step: impl Fn(&mut Self) -> bool) -> bool {
        while self.class() == class && !(stop_at_empty && self.line().is_empty()) {
            if !step(self) {
                return false;
            }
        }
        true
    }

    /// `w`. False if there was no further character. `within_line` stops at the line's end.
    pub fn next_word(&mut self, within_line: bool) -> bool {
        let goes_on = |step| step == Step::Within || (step != Step::Blocked && !within_line);
        let (class, on_last_line) = (self.class(), self.pos.line == self.buffer.last());
        let first = self.forward();
        if first != Step::Within && on_last_line {
            return false;
        }
        let step = |walker: &mut Self| goes_on(walker.forward());
        if goes_on(first) && (class == Class::Blank || self.pass(class, false, step)) {
            self.pass(Class::Blank, true, step);
        }
        true
    }

    /// `e`. With `may_stay`, a word's last character is already its end.
    pub fn word_end(&mut self, may_stay: bool, stop_at_empty: bool) -> bool {
        let step = |walker: &mut Self| walker.forward() != Step::Blocked;
        let class = self.class();
        if !step(self) {
            return false;
        }
        if class == Class::Blank || class == self.class() || !may_stay {
            if !self.pass(Class::Blank, stop_at_empty, step) {
                return false;
            }
            if self.line().is_empty() {
                return true;
            }
            self.pass(self.class(), false, step);
        }
        self.back();
        true
    }

    /// `b`. With `may_stay`, a word's first character is already its start.
    pub fn word_start(&mut self, may_stay: bool) -> bool {
        let step = |walker: &mut Self| walker.back() != Step::Blocked;
        let class = self.class();
        if !step(self) {
            return false;
        }
        let goes_back = class == Class::Blank || class == self.class() || !may_stay;
        if !goes_back {
            self.forward();
        } else if self.pass(Class::Blank, true, step) && !self.line().is_empty() {
            self.back_to_run_start();
        }
        true
    }

    /// `ge`. `within_line` stops at the end of the line above.
    pub fn previous_word_end(&mut self, within_line: bool) -> bool {
        let goes_on = |step| step == Step::Within || (step == Step::AcrossLines && !within_line);
        let step = |walker: &mut Self| goes_on(walker.back());
        let (class, first) = (self.class(), self.back());
        if goes_on(first) && (class == Class::Blank || self.pass(class, false, step)) {
            self.pass(Class::Blank, true, step);
        }
        first != Step::Blocked
    }
}
