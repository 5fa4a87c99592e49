//! String literals, which are all of Vim's expressions that `:put =`, `:let` and `:execute` take.

use super::range::take;
use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::registers::{self, Register};
use crate::text::Shape;

fn not_a_string() -> Fault {
    Fault::refused("there are no expressions, only quoted strings")
}

fn take_string(text: &mut &str) -> Outcome<String> {
    *text = text.trim_start();
    let quote = take(text, |first| first == '\'' || first == '"').ok_or_else(not_a_string)?;
    let next = |text: &mut &str| take(text, |_| true).ok_or_else(not_a_string);
    let mut string = String::new();
    loop {
        string.push(match (quote, next(text)?) {
            ('"', '\\') => match next(text)? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'e' => '\x1b',
                other => other,
            },
            ('\'', '\'') if take(text, |next| next == '\'').is_some() => '\'',
            (_, character) if character == quote => break,
            (_, character) => character,
        });
    }
    *text = text.trim_start();
    Ok(string)
}

/// Strings with `.` between them.
pub fn take_joined(text: &mut &str) -> Outcome<String> {
    let mut joined = take_string(text)?;
    while text.starts_with('.') {
        *text = text.trim_start_matches('.');
        joined += &take_string(text)?;
    }
    Ok(joined)
}

/// A string, or a list of them, one a line.
pub fn take_lines(text: &mut &str) -> Outcome<String> {
    *text = text.trim_start();
    if take(text, |first| first == '[').is_none() {
        return take_joined(text);
    }
    let mut lines = vec![take_joined(text)?];
    while take(text, |next| next == ',').is_some() {
        lines.push(take_joined(text)?);
    }
    take(text, |next| next == ']').map(|_| lines.join("\n")).ok_or_else(not_a_string)
}

impl Engine<'_> {
    /// `:let @a = '…'`
    pub(super) fn set_register(&mut self, text: &mut &str) -> Outcome {
        let name = take(text, |first| first == '@').and_then(|_| take(text, registers::is_name));
        let (name, rest) = name.zip(text.trim_start().strip_prefix('=')).ok_or_else(|| {
            Fault::refused("there are no variables: `:let` only sets a register, as in `:let @a = 'text'`")
        })?;
        *text = rest;
        let value = take_joined(text)?;
        let register = match value.strip_suffix('\n') {
            Some(lines) => Register::new(lines, Shape::Lines),
            None => Register::new(value, Shape::Characters),
        };
        self.state.registers.set(name, register).map(drop)
    }
}
