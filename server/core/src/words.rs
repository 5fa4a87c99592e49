//! Words of a directive: bare, or in double quotes.

use std::borrow::Cow;

/// Splits at each `is_separator` outside double quotes, dropping empty pieces. Quotes stay on.
pub fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut quoted, mut escaped) = (false, false);
    let splits = |character: char| {
        let was_escaped = std::mem::replace(&mut escaped, false);
        match character {
            '\\' if quoted && !was_escaped => escaped = true,
            '"' if !was_escaped => quoted = !quoted,
            _ => return !quoted && is_separator(character),
        }
        false
    };
    text.split(splits).map(str::trim_ascii).filter(|word| !word.is_empty()).collect()
}

pub fn of(text: &str) -> Vec<&str> {
    split(text, |character| character == ' ' || character == '\t')
}

/// Reads a word in double quotes from the start of `text`, and gives what follows it too.
pub fn quoted(text: &str) -> Option<(String, &str)> {
    let mut characters = text.strip_prefix('"')?.chars();
    let mut word = String::new();
    loop {
        match characters.next()? {
            '"' => return Some((word, characters.as_str())),
            '\\' => match characters.next()? {
                'n' => word.push('\n'),
                'r' => word.push('\r'),
                escaped @ ('"' | '\\') => word.push(escaped),
                other => word.extend(['\\', other]),
            },
            other => word.push(other),
        }
    }
}

pub fn unquote(word: &str) -> Result<String, String> {
    match quoted(word) {
        Some((inside, "")) => Ok(inside),
        _ if word.starts_with('"') => Err(format!("the quotes in {word} do not match")),
        _ => Ok(word.to_owned()),
    }
}

/// `word` as a script must spell it. `reserved` asks for quotes that its characters alone would not need.
pub fn quote(word: &str, reserved: bool) -> Cow<'_, str> {
    if !reserved && !word.contains(|character: char| character.is_whitespace() || character == '"') {
        return word.into();
    }
    let escaped = word.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r");
    format!("\"{escaped}\"").into()
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Where `word` is in `text`, with no letter or digit on either side.
pub fn whole<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_whole = |at: &usize| !text[..*at].ends_with(is_word) && !text[at + word.len()..].starts_with(is_word);
    memchr::memmem::find_iter(text.as_bytes(), word).filter(|_| !word.is_empty()).filter(is_whole)
}

/// At most `width` characters of `text`, with an ellipsis if it was cut.
pub fn glimpse(text: &str, width: usize) -> Cow<'_, str> {
    match text.char_indices().nth(width) {
        Some((cut, _)) => format!("{}…", &text[..cut]).into(),
        None => text.into(),
    }
}

/// `3 lines`, `1 line`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_word(character)).filter(|word| !word.is_empty())
}
