//! Turns a pattern's tokens into the regex library's syntax.

use super::tokens::{CAPTURE, Token, escaped};
use crate::limits;

/// `\zs` and `\ze` become empty groups, which keeps the pattern on the library's linear-time engine.
#[derive(Debug, Default)]
pub struct Translation {
    pub regex: String,
    /// The regex's group for each of the pattern's, and for each mark of the match's start and end.
    pub groups: Vec<usize>,
    pub starts: Vec<usize>,
    pub ends: Vec<usize>,
}

/// The indexes of each group's two tokens, and those of the tokens that have no partner.
fn pairs(tokens: &[Token]) -> (Vec<(usize, usize)>, Vec<usize>) {
    let (mut pairs, mut open, mut lone) = (Vec::new(), Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Open(_) => open.push(at),
            Token::Close => match open.pop() {
                Some(start) => pairs.push((start, at)),
                None => lone.push(at),
            },
            _ => {}
        }
    }
    (pairs, [lone, open].concat())
}

fn make_text(token: &mut Token) {
    *token = Token::Literal(if *token == Token::Close { ')' } else { '(' });
}

pub fn lone_parentheses_as_text(tokens: &mut [Token]) {
    pairs(tokens).1.into_iter().for_each(|at| make_text(&mut tokens[at]));
}

/// Takes groups that nothing repeats, refers to or divides as parentheses. Says whether there were any.
pub fn unused_groups_as_text(tokens: &mut [Token]) -> bool {
    if tokens.iter().any(|token| matches!(token, Token::Reference(_))) {
        return false;
    }
    let mut unused = pairs(tokens).0;
    unused.retain(|&(open, close)| {
        tokens[open] == Token::Open(CAPTURE)
            && !matches!(tokens.get(close + 1), Some(Token::Repeat(_) | Token::Wrap(_)))
            && !tokens[open..close].iter().any(|token| matches!(token, Token::Or | Token::And))
    });
    unused.iter().flat_map(|&(open, close)| [open, close]).for_each(|at| make_text(&mut tokens[at]));
    !unused.is_empty()
}

/// The longest text that every match holds.
pub fn required_text(tokens: &[Token]) -> String {
    let (mut runs, mut depth) = (vec![String::new()], 0_isize);
    for (at, token) in tokens.iter().enumerate() {
        let is_optional = matches!(tokens.get(at + 1), Some(Token::Repeat(_) | Token::Wrap(_)));
        match (token, runs.last_mut()) {
            (Token::Or, _) if depth == 0 => return String::new(),
            (&Token::Literal(character), Some(run)) if depth == 0 && !is_optional => run.push(character),
            _ => runs.push(String::new()),
        }
        depth += isize::from(matches!(token, Token::Open(_))) - isize::from(*token == Token::Close);
    }
    runs.into_iter().max_by_key(String::len).unwrap_or_default()
}

/// In Vim a word also ends where the script changes.
fn word_edge(behind: &str, ahead: &str) -> String {
    let scripts = [
        r"\x{3040}-\x{309f}",
        r"\x{30a0}-\x{30ff}",
        r"\x{3300}-\x{9fff}",
        r"\x{ac00}-\x{d7a3}",
        r"\x{1f000}-\x{1faff}",
    ];
    let others = format!(r"\w&&[^{}]", scripts.concat());
    let edges = scripts.into_iter().chain([&*others]).map(|class| format!("{behind}[{class}]){ahead}[{class}])"));
    format!("(?:{})", edges.collect::<Vec<_>>().join("|"))
}

/// With `skips`, the regex is for an anchored search, and finds the first match that starts on that line.
/// `complex_script` is for text with combining marks or words of several scripts, and is slower.
pub fn translate(
    tokens: &[Token],
    ignore_case: bool,
    skips: bool,
    complex_script: bool,
) -> Result<Translation, String> {
    if let Some(&lone) = pairs(tokens).1.first() {
        return Err(format!("`\\{}` has no partner", if tokens[lone] == Token::Close { ')' } else { '(' }));
    }
    let mut result = Translation { starts: if skips { vec![1] } else { Vec::new() }, ..Translation::default() };
    let mut regex = format!("(?m{}){}(?:", if ignore_case { "i" } else { "" }, if skips { ".*?()" } else { "" });
    // Where the last atom, the current branch, and the groups round them start.
    let (mut atom, mut branch, mut outer) = (regex.len(), regex.len(), Vec::new());
    for token in tokens {
        let (start, next_group) = (regex.len(), result.groups.len() + result.starts.len() + result.ends.len() + 1);
        match token {
            &Token::Literal(character) => regex += &escaped(character),
            Token::Class(class, _) if complex_script && !class.starts_with('\\') => {
                regex += &format!(r"(?:{class}\p{{M}}*+)")
            }
            Token::Class(class, _) => regex += class,
            Token::Open(_) if outer.len() == limits::DEPTH => return Err("its groups nest too deeply".to_owned()),
            Token::Open(kind) => {
                result.groups.extend((*kind == CAPTURE).then_some(next_group));
                regex += kind;
                outer.push((start, std::mem::replace(&mut branch, regex.len())));
            }
            Token::Close => {
                (atom, branch) = outer.pop().unwrap_or_default();
                regex.push(')');
                continue;
            }
            Token::Or | Token::And => {
                regex.insert_str(branch, if *token == Token::And { "(?=" } else { "" });
                regex.push(if *token == Token::And { ')' } else { '|' });
                branch = regex.len();
            }
            Token::Repeat(repeat) => regex += repeat,
            Token::Wrap(kind) => {
                regex.insert_str(atom, kind);
                regex.push(')');
            }
            Token::LineStart => regex.push('^'),
            Token::LineEnd => regex.push('$'),
            Token::WordStart if complex_script => regex += &word_edge("(?<!", "(?="),
            Token::WordEnd if complex_script => regex += &word_edge("(?<=", "(?!"),
            Token::WordStart => regex += r"\<",
            Token::WordEnd => regex += r"\>",
            Token::MatchStart | Token::MatchEnd => {
                let marks = if *token == Token::MatchStart { &mut result.starts } else { &mut result.ends };
                marks.push(next_group);
                regex += "()";
            }
            Token::Reference(number) => {
                let group = result.groups.get(number - 1).ok_or_else(|| format!("`\\{number}` has no group"))?;
                regex += &format!("\\k<{group}>");
            }
            Token::IgnoreCase(_) => continue,
        }
        atom = start;
    }
    Ok(Translation { regex: regex + ")", ..result })
}
