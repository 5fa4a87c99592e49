//! A reply being filled within its budget. It notes which texts and lines it showed.

use std::fmt::Write;
use std::ops::Range;

use serde_json::{Map, Value, json};
use stet_core::{Lines, script};
use stet_workspace::store::SHORT_DIGITS;
use stet_workspace::{Error, Output, Shown, View};

use super::json::LineItems;
use super::{Reply, Status};

/// Room for the keys and brackets round a JSON reply's entries, and round each file's.
const JSON_FRAME: usize = 120;
const JSON_FILE_FRAME: usize = 60;
/// Outside a read, a longer line is cut.
pub const LONG_LINE: usize = 240;
const MOST_MARKS: usize = 4;

pub struct Page<'a> {
    /// Texts whose ids are known, since some need more digits than usual.
    stored: &'a [Shown],
    shown: Vec<Shown>,
    pub status: Status,
    /// Room kept back for what must come last.
    pub reserve: usize,
    output: Output,
    used: usize,
    text: String,
    top: Map<String, Value>,
    file: Option<File>,
}

/// The file that entries now go under.
struct File {
    shown: Shown,
    json: Map<String, Value>,
    lines: LineItems,
    /// The last line that was shown with its number.
    numbered: usize,
}

impl<'a> Page<'a> {
    pub fn new(output: Output, stored: &'a [Shown]) -> Self {
        let used = if output.json { JSON_FRAME } else { 0 };
        Self {
            stored,
            shown: Vec::new(),
            status: Status::Done,
            reserve: 0,
            output,
            used,
            text: String::new(),
            top: Map::new(),
            file: None,
        }
    }

    pub fn budget(&self) -> usize {
        self.output.room()
    }

    pub fn room(&self) -> usize {
        self.budget().saturating_sub(self.used + self.reserve)
    }

    /// Programs, and those who set no budget, get every line: nothing is folded, clipped or summed up.
    pub fn abridges(&self) -> bool {
        self.output.budget > 0 && !self.output.json
    }

    pub fn is_json(&self) -> bool {
        self.output.json
    }

    /// Gives up all but `bytes` of the room that is left, what was kept back included.
    pub fn limit(&mut self, bytes: usize) {
        (self.used, self.reserve) = (self.used.max(self.budget().saturating_sub(bytes)), 0);
    }

    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    /// What a line of text costs, with the JSON that stands for it.
    pub fn cost(&self, text: usize, json: impl FnOnce() -> Value) -> usize {
        if self.output.json && self.output.budget > 0 { json().to_string().len() + 1 } else { text + 1 }
    }

    pub fn header_cost(&self, view: &View) -> usize {
        let blob = &view.document.blob()[..8];
        self.cost(script::header(&view.location.name, blob).len(), || file_json(view, blob).into())
            + if self.output.json { JSON_FILE_FRAME } else { 0 }
    }

    /// Starts a file, unless there is no room for `then` more bytes too.
    pub fn header(&mut self, view: &View, then: usize) -> bool {
        let full = view.document.blob();
        let is_same =
            |known: &&Shown| known.view.location.path == view.location.path && known.view.document.blob() == full;
        let known = self.stored.iter().find(is_same);
        let blob = known.map_or(&full[..SHORT_DIGITS], |known| &known.blob);
        self.header_cost(view).saturating_add(then) <= self.room() && self.start_file(view, blob, known.is_some())
    }

    /// Starts a file whose text is in the store already.
    pub fn stored_header(&mut self, view: &View, blob: &str) -> bool {
        self.start_file(view, blob, true)
    }

    fn start_file(&mut self, view: &View, blob: &str, is_stored: bool) -> bool {
        let cost = self.header_cost(view);
        if cost > self.room() {
            return false;
        }
        self.end_file();
        self.used += cost;
        let _ = writeln!(self.text, "{}", script::header(&view.location.name, blob));
        let shown = Shown { view: view.clone(), blob: blob.to_owned(), is_stored, lines: Vec::new() };
        self.file = Some(File { shown, json: file_json(view, blob), lines: LineItems::default(), numbered: 0 });
        true
    }

