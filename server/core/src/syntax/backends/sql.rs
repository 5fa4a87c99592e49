//! SQL's `BEGIN`, `CASE`, `IF` and `LOOP` that have no `END`, and the reverse.
//!
//! Each of these words has other uses in some dialect, so only those that are laid out as a block's count for sure:
//!
//! ```text
//! BEGIN           needs its END           END;            needs its BEGIN
//! BEGIN;          may have `END;`         SELECT end      may be a column
//! ```

use std::ops::Range;

use crate::syntax::SyntaxError;
use crate::text::Text;
use crate::words::is_word;

/// Bounds on how many blocks of one kind are open.
#[derive(Default)]
struct Open {
    /// Where those start that are sure to be.
    least: Vec<Range<usize>>,
    most: usize,
}

/// `code` is the stretches between comments and literals.
pub fn unmatched_block(text: &Text, code: &[Range<usize>]) -> Option<SyntaxError> {
    let mut plain = vec![b' '; text.len()];
    code.iter().for_each(|code| plain[code.clone()].copy_from_slice(&text.as_str().as_bytes()[code.clone()]));
    let plain = String::from_utf8_lossy(&plain).to_ascii_lowercase();
    let words: Vec<(usize, &str)> = words(&plain).collect();
    let word = |index: usize| words.get(index).map_or("", |word| word.1);
    let [mut blocks, mut ifs, mut loops]: [Open; 3] = Default::default();
    let (mut cases, mut has_transaction) = (0_usize, false);
    for (index, &(at, own)) in words.iter().enumerate() {
        let (before, after) = (word(index.wrapping_sub(1)), word(index + 1));
        let starts_line = || text.as_str()[..at].trim_end_matches([' ', '\t']).ends_with('\n') || at == 0;
        let ends_line = || words.get(index + 1).is_none_or(|next| text.line_of(next.0) > text.line_of(at));
        let (open, is_sure) = match own {
            _ if before == "." || before == "end" && ["case", "if", "loop"].contains(&own) && !starts_line() => {
                continue;
            }
            "begin" if after == ";" => {
                has_transaction = true;
                continue;
            }
            "begin" => {
                let is_placed = starts_line() || ["$", "as", "is", "then", "else"].contains(&before);
                (&mut blocks, is_placed && ends_line() && ![",", ")", "from", "transaction"].contains(&after))
            }
            "case" => {
                cases += 1;
                (&mut blocks, !["@", ":", "$", "[", "%"].contains(&before) && ![",", ")", "]", "="].contains(&after))
            }
            "package" | "compound" => (&mut blocks, false),
            "body" if before == "type" => (&mut blocks, false),
            "if" => {
                let stop = words[index + 1..].iter().find(|word| [";", "then", "when", "if"].contains(&word.1));
                match stop.map(|word| word.1) {
                    Some(";") => continue,
                    stop => (
                        &mut ifs,
                        stop == Some("then") && [";", "begin", "loop", "then", "else"].contains(&before) && cases == 0,
                    ),
                }
            }
            "loop" => (&mut loops, ends_line() && ![",", "select", "by", "from", "join", "as"].contains(&before)),
            "end" => {
                let kind = Some(after).filter(|_| !ends_line()).unwrap_or_default();
                let is_statement =
                    starts_line() && ([";", "$", "end"].contains(&after) || ["if", "loop"].contains(&kind));
                let (open, is_sure) = match kind {
                    "while" | "repeat" | "for" => continue,
                    "if" => (&mut ifs, is_statement),
                    "loop" => (&mut loops, is_statement),
                    _ => {
                        let is_sure = is_statement || cases > 0;
                        cases = cases.saturating_sub(1);
                        (&mut blocks, is_sure)
                    }
                };
                open.least.pop();
                if is_statement && open.most == 0 && !(has_transaction && after == ";") {
                    return Some(SyntaxError::new(at, format!("`{}` has nothing to close", &text[at..at + 3])));
                }
                open.most = open.most.saturating_sub(is_sure.into());
                // A body in dollar quotes ends here, so no later `END IF` is for what it left open.
                let ends_body = is_statement && blocks.most == 0 && (after == "$" || word(index + 2) == "$");
                if ends_body && !(ifs.least.is_empty() && loops.least.is_empty()) {
                    break;
                }
                continue;
            }
            _ => continue,
        };
        open.least.extend(is_sure.then_some(at..at + own.len()));
        open.most += 1;
    }
    let opener = [ifs, loops, blocks].into_iter().find_map(|mut open| open.least.pop())?;
    Some(SyntaxError::new(opener.start, format!("`{}` is never closed", &text[opener])))
}

/// Each word and each mark, and where it starts.
fn words(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = code;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = rest.find(|each| !is_word(each)).unwrap_or(rest.len()).max(rest.chars().next()?.len_utf8());
        let (at, word) = (code.len() - rest.len(), &rest[..length]);
        rest = &rest[length..];
        Some((at, word))
    })
}
