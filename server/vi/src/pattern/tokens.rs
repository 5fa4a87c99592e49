//! Reads a Vim pattern into tokens, at any magic level and in any of the lenient dialects.

use super::Dialect;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Token {
    Literal(char),
    /// One atom of regex, and whether it needs to see line breaks.
    Class(String, bool),
    /// Opens a group with this regex text.
    Open(&'static str),
    Close,
    Or,
    And,
    Repeat(String),
    /// Wraps the atom before it in a group with this regex text.
    Wrap(&'static str),
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
    MatchStart,
    MatchEnd,
    Reference(usize),
    IgnoreCase(bool),
}

pub const CAPTURE: &str = "(";
const KEYWORD: &str = r"0-9A-Za-z_\p{L}\p{M}";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Magic {
    VeryNo,
    No,
    Yes,
    Very,
}

struct Reader<'a> {
    rest: &'a str,
    magic: Magic,
    dialect: Dialect,
    tokens: Vec<Token>,
}

pub fn read(pattern: &str, dialect: Dialect) -> Result<Vec<Token>, String> {
    if dialect == Dialect::Text {
        return Ok(pattern.replace("\\/", "/").chars().map(Token::Literal).collect());
    }
    let mut reader = Reader { rest: pattern, magic: Magic::Yes, dialect, tokens: Vec::new() };
    while let Some(first) = reader.next() {
        let escaped = (first == '\\').then(|| reader.next()).flatten();
        let (character, rest) = (escaped.unwrap_or(first), reader.rest);
        match reader.token(character, escaped.is_some()) {
            Ok(token) => reader.tokens.extend(token),
            Err(_) if dialect.forgives() && character.is_ascii_punctuation() => {
                reader.rest = rest;
                reader.tokens.push(Token::Literal(character));
            }
            Err(why) => return Err(why),
        }
    }
    Ok(reader.tokens)
}

pub fn escaped(character: char) -> String {
    if character.is_alphanumeric() { character.to_string() } else { format!("\\x{{{:x}}}", character as u32) }
}

fn class(members: &str, negated: bool, with_line_break: bool) -> Token {
    let line_break = if negated == with_line_break { "" } else { "\\n" };
    Token::Class(format!("[{}{members}{line_break}]", if negated { "^" } else { "" }), with_line_break)
}

fn named_class(letter: char, with_line_break: bool) -> Option<Token> {
    let members = match letter {
        'k' | 'i' => return Some(class(KEYWORD, false, with_line_break)),
        'K' | 'I' => return Some(class(&KEYWORD[3..], false, with_line_break)),
        'f' => return Some(class(&format!(r"{KEYWORD}/.\-+,#$%\x7e="), false, with_line_break)),
        'p' => return Some(class(r"\x00-\x09\x0b-\x1f\x7f", true, with_line_break)),
        's' | 'S' => r" \t",
        'd' | 'D' => "0-9",
        'w' | 'W' => "0-9A-Za-z_",
        'h' | 'H' => "A-Za-z_",
        'a' | 'A' => "A-Za-z",
        'l' | 'L' => "a-z",
        'u' | 'U' => "A-Z",
        'x' | 'X' => "0-9A-Fa-f",
        'o' | 'O' => "0-7",
        _ => return None,
    };
    let Token::Class(regex, breaks) = class(members, letter.is_uppercase(), with_line_break) else { return None };
    Some(Token::Class(format!("(?-i:{regex})"), breaks))
}

fn control(letter: char) -> Option<char> {
    let controls = [('e', '\x1b'), ('t', '\t'), ('r', '\r'), ('b', '\x08'), ('n', '\n')];
    controls.into_iter().find(|control| control.0 == letter).map(|control| control.1)
}

/// The length of a collection's inside, if `text`, which follows a `[`, closes it.
pub fn collection_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = usize::from(text.starts_with('^'));
    at += usize::from(bytes.get(at) == Some(&b']'));
    loop {
        at += match bytes.get(at..)? {
            [b']', ..] => return Some(at),
            [b'\\', b']' | b'\\' | b'^' | b'-', ..] => 2,
            [b'[', b':', rest @ ..] => {
                let name = rest.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
                if rest[name..].starts_with(b":]") { name + 4 } else { 1 }
            }
            _ => 1,
        };
    }
}

