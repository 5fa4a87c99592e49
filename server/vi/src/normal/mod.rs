//! Normal and visual mode: reads a command and hands it to the module that does it.

mod block;
mod brackets;
mod insert;
mod macros;
mod motions;
mod numbers;
mod objects;
mod operators;
mod put;
mod small;
mod tags;
mod visual;

use crate::command::Command;
use crate::engine::Engine;
use crate::fault::{Fault, Outcome};
use crate::state::{Change, Extent};
use crate::text::Shape;

pub use motions::{Reach, Span};
pub use operators::Region;

impl Engine<'_> {
    pub fn normal_command(&mut self) -> Outcome {
        let command = Command::read(&mut self.input, self.visual.is_some())?;
        let (direct, version) = (self.input.is_direct(), self.history.version);
        if !command.is_absolute() {
            self.need_cursor()?;
        }
        if command.is_capital_y {
            self.note("`Y` is `y$`, as in Neovim; `yy` yanks the line");
        }
        self.command(&command)?;
        if direct && command.name != ":" {
            self.previous.keys_ran(self.history.version != version);
        }
        Ok(())
    }

    fn command(&mut self, command: &Command) -> Outcome {
        let argument = command.character();
        match command.name.as_str() {
            _ if !command.operator.is_empty() => self.repeatable(command, None, |this| this.operate_on_motion(command)),
            "\x1b" => {
                self.leave_visual();
                Ok(())
            }
            ":" => self.ex_from_keys(command),
            "m" => self.set_mark(argument, self.cursor),
            "q" => self.record(argument),
            "@" => self.play(argument, command.times()),
            "zz" | "zt" | "zb" => Ok(()),
            "v" | "V" | "\x16" | "gv" | "gn" => self.select(command),
            _ if self.visual.is_some() => self.visual_command(command),
            "." => self.repeat_change(command),
            "u" | "\x12" => {
                (0..command.times()).try_for_each(|_| if command.name == "u" { self.undo() } else { self.redo() })
            }
            "J" | "gJ" => {
                // `.` joins as many lines as there were to join.
                let count = command.count.map(|count| count.min(self.buffer.last() + 1 - self.cursor.line));
                self.repeatable(&Command { count, ..command.clone() }, None, |this| {
                    this.join_from_cursor(command.times(), command.name == "J")
                })
            }
            "\x01" | "\x18" if self.line().is_empty() => {
                let goal = self.state.goal;
                self.repeatable(command, None, |this| {
                    this.touch();
                    Ok(())
                })
                .map(|()| self.state.goal = goal)
            }
            "&" => self.ex("&&"),
            "g&" => self.ex("%s//~/&"),
            "ZZ" => self.ex("x"),
            "ZQ" => self.ex("q!"),
            "i" | "a" | "I" | "A" | "gI" | "gi" | "o" | "O" | "R" | "r" | "~" | "p" | "P" | "gp" | "gP" | "\x01"
            | "\x18" => self.repeatable(command, None, |this| this.simple_change(command)),
            _ => self.motion(command).map(drop),
        }
    }

    /// Runs a change, and keeps it for `.`.
    fn repeatable(
        &mut self,
        command: &Command,
        extent: Option<Extent>,
        change: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        change(self)?;
        self.state.goal = None;
        let typed = self.typing.take_typed();
        if command.operator != "y" {
            self.state.change = Some(Change { command: command.clone(), typed, extent });
        }
        Ok(())
    }

    fn simple_change(&mut self, command: &Command) -> Outcome {
        let count = command.times();
        match command.name.as_str() {
            "r" => self.replace_characters(command.character(), &command.argument, count),
            "R" => self.overtype(count),
            "~" => self.toggle_case(count),
            "p" | "P" | "gp" | "gP" => {
                let register = self.register(command.register)?;
                self.put(&register, count, command.name.ends_with('p'), command.name.starts_with('g'))
            }
            "\x01" => self.add_at_cursor(count as i128),
            "\x18" => self.add_at_cursor(-(count as i128)),
            "o" | "O" => self.open_lines(command.name == "o", count),
            name => self.insert_near(name, count),
        }
    }

    fn repeat_change(&mut self, dot: &Command) -> Outcome {
        let last = self.state.change.clone().ok_or_else(|| {
            Fault::refused("there is no change to repeat").hint("`.` repeats keys; `&` repeats a `:s`")
        })?;
        let Change { mut command, typed, extent } = last;
        command.register = match command.register {
            Some(digit @ '1'..='8') => char::from_u32(digit as u32 + 1),
            own => own.or(dot.register),
        };
        self.typing.replay(Some(typed));
        let done = match extent {
            Some(extent) => self.repeat_on_extent(&command, extent),
            None => self.command(&Command { count: dot.count.or(command.count), ..command }),
        };
        self.typing.replay(None);
        done
    }

    fn ex_from_keys(&mut self, command: &Command) -> Outcome {
        let line = &command.argument;
        let range = match command.count {
            _ if self.visual.is_some() && !line.starts_with(['\'', '%']) => "'<,'>".to_owned(),
            Some(count) if self.visual.is_none() => format!(".,.+{}", count - 1),
            _ => String::new(),
        };
        // Commands that visit lines, such as `:normal`, leave the goal column as it is now.
        self.state.goal = Some(self.goal());
        if let Some(visual) = self.visual {
            let (start, end) = visual.ends(self.cursor);
            self.leave_visual();
            self.cursor = start;
            if visual.shape == Shape::Block {
                self.go_to_corner(block::Block::between(&self.buffer, start, end));
            }
        }
        self.ex(&(range + line))
    }
}