    /// Adds a line of text, and in JSON an item to the list `key` of the open file, or else of the reply.
    pub fn entry(&mut self, key: &str, text: &str, json: impl FnOnce() -> Value) -> bool {
        let json = self.output.json.then(json);
        let cost =
            json.as_ref().filter(|_| self.output.budget > 0).map_or(text.len(), |json| json.to_string().len()) + 1;
        if cost > self.room() {
            return false;
        }
        self.used += cost;
        self.text.extend([text, "\n"]);
        if let Some(json) = json {
            push(self.file.as_mut().map_or(&mut self.top, |file| &mut file.json), key, json);
        }
        true
    }

    pub fn note(&mut self, text: &str) -> bool {
        self.entry("notes", text, || text.into())
    }

    /// Text that JSON has no use for.
    pub fn filler(&mut self, text: &str) {
        if text.len() < self.room() {
            self.used += if self.output.json { 0 } else { text.len() + 1 };
            self.text.extend([text, "\n"]);
        }
    }

    /// A fact for programs, about the open file or else the reply.
    pub fn field(&mut self, key: &str, value: impl Into<Value>) {
        if self.output.json {
            let value = value.into();
            self.used += key.len() + value.to_string().len() + "\"\":,".len();
            self.file.as_mut().map_or(&mut self.top, |file| &mut file.json).insert(key.to_owned(), value);
        }
    }

    pub fn line_cost(&self, number: usize, text: &str) -> usize {
        self.cost(number.ilog10() as usize + 2 + text.len(), || line_json(number, text))
    }

    /// A whole numbered line of the open file.
    pub fn line(&mut self, number: usize) -> bool {
        self.line_part(number, None, ("", ""))
    }

    /// A line between two that are shown, without its number if it is empty, or a few marks straight below a number.
    /// So a reader never has to count further than one.
    ///
    /// ```text
    /// 7→        return 1;
    ///  →    }
    /// 9→}
    /// ```
    pub fn inner_line(&mut self, number: usize) -> bool {
        let Some(file) = &self.file else { return false };
        let (document, is_below_number) = (file.shown.view.document.clone(), file.numbered + 1 == number);
        let line = document.text().line(number);
        let tab = match line {
            "" => "",
            _ if is_below_number && is_only_marks(line) => "\t",
            _ => return self.line(number),
        };
        let fitted = self.line_entry(&[tab, line], number, line, None);
        if fitted {
            self.saw(Lines::one(number));
        }
        fitted
    }

    /// A numbered line, cut round the byte `focus` if it is long.
    pub fn short_line(&mut self, number: usize, focus: usize) -> bool {
        let Some(line) = self.file.as_ref().map(|file| file.shown.view.text().line(number)) else { return false };
        if line.len() <= LONG_LINE {
            return self.line(number);
        }
        let start = line.floor_char_boundary(if focus < LONG_LINE / 2 { 0 } else { focus - LONG_LINE / 4 });
        let end = line.floor_char_boundary(start + LONG_LINE);
        let mark = |is_cut: bool| if is_cut { "…" } else { "" };
        self.line_part(number, Some(start..end), (mark(start > 0), mark(end < line.len())))
    }

    /// Some bytes of a numbered line, between two marks. A line that is paged through is seen with its last part.
    pub fn line_part(&mut self, number: usize, part: Option<Range<usize>>, (before, after): (&str, &str)) -> bool {
        let Some(document) = self.file.as_ref().map(|file| file.shown.view.document.clone()) else { return false };
        let line = document.text().line(number);
        let shown = document.encoding().display(&line[part.clone().unwrap_or(0..line.len())]);
        let place = part.as_ref().map(|part| (part.start, part.end < line.len()));
        let fitted = shown.len() < self.room()
            && self.line_entry(
                &[itoa::Buffer::new().format(number), "\t", before, &shown, after],
                number,
                &shown,
                place,
            );
        self.file.iter_mut().for_each(|file| file.numbered = number);
        if fitted && before.is_empty() && part.is_none_or(|part| part.end == line.len()) {
            self.saw(Lines::one(number));
        }
        fitted
    }

    /// Adds the pieces of a row, and in JSON an item to the open file's `lines`.
    fn line_entry(&mut self, row: &[&str], number: usize, text: &str, part: Option<(usize, bool)>) -> bool {
        let room = self.room();
        let cost = match self.file.as_mut().filter(|_| self.output.json) {
            Some(file) => file.lines.push(number, text, part, room),
            None => Some(row.iter().map(|piece| piece.len()).sum::<usize>() + 1).filter(|&cost| cost <= room),
        };
        let Some(cost) = cost else { return false };
        self.used += cost;
        self.text.extend(row.iter().copied().chain(["\n"]));
        true
    }

