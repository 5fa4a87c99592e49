//! Changes that only spell plain names differently, as a rename does. They parse as the old text did.

use stet_grammars::Language;

use crate::edit::Hunk;
use crate::text::Text;

pub fn only_respells(language: &Language, hunk: &Hunk, before: &Text, after: &Text) -> bool {
    let Some(reserved) = language.reserved else { return false };
    let mut lines = hunk.before.clone().zip(hunk.after.clone());
    hunk.before.len() == hunk.after.len()
        && lines.all(|(old, new)| line_respells(reserved, before.line(old), after.line(new)))
}

fn line_respells(reserved: &str, old: &str, new: &str) -> bool {
    let is_plain = |piece: &[u8]| {
        let is_name = piece.len() > 1 && (piece[0].is_ascii_alphabetic() || piece[0] == b'_') && piece.is_ascii();
        is_name && !reserved.split_ascii_whitespace().any(|word| word.as_bytes() == piece)
    };
    let (old, new) = (pieces(old), pieces(new));
    let is_harmless = |index: usize| {
        // Beside a quote or a mark, a word may be a character, a prefix or part of an escape.
        let neighbours = [
            index.checked_sub(1).and_then(|before| old[before].last()),
            old.get(index + 1).and_then(|after| after.first()),
        ];
        is_plain(old[index])
            && is_plain(new[index])
            && !neighbours.into_iter().flatten().any(|byte| b"'\"#".contains(byte))
    };
    let has_escapes = old.iter().any(|piece| piece.contains(&b'\\'));
    old.len() == new.len() && !has_escapes && (0..old.len()).all(|index| old[index] == new[index] || is_harmless(index))
}

/// Words, and the runs between them.
fn pieces(line: &str) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    line.as_bytes().chunk_by(|a, b| is_word(a) == is_word(b)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_list_of_reserved_words_has_all_its_grammars_keywords() {
        for (language, reserved) in stet_grammars::LANGUAGES.iter().filter_map(|each| Some((each, each.reserved?))) {
            let grammar = (language.grammar)();
            let tokens = (0..grammar.node_kind_count() as u16)
                .filter(|&id| grammar.node_kind_is_visible(id) && !grammar.node_kind_is_named(id));
            for word in tokens
                .filter_map(|id| grammar.node_kind_for_id(id))
                .filter(|word| word.starts_with(char::is_alphabetic))
            {
                assert!(!line_respells(reserved, word.trim_end_matches('!'), "plain"), "{word}");
            }
        }
    }

    #[test]
    fn only_plain_names_may_differ() {
        let check = |old, new| line_respells("mut fn", old, new);
        assert!(check("let old = old.go(1);", "let new_2 = new_2.run(1);"));
        for (old, new) in [
            ("let mut old", "let foo old"),
            ("go(old)", "go(fn)"),
            ("go(old)", "go(old"),
            ("go(old)", "go(1x)"),
            ("go(old)", "go(né)"),
            ("go('a')", "go('ab')"),
            ("br\"x\"", "xy\"x\""),
            ("\"\\u{ab}\"", "\"\\u{zz}\""),
        ] {
            assert!(!check(old, new), "{new}");
        }
    }
}
