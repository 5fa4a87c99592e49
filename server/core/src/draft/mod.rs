//! Directives on one snapshot, gathered and then turned into the one edit type.
//!
//! Each method takes the directive's script line, so that a later conflict or syntax error can name it.

pub mod checks;
mod fit;
mod matches;
mod near_miss;
mod overlap;
mod pattern;
mod preamble;
mod regex;
mod rewrite;
mod substitute;
mod tidy;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

pub use fit::NewText;
use matches::Flaw;
pub use matches::{Found, Match};
pub use pattern::Pattern;

use crate::edit::{Edit, Replacement};
use crate::place::{Line, Part, Place, Problem};
use crate::resolve::Target;
use crate::script::{Side, Span, Substitution};
use crate::syntax::{Source, SymbolKind};
use crate::text::{Lines, Text, indentation};
use crate::{diff, indent, limits, words};

pub struct Draft {
    source: Arc<Source>,
    claims: Vec<Claim>,
    copied: Vec<Range<usize>>,
    notes: Vec<String>,
    added_bytes: usize,
}

/// One replacement that a directive asks for.
#[derive(Debug, Clone)]
struct Claim {
    line: usize,
    kind: Kind,
    change: Replacement,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A replace, a delete or an insert.
    Text,
    /// A symbol's lines taken out, or lines moved away.
    Removal {
        symbol: Option<SymbolKind>,
        moved: bool,
    },
    /// A match of an `s` or a `rewrite`. One with a flaw is a fault, unless its lines are replaced.
    Substitute {
        flaw: Option<Flaw>,
    },
    Rename,
    Indent,
}

#[derive(Debug, Clone)]
pub struct Compiled {
    pub edit: Edit,
    /// For each replacement, the script line that asked for it.
    pub origins: Vec<usize>,
    pub notes: Vec<String>,
}

impl Compiled {
    /// An edit that all comes from one script line.
    pub fn from_line(line: usize, edit: Edit, notes: Vec<String>) -> Self {
        Self { origins: vec![line; edit.replacements().len()], edit, notes }
    }
}

/// Lines on their way from one place to another.
pub struct Taken {
    source: Arc<Source>,
    lines: Lines,
    /// For a symbol: how many blank lines set it off.
    gap: Option<usize>,
}

impl Taken {
    pub fn as_str(&self) -> &str {
        &self.source.text()[self.source.text().span(self.lines)]
    }
}

impl Draft {
    pub fn new(source: Arc<Source>) -> Self {
        Self { source, claims: Vec::new(), copied: Vec::new(), notes: Vec::new(), added_bytes: 0 }
    }

    pub fn replace(&mut self, line: usize, place: &Place, text: NewText) -> Result<(), Problem> {
        let source = self.source.clone();
        let change = fit::replacing(&source, &place.resolve(&source)?, text, &mut self.notes);
        self.claim(line, Kind::Text, [change])
    }

    pub fn splice(&mut self, line: usize, span: Span, text: &str) -> Result<(), Problem> {
        let range = span.resolve(self.source.text())?;
        self.claim(line, Kind::Text, [Replacement::new(range, text)])
    }

    pub fn insert(&mut self, line: usize, side: Side, places: &[Place], text: &NewText) -> Result<(), Problem> {
        let (source, mut points) = (self.source.clone(), HashSet::new());
        // Fitting parses the text, so it is done once for each margin.
        let mut fitted = HashMap::new();
        for place in places {
            let (at, target) = point(&source, side, place)?;
            if !points.insert(at) {
                return Err(format!("two of its places are the same, at line {}", source.text().line_of(at)).into());
            }
            let margin = target.and_then(|target| fit::margin_beside(&source, &target, side)).unwrap_or_default();
            let text = fitted.entry(margin).or_insert_with_key(|margin| text.clone().fitted(&source, margin));
            self.claim(line, Kind::Text, [Replacement::new(at..at, text.as_str())])?;
        }
        Ok(())
    }

    pub fn delete(&mut self, line: usize, places: &[Place]) -> Result<(), Problem> {
        let source = self.source.clone();
        for target in resolve_all(&source, places)? {
            let symbol =
                target.whole_symbol().filter(|_| target.is_whole_lines(source.text())).map(|symbol| symbol.kind);
            let range = tidy::within_line(source.text(), target.range.clone());
            self.claim(line, Kind::Removal { symbol, moved: false }, [Replacement::new(range, "")])?;
        }
        Ok(())
    }

    /// Takes what a [`Pattern`] found in this draft's source, and gives the number of matches.
    pub fn apply(&mut self, line: usize, found: Found) -> Result<usize, Problem> {
        self.notes.extend(found.notes);
        for Match { change, flaw } in found.matches {
            self.claim(line, Kind::Substitute { flaw }, [change])?;
        }
        Ok(found.count)
    }

