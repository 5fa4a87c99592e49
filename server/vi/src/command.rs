//! One command of normal or visual mode, read from keys.

use serde::{Deserialize, Serialize};

use crate::fault::{Fault, Outcome};
use crate::keys::{CR, ESC, Input, written};
use crate::{limits, registers};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Command {
    pub register: Option<char>,
    pub count: Option<usize>,
    /// Empty unless `name` is the motion or object of an operator.
    pub operator: String,
    /// `v`, `V` or `<C-v>` between the operator and its motion.
    pub force: Option<char>,
    pub name: String,
    /// The character after `f`, `r`, `m` and the like, or the text of a search or an ex command.
    pub argument: String,
    /// Whether it was typed as `Y`.
    #[serde(skip)]
    pub is_capital_y: bool,
}

const OPERATORS: [&str; 8] = ["d", "c", "y", "<", ">", "g~", "gu", "gU"];

/// Keys that stand for an operator and a motion.
const SHORT_FORMS: [(&str, &str, &str); 7] = [
    ("x", "d", "l"),
    ("X", "d", "h"),
    ("D", "d", "$"),
    ("C", "c", "$"),
    ("s", "c", "l"),
    ("S", "c", "_"),
    ("Y", "y", "$"),
];

impl Command {
    pub fn read(input: &mut Input, visual: bool) -> Outcome<Self> {
        let mut command = Self::default();
        let mut key = command.key_after_count(input)?;
        while key == '"' {
            let name = command.key(input)?;
            let invalid = || Fault::refused(format!("`{name}` is not a register"));
            command.register = Some(Some(name).filter(|&name| registers::is_name(name)).ok_or_else(invalid)?);
            key = command.key_after_count(input)?;
        }
        command.read_name(key, input, visual)?;
        if visual {
            return Ok(command);
        }
        if let Some(&(_, operator, motion)) = SHORT_FORMS.iter().find(|form| form.0 == command.name) {
            command.is_capital_y = command.name == "Y";
            (command.operator, command.name) = (operator.to_owned(), motion.to_owned());
        } else if OPERATORS.contains(&command.name.as_str()) {
            command.read_motion(input)?;
        }
        Ok(command)
    }

    fn read_motion(&mut self, input: &mut Input) -> Outcome {
        self.operator = std::mem::take(&mut self.name);
        let mut key = self.key_after_count(input)?;
        while matches!(key, 'v' | 'V' | '\x16') {
            self.force = Some(key);
            key = self.key_after_count(input)?;
        }
        self.read_name(key, input, true)?;
        if self.operator.ends_with(&self.name) {
            self.name = "_".to_owned();
        }
        Ok(())
    }

    fn read_name(&mut self, key: char, input: &mut Input, has_objects: bool) -> Outcome {
        self.name.push(key);
        match key {
            'g' | 'z' | 'Z' | '[' | ']' => self.name.push(self.key(input)?),
            'i' | 'a' if has_objects => self.name.push(self.key(input)?),
            'q' if input.recording.is_some() => {}
            'f' | 'F' | 't' | 'T' | 'r' | 'm' | '\'' | '`' | '@' | 'q' => match self.key(input)? {
                ESC => return Err(self.unfinished()),
                key => self.argument.push(key),
            },
            '/' | '?' | ':' => self.argument = input.command_line(),
            '=' | '!' => return Err(unknown(&self.name)),
            _ => {}
        }
        Ok(())
    }

    fn key(&self, input: &mut Input) -> Outcome<char> {
        input.key().ok_or_else(|| self.unfinished())
    }

    fn unfinished(&self) -> Fault {
        let count = self.count.map(|count| count.to_string()).unwrap_or_default();
        let keys = written(&[&count, &self.operator, &self.name].map(String::as_str).concat());
        Fault::refused(format!("`{keys}` is unfinished")).hint("a command and its motion go on one line")
    }

    /// Counts before and after an operator multiply.
    fn key_after_count(&mut self, input: &mut Input) -> Outcome<char> {
        let (earlier, mut count) = (self.times(), 0);
        loop {
            let key = self.key(input)?;
            let Some(digit) = key.to_digit(10).filter(|&digit| digit > 0 || count > 0) else { return Ok(key) };
            count = count * 10 + digit as usize;
            self.count = Some(limits::check_count(count.saturating_mul(earlier))?);
        }
    }

    pub fn times(&self) -> usize {
        self.count.unwrap_or(1).clamp(1, limits::COUNT)
    }

    pub fn character(&self) -> char {
        self.argument.chars().next().unwrap_or(CR)
    }

    pub fn is_object(&self) -> bool {
        self.name.len() > 1 && self.name.starts_with(['i', 'a'])
    }

    /// Whether it can do without the cursor, or asks for the cursor itself.
    pub fn is_absolute(&self) -> bool {
        let names = ["gg", "G", "'", "`", ":", "/", "?", "q", "@", "\x1b", "ZZ", "g&"];
        self.operator.is_empty() && names.contains(&self.name.as_str())
    }
}

pub fn unknown(keys: &str) -> Fault {
    let fault = Fault::refused(format!("`{}` is not a command that stet has", written(keys)));
    match keys {
        "=" => fault.hint("nothing is indented for you: use `>`, `<` or type the indentation"),
        "H" | "M" | "L" => fault.hint("there is no screen: use a search or `G`"),
        "!" => Fault::no_shell(),
        _ => fault,
    }
}
