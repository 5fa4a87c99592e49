//! Parses a script and compiles it. The input is a file extension on a line of its own, a text, a NUL and the script.

#![no_main]

use std::path::Path;
use std::sync::Arc;

use stet_core::draft::{Draft, NewText, Pattern};
use stet_core::place::Problem;
use stet_core::script::{self, Action, Directive, Piece};
use stet_core::{Source, Text, detect_language};

// libFuzzer's hook would abort on a parser's panic too, which stet catches. Any other panic is still a find.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |input: &str| {
    let Some((file, script)) = input.split_once('\0') else { return };
    let (extension, text) = file.split_once('\n').unwrap_or(("txt", file));
    let source = Arc::new(Source::new(Text::new(text), detect_language(Path::new(&format!("file.{extension}")), "")));
    let parsed = script::parse(script);

    let faulty: Vec<usize> = parsed.malformed.iter().map(|malformed| malformed.line).collect();
    assert!(faulty.iter().all(|&line| line <= script.split('\n').count()));
    if let Ok(rest) = script::without(script, &faulty) {
        script::parse(&rest);
    }

    let mut draft = Draft::new(source.clone());
    for directive in parsed.sections.iter().flat_map(|section| &section.directives) {
        if add(&mut draft, &source, directive).is_err() {
            draft.withdraw(directive.line);
        }
    }
    let (compiled, _) = draft.finish();
    let (text, edit) = (source.text().as_str(), &compiled.edit);
    assert_eq!(compiled.origins.len(), edit.replacements().len());
    assert_eq!(edit.inverse(text).apply(&edit.apply(text)), text);
});

/// Every directive means the one text, whatever file it names.
fn add(draft: &mut Draft, source: &Source, Directive { line, action }: &Directive) -> Result<(), Problem> {
    match action {
        Action::Replace { place, text } => new_text(draft, text).and_then(|text| draft.replace(*line, place, text)),
        Action::Insert { side, places, text } => {
            new_text(draft, text).and_then(|text| draft.insert(*line, *side, places, &text))
        }
        Action::Splice { span, text } => draft.splice(*line, *span, text),
        Action::Delete(places) => draft.delete(*line, places),
        Action::Substitute { places, changes } => changes.iter().try_for_each(|change| {
            draft.apply(*line, Pattern::substitution(change)?.find_in(source, places)?).map(drop)
        }),
        Action::Rewrite { places, rewrite } => {
            Pattern::Rewrite(rewrite).find_in(source, places).and_then(|found| draft.apply(*line, found)).map(drop)
        }
        Action::Rename { old, new, .. } => draft.rename(*line, &source.identifiers(old).unwrap_or_default(), new),
        Action::Indent { places, by } => draft.indent(*line, places, *by),
        Action::Move { place, side, to, .. } => {
            draft.take(*line, place).and_then(|taken| draft.put(*line, *side, to, &taken))
        }
        Action::Vi(_) | Action::RenameSymbol(_) => Ok(()),
    }
}

fn new_text(draft: &mut Draft, pieces: &[Piece]) -> Result<NewText, Problem> {
    let mut text = NewText::default();
    for piece in pieces {
        match piece {
            Piece::Typed(lines) => text.push(lines, false),
            Piece::Copy { place, by, changes, .. } => text.push(&draft.copy(place, *by, changes, None)?, *by == 0),
        }
    }
    Ok(text)
}