impl Reader<'_> {
    fn next(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn is_perl(&self) -> bool {
        matches!(self.dialect, Dialect::Quantifiers | Dialect::Extended)
    }

    fn number(&mut self, base: u32, most_digits: usize) -> Option<u32> {
        let length = self.rest.chars().take(most_digits).take_while(|digit| digit.is_digit(base)).count();
        let number = u32::from_str_radix(&self.rest[..length], base).ok()?;
        self.rest = &self.rest[length..];
        Some(number)
    }

    fn coded_character(&mut self, kind: char) -> Option<char> {
        let kinds = [('d', 10, 9), ('o', 8, 3), ('x', 16, 2), ('u', 16, 4), ('U', 16, 8)];
        let (_, base, digits) = kinds.into_iter().find(|each| each.0 == kind)?;
        char::from_u32(self.number(base, digits)?)
    }

    fn is_special(&self, character: char, escaped: bool) -> bool {
        let among = |characters: &str| characters.contains(character);
        match (self.dialect, character) {
            (_, '0'..='9' | 'a'..='z' | 'A'..='Z' | '_') => escaped,
            (Dialect::Unescaped, _) if escaped => false,
            (Dialect::Quantifiers, _) if among("+?{") => !escaped,
            (Dialect::Extended, _) if among("+?{()|") => !escaped,
            _ if self.is_perl() && among("()=@%&~") => false,
            (_, '.' | '*' | '[' | '~') => escaped != (self.magic >= Magic::Yes),
            (_, '^' | '$') => escaped == (self.magic == Magic::VeryNo),
            _ => among("()|+=?{@%<>&") && escaped != (self.magic == Magic::Very),
        }
    }

    fn starts_branch(&self) -> bool {
        let last = self.tokens.iter().rfind(|token| !matches!(token, Token::IgnoreCase(_)));
        matches!(last, None | Some(Token::Open(_) | Token::Or | Token::And))
    }

    fn ends_branch(&self) -> bool {
        let rest = self.rest.trim_start_matches("\\c").trim_start_matches("\\C");
        let ends = ["\\|", "\\)", "\\&", "\\n"].iter().any(|end| rest.starts_with(end));
        rest.is_empty() || ends || (self.dialect == Dialect::Extended && rest.starts_with(['|', ')']))
    }

    fn token(&mut self, character: char, escaped: bool) -> Result<Option<Token>, String> {
        let always_anchors = escaped || self.magic == Magic::Very;
        let after_line_break = self.tokens.last() == Some(&Token::Literal('\n'));
        let token = match character {
            _ if !self.is_special(character, escaped) => Token::Literal(character),
            '^' if always_anchors || self.starts_branch() || after_line_break => Token::LineStart,
            '$' if always_anchors || self.ends_branch() => Token::LineEnd,
            '*' if self.starts_branch() || self.tokens.last() == Some(&Token::LineStart) => Token::Literal('*'),
            '*' | '+' | '=' | '?' | '{' | '@' => {
                if self.starts_branch() || matches!(self.tokens.last(), Some(Token::Repeat(_) | Token::Wrap(_))) {
                    return Err(format!("`{character}` has nothing to repeat"));
                }
                match self.repeat(character)? {
                    Token::Repeat(regex) if self.is_perl() && self.eat("?") => Token::Repeat(regex + "?"),
                    token => token,
                }
            }
            '.' => Token::Class(".".to_owned(), false),
            '[' => self.collection(false),
            '(' => {
                let kinds = ["(?:", "(?=", "(?!", "(?<=", "(?<!"];
                Token::Open(kinds.into_iter().find(|kind| self.is_perl() && self.eat(&kind[1..])).unwrap_or(CAPTURE))
            }
            ')' => Token::Close,
            '|' => Token::Or,
            '&' => Token::And,
            '<' => Token::WordStart,
            '>' => Token::WordEnd,
            'b' if self.is_perl() => Token::Class(r"\b".to_owned(), false),
            '1'..='9' => Token::Reference(character as usize - '0' as usize),
            'c' | 'C' => Token::IgnoreCase(character == 'c'),
            'v' | 'm' | 'M' | 'V' => {
                let levels = [('v', Magic::Very), ('m', Magic::Yes), ('M', Magic::No)];
                self.magic = levels.iter().find(|level| level.0 == character).map_or(Magic::VeryNo, |level| level.1);
                return Ok(None);
            }
            'z' if self.eat("s") => Token::MatchStart,
            'z' if self.eat("e") => Token::MatchEnd,
            '%' | '_' | 'z' => {
                let kind = self.next().unwrap_or(' ');
                let token = self.two_letter_token(character, kind);
                token.ok_or_else(|| format!("`\\{character}{kind}` is not a pattern item that stet has"))?
            }
            _ => named_class(character, false).unwrap_or(Token::Literal(control(character).unwrap_or(character))),
        };
        Ok(Some(token))
    }

    fn two_letter_token(&mut self, first: char, kind: char) -> Option<Token> {
        match (first, kind) {
            ('%', '(') => Some(Token::Open("(?:")),
            ('%', '^') => Some(Token::Class(r"\A".to_owned(), true)),
            ('%', '$') => Some(Token::Class(r"(?=\n\z)".to_owned(), true)),
            ('%', _) => self.coded_character(kind).map(Token::Literal),
            ('_', '^') => Some(Token::LineStart),
            ('_', '$') => Some(Token::LineEnd),
            ('_', '.') => Some(Token::Class("(?s:.)".to_owned(), true)),
            ('_', '[') => Some(self.collection(true)),
            ('_', _) => named_class(kind, true),
            _ => None,
        }
    }

    fn repeat(&mut self, character: char) -> Result<Token, String> {
        if character == '@' {
            self.number(10, 9);
            let kinds = [("=", "(?="), ("!", "(?!"), (">", "(?>"), ("<=", "(?<="), ("<!", "(?<!")];
            let kind = kinds.into_iter().find(|kind| self.eat(kind.0));
            return kind.map(|kind| Token::Wrap(kind.1)).ok_or_else(|| "`\\@` needs =, !, >, <= or <!".to_owned());
        }
        if character != '{' {
            return Ok(Token::Repeat(if character == '=' { '?' } else { character }.to_string()));
        }
        let lazy = if self.eat("-") { "?" } else { "" };
        let least = self.number(10, 9);
        let most = if self.eat(",") { self.number(10, 9) } else { least };
        let is_count = least.or(most).is_some() || !self.dialect.forgives() || !lazy.is_empty();
        if !(self.eat("}") || self.eat("\\}")) || !is_count {
            return Err("`\\{` starts a count, such as `\\{2,3}`; a brace is plain `{`".to_owned());
        }
        let least = least.unwrap_or(0);
        Ok(Token::Repeat(match most {
            Some(most) => format!("{{{},{}}}{lazy}", least.min(most), least.max(most)),
            None => format!("{{{least},}}{lazy}"),
        }))
    }

    fn collection(&mut self, mut with_line_break: bool) -> Token {
        let Some(length) = collection_length(self.rest) else { return Token::Literal('[') };
        let after = &self.rest[length + 1..];
        self.rest = &self.rest[..length];
        let (negated, mut members) = (self.eat("^"), String::new());
        while !self.rest.is_empty() {
            if let Some(named) = self.named_members() {
                members += &named;
                continue;
            }
            let first = self.member();
            with_line_break |= first == '\n' && !negated;
            members += &escaped(first);
            if self.rest.len() > 1 && self.eat("-") {
                members += &format!("-{}", escaped(self.member()));
            }
        }
        self.rest = after;
        class(&members, negated, with_line_break)
    }

    fn named_members(&mut self) -> Option<String> {
        let perl_classes = [(r"\w", "0-9A-Za-z_"), (r"\d", "0-9"), (r"\s", r" \t")];
        if let Some((_, members)) = perl_classes.into_iter().find(|class| self.is_perl() && self.eat(class.0)) {
            return Some(members.to_owned());
        }
        let (name, rest) = self.rest.strip_prefix("[:")?.split_once(":]")?;
        name.bytes().all(|byte| byte.is_ascii_lowercase()).then(|| self.rest = rest)?;
        Some(match name {
            "lower" => r"\p{Ll}".to_owned(),
            "upper" => r"\p{Lu}".to_owned(),
            "space" => r" \t\x0b-\x0d".to_owned(),
            "keyword" | "ident" => KEYWORD.to_owned(),
            _ => format!("[:{name}:]"),
        })
    }

    fn member(&mut self) -> char {
        let first = self.next().unwrap_or('\\');
        let rest = self.rest;
        let second = (first == '\\').then(|| self.next()).flatten();
        let meant = second.and_then(|second| match second {
            ']' | '^' | '-' | '\\' => Some(second),
            _ => control(second).or_else(|| self.coded_character(second)),
        });
        meant.unwrap_or_else(|| {
            self.rest = rest;
            first
        })
    }
}