    /// A rename whose sites each have their own text, as a shorthand field does.
    pub fn rename_sites(&mut self, line: usize, sites: Vec<Replacement>) -> Result<(), Problem> {
        self.claim(line, Kind::Rename, sites)
    }

    /// `found` is what [`identifiers`] gave for this draft's source.
    pub fn rename(&mut self, line: usize, found: &[Range<usize>], new: &str) -> Result<(), Problem> {
        self.claim(line, Kind::Rename, found.iter().map(|range| Replacement::new(range.clone(), new)))
    }

    pub fn indent(&mut self, line: usize, places: &[Place], by: isize) -> Result<(), Problem> {
        let source = self.source.clone();
        let targets = resolve_all(&source, places)?;
        for lines in Lines::union(targets.iter().map(|target| target.lines(source.text()))) {
            self.grow(lines.count().saturating_mul(by.max(0).unsigned_abs()))?;
            let shifts = indent::shift(&source, lines, by, source.text())?;
            self.claims.extend(shifts.into_iter().map(|change| Claim { line, kind: Kind::Indent, change }));
        }
        Ok(())
    }

    /// The lines of `place` with `changes` made in them, shifted by `by` columns, for use in `home`.
    pub fn copy(
        &mut self,
        place: &Place,
        by: isize,
        changes: &[Substitution],
        home: Option<&Text>,
    ) -> Result<String, Problem> {
        let source = self.source.clone();
        let (text, target) = (source.text(), place.resolve(&source)?);
        self.grow(target.range.len() + target.lines(text).count() * by.max(0).unsigned_abs())?;
        self.copied.push(target.range.clone());
        let mut made = Vec::new();
        for change in changes {
            let found = Pattern::substitution(change)?.find_in(&source, std::slice::from_ref(place))?;
            for Match { change: Replacement { range, text: new }, flaw } in found.matches {
                if let Some(flaw) = flaw {
                    return Err(flaw.problem(text, range));
                }
                self.grow(new.len())?;
                // The indentation that it only quotes is the shift's to change.
                let quoted = diff::shared_ends(indentation(&text[range.clone()]), &new).0;
                made.push(Replacement::new(range.start + quoted..range.end, &new[quoted..]));
            }
        }
        if !target.is_whole_lines(text) {
            let copy = altered(text, target.range, made)?;
            return Ok(format!("{}{}\n", " ".repeat(by.max(0).unsigned_abs()), copy.trim_end()));
        }
        made.extend(shifts(&source, target.lines(text), by, home.unwrap_or(text))?);
        altered(text, target.range, made)
    }

    /// The first half of a move.
    pub fn take(&mut self, line: usize, place: &Place) -> Result<Taken, Problem> {
        let source = self.source.clone();
        let (text, target) = (source.text(), place.resolve(&source)?);
        let lines = target.lines(text);
        if !target.is_whole_lines(text) {
            return Err(shares_a_line(lines));
        }
        let symbol = target.whole_symbol().map(|symbol| symbol.kind);
        self.claim(line, Kind::Removal { symbol, moved: true }, [Replacement::new(target.range.clone(), "")])?;
        Ok(Taken { lines, gap: symbol.map(|_| tidy::customary_gap(text, lines)), source: self.source.clone() })
    }

    /// The second half of a move.
    pub fn put(&mut self, line: usize, side: Side, place: &Place, taken: &Taken) -> Result<(), Problem> {
        let source = self.source.clone();
        let text = source.text();
        let (at, target) = point(&source, side, place)?;
        let margin = target.as_ref().and_then(|target| fit::margin_beside(&source, target, side));
        let own = fit::margin_of(taken.as_str());
        let by = match margin.filter(|_| taken.gap.is_some() || own.is_empty()) {
            Some(margin) => indent::columns(&margin).cast_signed() - indent::columns(own).cast_signed(),
            None => 0,
        };
        let from = taken.source.text();
        let mut moved = altered(from, from.span(taken.lines), shifts(&taken.source, taken.lines, by, text)?)?;
        if let Some(own_gap) = taken.gap {
            let neighbour = target.filter(|target| target.whole_symbol().is_some());
            let gap = neighbour.map(|target| tidy::customary_gap(text, target.lines(text))).filter(|&gap| gap > 0);
            moved = tidy::set_off(text, at, &moved, gap.unwrap_or(own_gap));
        }
        self.claim(line, Kind::Text, [Replacement::new(at..at, moved)])
    }

    /// Takes an edit that was made elsewhere, such as by a vi script.
    pub fn adopt(&mut self, line: usize, edit: &Edit, notes: Vec<String>) -> Result<(), Problem> {
        self.notes.extend(notes);
        self.claim(line, Kind::Text, edit.replacements().iter().cloned())
    }

    /// What the latest directive asks for, which is on script line `line`.
    pub fn changes_of(&self, line: usize) -> impl Iterator<Item = &Replacement> + Clone {
        let earlier = self.claims.iter().rposition(|claim| claim.line != line).map_or(0, |index| index + 1);
        self.claims[earlier..].iter().map(|claim| &claim.change)
    }

