//! `q` and `@`.

use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::registers::{self, Register};
use crate::text::Shape;

impl Engine<'_> {
    pub(super) fn record(&mut self, name: char) -> Outcome {
        match self.input.recording.take() {
            Some((name, mut keys)) => {
                keys.pop();
                self.state.registers.set(name, Register::new(keys, Shape::Characters))?;
            }
            None if name.is_ascii_alphanumeric() => self.input.recording = Some((name, String::new())),
            None => return Err(Fault::refused(format!("`{name}` cannot name a macro"))),
        }
        Ok(())
    }

    pub(super) fn play(&mut self, name: char, count: usize) -> Outcome {
        let name = if name == '@' { self.state.last_macro } else { Some(name) };
        let name = name.filter(|&name| registers::is_name(name)).ok_or_else(|| Fault::refused("no such macro"))?;
        self.state.last_macro = Some(name);
        let register = match self.register(Some(name)) {
            // A macro that calls itself does so before it exists.
            Err(_) if self.input.recording.as_ref().is_some_and(|recording| recording.0 == name) => return Ok(()),
            register => register?,
        };
        let end = if register.shape == Shape::Lines { "\n" } else { "" };
        self.input.play([register.text.as_str(), end].concat().into(), count);
        Ok(())
    }
}
