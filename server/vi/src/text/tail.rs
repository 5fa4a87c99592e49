//! The buffer's last lines as one string, for patterns that cross lines.
//!
//! It grows at the front and a change only spoils the lines above it, so a pass down the file copies each line once.

#[derive(Debug, Default)]
pub struct Tail {
    /// Spare room, then the lines.
    text: String,
    /// For each line held, last first, how far from the end it starts.
    starts: Vec<usize>,
}

impl Tail {
    /// Forgets all but the last `count` lines.
    pub fn keep(&mut self, count: usize) {
        self.starts.truncate(count);
    }

    /// The last `count` lines. `line` gives one by how many come after it.
    pub fn lines<'a>(&mut self, count: usize, line: impl Fn(usize) -> &'a str) -> &str {
        while self.starts.len() < count {
            self.prepend(line(self.starts.len()));
        }
        &self.text[self.text.len() - self.starts[count - 1]..]
    }

    fn prepend(&mut self, line: &str) {
        let held = self.starts.last().copied().unwrap_or(0);
        let needed = held + line.len() + 1;
        if needed > self.text.len() {
            self.text.insert_str(0, &" ".repeat(needed));
        }
        let start = self.text.len() - needed;
        let boundary = self.text.floor_char_boundary(start);
        let padded = [&"   "[..start - boundary], line, "\n"].concat();
        self.text.replace_range(boundary..self.text.len() - held, &padded);
        self.starts.push(needed);
    }
}