    /// What all the directives so far ask for.
    pub fn changes(&self) -> impl Iterator<Item = &Replacement> {
        self.claims.iter().map(|claim| &claim.change)
    }

    /// Forgets what a faulty directive had claimed before it failed.
    pub fn withdraw(&mut self, line: usize) {
        while self.claims.pop_if(|claim| claim.line == line).is_some() {}
    }

    /// The edit of the directives that agree, and the faults of those that do not, each with its script line.
    pub fn finish(mut self) -> (Compiled, Vec<(usize, Problem)>) {
        let text = self.source.text();
        let is_copied = |claim: &Claim| self.copied.iter().any(|copied| copied.contains(&claim.change.range.start));
        if self.claims.iter().any(|claim| claim.kind == Kind::Rename && is_copied(claim)) {
            self.notes.push("copied lines are the snapshot's, so the rename is not in them".to_owned());
        }
        let (mut claims, faults) = overlap::settle(text, self.claims);
        tidy::round_removals(text, &mut claims);
        claims.retain(|claim| text[claim.change.range.clone()] != claim.change.text);
        let (origins, replacements) = claims.into_iter().map(|claim| (claim.line, claim.change)).unzip();
        (Compiled { edit: Edit::from_sorted(replacements), origins, notes: self.notes }, faults)
    }

    fn claim(
        &mut self,
        line: usize,
        kind: Kind,
        changes: impl IntoIterator<Item = Replacement>,
    ) -> Result<(), Problem> {
        for change in changes {
            self.grow(change.text.len())?;
            self.claims.push(Claim { line, kind, change });
        }
        Ok(())
    }

    fn grow(&mut self, bytes: usize) -> Result<(), Problem> {
        // Copied text is counted as it is read and again as it is placed.
        self.added_bytes = self.added_bytes.saturating_add(bytes);
        if self.added_bytes > 2 * limits::FILE_BYTES { Err(limits::too_large("the new text").into()) } else { Ok(()) }
    }
}

/// Where a rename of `old` applies, which may be nowhere.
pub fn identifiers(source: &Source, old: &str) -> Result<Vec<Range<usize>>, Problem> {
    let with_quoted = |mut found: Vec<Range<usize>>| {
        found.extend(crate::references::within::quoted(source, old, &found));
        found.sort_unstable_by_key(|range| range.start);
        found
    };
    source.identifiers(old).map(with_quoted).ok_or_else(|| match source.unparsed() {
        Some(unparsed) => format!("the file is {unparsed}, so use `s` with the flag g").into(),
        None => "stet knows no identifiers in this kind of file, so use `s` with the flag g".into(),
    })
}

fn resolve_all<'a>(source: &'a Source, places: &[Place]) -> Result<Vec<Target<'a>>, Problem> {
    places.iter().map(|place| place.resolve(source)).collect()
}

/// Where lines that go before or after `place` start.
fn point<'a>(source: &'a Source, side: Side, place: &Place) -> Result<(usize, Option<Target<'a>>), Problem> {
    let text = source.text();
    let names_the_top = match side {
        Side::After => place.is_line(Line::Number(0)) || (text.is_empty() && place.is_line(Line::Last)),
        Side::Before => text.is_empty() && place.is_line(Line::Number(1)),
    };
    if names_the_top {
        return Ok((0, None));
    }
    let target = place.resolve(source)?;
    let at = if side == Side::Before { target.range.start } else { target.range.end };
    let line = text.line_of(at);
    if target.symbol.is_some_and(|(_, part)| part == Part::Head)
        && fit::starts_with_comment(&text.as_str()[at..])
        && !text.is_line_start(at)
    {
        return Ok((text.line_start(line + 1), Some(target)));
    }
    if text.is_line_start(at) { Ok((at, Some(target))) } else { Err(shares_a_line(Lines::one(line))) }
}

fn shares_a_line(lines: Lines) -> Problem {
    let which = if lines.count() == 1 { "line" } else { "lines" };
    Problem::showing(
        format!("that symbol shares {which} {lines} with other code; use line numbers or `s`"),
        [Lines::one(lines.first)],
    )
}

fn shifts(source: &Source, lines: Lines, by: isize, home: &Text) -> Result<Vec<Replacement>, Problem> {
    if by == 0 { Ok(Vec::new()) } else { indent::shift(source, lines, by, home) }
}

/// What `range` of `text` is after `changes`, which lie within it.
fn altered(text: &Text, range: Range<usize>, mut changes: Vec<Replacement>) -> Result<String, Problem> {
    changes
        .iter_mut()
        .for_each(|change| change.range = change.range.start - range.start..change.range.end - range.start);
    let edit = Edit::new(changes).map_err(|_| "two parts of the copy change the same text; each means the snapshot")?;
    Ok(edit.apply(&text[range]))
}

fn quoted(text: &str) -> String {
    format!("`{}`", words::glimpse(text, 60))
}