    /// Counts lines of the open file as shown.
    pub fn saw(&mut self, lines: Lines) {
        let Some(file) = &mut self.file else { return };
        match file.shown.lines.last_mut() {
            Some(last) if last.last + 1 == lines.first => last.last = lines.last,
            _ => file.shown.lines.push(lines),
        }
    }

    pub fn end_file(&mut self) {
        let Some(mut file) = self.file.take() else { return };
        self.shown.push(file.shown);
        if self.output.json {
            file.lines.put_in(&mut file.json);
            push(&mut self.top, "files", file.json.into());
        }
    }

    /// A note on the whole reply, which may use the room that was kept back.
    pub fn closing_note(&mut self, note: &str) {
        self.end_file();
        self.reserve = self.reserve.saturating_sub(self.cost(note.len(), || note.into()));
        self.note(note);
    }

    /// A last line, in the room that was kept back, which JSON has under `key`.
    pub fn close_with(&mut self, key: &str, text: &str, value: impl Into<Value>) {
        self.end_file();
        self.reserve = 0;
        self.filler(cut(text, self.room()));
        self.field(key, value);
    }

    /// Keeps back room for a last line of about this size, but never most of a small budget.
    pub fn reserve_for(&mut self, bytes: usize) {
        self.reserve = bytes.min(self.budget() / 2);
    }

    /// Says which arguments would go on from here: as many as the reserve holds, the first in any case.
    pub fn more(&mut self, command: &str, arguments: impl IntoIterator<Item = String>) {
        let room = (self.reserve + self.room()).saturating_sub(command.len() + 40);
        let (mut listed, mut size, mut left_out) = (Vec::new(), 0, 0);
        for argument in arguments {
            size += argument.len() + 4;
            if listed.is_empty() || size <= room { listed.push(argument) } else { left_out += 1 }
        }
        let spelled: Vec<_> = listed.iter().map(|argument| shell_word(argument)).collect();
        let others = if left_out > 0 { format!(" (and {left_out} more)") } else { String::new() };
        self.close_with("more", &format!("more: {command} {}{others}", spelled.join(" ")), listed);
    }

    /// Says what is wrong with one argument, and lets the others go on.
    pub fn problem(&mut self, error: &Error) {
        self.end_file();
        self.status = Status::Refused;
        let message = error.to_string();
        let message = cut(&message, self.room() / 2);
        self.entry("errors", message, || message.into());
    }

    pub fn finish(mut self) -> Reply {
        self.end_file();
        self.top.shift_insert(0, "ok".to_owned(), (self.status == Status::Done).into());
        Reply { status: self.status, text: self.text, json: self.top.into(), shown: self.shown }
    }
}

/// Such as `}`, `]);` or `*/`.
fn is_only_marks(line: &str) -> bool {
    let marks = line.trim_start_matches([' ', '\t']);
    (1..=MOST_MARKS).contains(&marks.len()) && marks.bytes().all(|byte| byte.is_ascii_punctuation())
}

fn file_json(view: &View, blob: &str) -> Map<String, Value> {
    let (path, lines) = (view.location.name.as_str(), view.text().line_count());
    let fields = [
        ("path", path.into()),
        ("blob", blob.into()),
        ("lineCount", lines.into()),
        ("unsaved", view.is_unsaved().into()),
    ];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn line_json(number: usize, text: &str) -> Value {
    json!({ "line": number, "text": text })
}

fn push(object: &mut Map<String, Value>, key: &str, item: Value) {
    match object.get_mut(key) {
        Some(Value::Array(items)) => items.push(item),
        _ => _ = object.insert(key.to_owned(), vec![item].into()),
    }
}

/// `text` cut so that it and a newline fit `budget`; 0 is no limit.
pub fn cut(text: &str, budget: usize) -> &str {
    if budget == 0 { text } else { &text[..text.floor_char_boundary(budget - 1)] }
}

/// An argument as a shell needs it. Letters of any script stay bare.
fn shell_word(word: &str) -> std::borrow::Cow<'_, str> {
    let is_plain = word.chars().all(|each| each.is_alphanumeric() || "_-./:,@+".contains(each));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or(word.into()) }
}
