//! The registers, and which of them a yank or a delete fills.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::fault::{Fault, Outcome};
use crate::limits;
use crate::text::Shape;

pub const UNNAMED: char = '"';

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Register {
    /// Lines have a line break between them, and none after the last.
    pub text: Arc<String>,
    pub shape: Shape,
    /// Of a block, in screen columns.
    pub width: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registers(BTreeMap<char, Register>);

impl Register {
    pub fn new(text: impl Into<String>, shape: Shape) -> Self {
        Self { text: Arc::new(text.into()), shape, width: 0 }
    }
}

pub fn is_name(name: char) -> bool {
    name.is_ascii_alphanumeric() || "\"-_+*./".contains(name)
}

impl Registers {
    pub fn get(&self, name: char) -> Option<&Register> {
        self.0.get(&name)
    }

    /// A capital appends. Gives what the register then holds.
    pub fn set(&mut self, name: char, mut new: Register) -> Outcome<Register> {
        let key = name.to_ascii_lowercase();
        if let Some(mut old) = self.0.remove(&key).filter(|_| key != name) {
            let shape = if new.shape == Shape::Lines { Shape::Lines } else { old.shape };
            let joint = if shape == Shape::Characters { "" } else { "\n" };
            limits::check_size(old.text.len() + new.text.len())?;
            Arc::make_mut(&mut old.text).extend([joint, &new.text]);
            new = Register { shape, ..old };
        }
        self.0.insert(key, new.clone());
        Ok(new)
    }

    pub fn yank(&mut self, name: Option<char>, new: Register) -> Outcome {
        let held = match name {
            Some('_') => return Ok(()),
            Some(name @ ('.' | '/')) => return Err(Fault::refused(format!("register {name} can only be read"))),
            None | Some(UNNAMED) => self.set('0', new)?,
            Some(name) => {
                // While the unnamed register shares the text, appending would copy all of it.
                self.0.remove(&UNNAMED);
                self.set(name, new)?
            }
        };
        self.0.insert(UNNAMED, held);
        Ok(())
    }

    /// `far` is for motions such as searches, whose deletes are numbered however small they are.
    pub fn delete(&mut self, name: Option<char>, new: Register, far: bool) -> Outcome {
        let small = new.shape != Shape::Lines && !new.text.contains('\n');
        if name.is_some() || small {
            self.yank(name.or(Some('-')), new.clone())?;
        }
        if name != Some('_') && (far || !small) {
            let mut moving = Some(new.clone());
            for digit in '1'..='9' {
                moving = match moving {
                    Some(register) => self.0.insert(digit, register),
                    None => self.0.remove(&digit),
                };
            }
            if !name.is_some_and(|name| name.is_ascii_uppercase()) {
                self.0.insert(UNNAMED, new);
            }
        }
        Ok(())
    }

    /// Keeps what fits the limits, the numbered registers last.
    pub fn shrink(&mut self) {
        let mut names: Vec<char> = self.0.keys().copied().collect();
        names.sort_by_key(char::is_ascii_digit);
        let mut room = limits::ALL_KEPT_BYTES;
        for name in names {
            let size = self.0[&name].text.len();
            if size > room.min(limits::KEPT_BYTES) {
                self.0.remove(&name);
            } else {
                room -= size;
            }
        }
    }
}
