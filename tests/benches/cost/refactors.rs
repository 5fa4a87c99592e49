//! Refactors of real files. A seeded draw picks the function; plain text operations make the expected result.

use stet_core::syntax::SymbolKind;
use stet_core::text::indentation;
use stet_core::words::is_word;
use stet_core::{Lines, Source, Symbol, Text, detect_language};
use stet_tests::corpus::{self, Change, Releases};

use crate::Case;
use crate::diff::shifted;
use crate::stet::file;
use crate::words::Grain;

type Maker = fn(&Function) -> Option<Case>;

const KINDS: [(&str, Maker); 6] = [
    ("Rename in a file", |function| function.rename(false)),
    ("Rename across files", |function| function.rename(true)),
    ("Move in a file", |function| function.move_to_end()),
    ("Move to another file", |function| function.move_to_next_file()),
    ("Wrap a body", |function| function.wrap()),
    ("Extract a function", |function| function.extract()),
];

struct File {
    path: String,
    source: Source,
}

struct Function<'a> {
    releases: &'a Releases,
    package: &'a [File],
    index: usize,
    symbol: &'a Symbol,
}

/// For each kind, up to two cases from the last release of each package.
pub fn all() -> Vec<(&'static str, Vec<Case>)> {
    let mut kinds = KINDS.map(|(kind, _)| (kind, Vec::new()));
    for releases in corpus::STANDARD {
        let folder = corpus::fetch(releases.registry, releases.name, releases.versions.last().unwrap());
        let parse = |(path, text): (String, String)| File {
            source: Source::new(Text::new(text.as_str()), detect_language(path.as_ref(), "")),
            path,
        };
        let sources = corpus::sources(&folder, releases.extension).into_iter();
        let package: Vec<File> = sources.filter(|(_, text)| text.ends_with('\n')).map(parse).collect();
        let symbols =
            package.iter().enumerate().flat_map(|(i, file)| file.source.symbols().iter().map(move |s| (i, s)));
        let mut functions: Vec<Function> = symbols
            .filter(|(_, symbol)| matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method))
            .map(|(index, symbol)| Function { releases, package: &package, index, symbol })
            .collect();
        let mut random = fastrand::Rng::with_seed(1);
        for ((_, make), (_, cases)) in KINDS.iter().zip(&mut kinds) {
            random.shuffle(&mut functions);
            cases.extend(functions.iter().filter_map(make).take(2));
        }
    }
    kinds.into()
}

impl Function<'_> {
    fn text(&self) -> &Text {
        self.package[self.index].source.text()
    }

    fn name(&self) -> &str {
        self.symbol.path.last().unwrap()
    }

    fn case(&self, edited: impl IntoIterator<Item = (usize, String)>, scripts: Vec<String>) -> Option<Case> {
        let change = |(index, after): (usize, String)| Change {
            origin: self.releases.name.to_owned(),
            path: self.package[index].path.clone(),
            before: self.package[index].source.text().as_str().to_owned(),
            after,
        };
        let name = format!("{} {} {}", self.releases.name, self.package[self.index].path, self.name());
        Some(Case { name, files: edited.into_iter().map(change).collect(), scripts })
    }

    /// Renames every whole word, in comments too, as a person would want.
    fn rename(&self, across_files: bool) -> Option<Case> {
        let (old, new) = (self.name(), format!("try_{}", self.name()));
        if old.len() < 8 || old.starts_with("__") || !old.chars().all(is_word) {
            return None;
        }
        let mut uses = 0;
        let mut edited = Vec::new();
        for (index, each) in self.package.iter().enumerate() {
            let text = each.source.text().as_str();
            let is_whole = |&at: &usize| [at, at + old.len()].iter().all(|&end| Grain::Words.splits(text, end));
            let starts: Vec<usize> = text.match_indices(old).map(|(at, _)| at).filter(is_whole).collect();
            if !starts.is_empty() {
                let mut after = text.to_owned();
                starts.iter().rev().for_each(|&at| after.replace_range(at..at + old.len(), &new));
                uses += starts.len();
                edited.push((index, after));
            }
        }
        let glob = format!("**/*.{}", self.releases.extension);
        let is_taken = self.package.iter().any(|each| each.source.text().as_str().contains(&new));
        let (files, target) = if across_files { (3..=20, &glob) } else { (1..=1, &self.package[self.index].path) };
        if is_taken || uses < 4 || !files.contains(&edited.len()) {
            return None;
        }
        let scripts = [format!("@@ rename {old} {new}\n"), format!("@@ s/{old}/{new}/g\n")];
        self.case(edited, scripts.map(|directive| format!("@@@ {target}\n{directive}")).into())
    }

    /// Its lines with the blank ones above, if it is a top-level function of a usual size with code on both sides.
    fn movable(&self) -> Option<Lines> {
        let lines = self.text().lines_of(&self.symbol.span);
        let first = (1..lines.first).rfind(|&number| !self.text().is_blank(number))? + 1;
        let stands_apart = first < lines.first && lines.last + 40 < self.text().line_count();
        let fits = self.symbol.depth == 0 && (8..=80).contains(&lines.count());
        (fits && stands_apart).then_some(Lines { first, last: lines.last })
    }

    fn with(&self, lines: Lines, replacement: &str) -> String {
        let mut text = self.text().as_str().to_owned();
        text.replace_range(self.text().span(lines), replacement);
        text
    }

    fn move_to_end(&self) -> Option<Case> {
        let lines = self.movable()?;
        let after = self.with(lines, "") + &self.text()[self.text().span(lines)];
        self.case([(self.index, after)], vec![format!("@@@ {}\n@@ move {lines} after $\n", file(0))])
    }

    fn move_to_next_file(&self) -> Option<Case> {
        let lines = self.movable()?;
        let target = [self.package.get(self.index + 1)?.source.text().as_str(), &self.text()[self.text().span(lines)]];
        let script = format!("@@@ {}\n@@ move {} {lines} after $\n", file(1), file(0));
        self.case([(self.index, self.with(lines, "")), (self.index + 1, target.concat())], vec![script])
    }

    /// The body's lines, if there are a usual number, in braces or under a colon, with no string across them.
    fn body(&self) -> Option<Lines> {
        let (text, body) = (self.text(), self.symbol.body.as_ref()?);
        let lines = text.lines_of(body);
        let is_own_lines = text[text.span(lines)].trim() == &text[body.clone()];
        let opens = lines.first > 1 && text.line(lines.first - 1).ends_with(['{', ':']);
        let has_long_string = ["\"\"\"", "`", "r#", "\\\n"].iter().any(|mark| text[body.clone()].contains(mark));
        (is_own_lines && opens && !has_long_string && (8..=60).contains(&lines.count())).then_some(lines)
    }

    fn shift(&self, lines: Lines, columns: isize) -> Option<String> {
        lines.numbers().map(|number| Some(shifted(self.text().line(number), columns)? + "\n")).collect()
    }

    /// The columns in one level of indentation, by language.
    fn step(&self) -> usize {
        if self.releases.extension == "ts" { 2 } else { 4 }
    }

    fn wrap(&self) -> Option<Case> {
        let (lines, step) = (self.body()?, self.step());
        let margin = indentation(self.text().line(lines.first));
        let (open, close) = match self.releases.extension {
            "py" => ("with lock:", String::new()),
            "rs" => ("span.in_scope(|| {", format!("{margin}}})\n")),
            _ => ("try {", format!("{margin}}} finally {{\n{margin}  release();\n{margin}}}\n")),
        };
        let after = self.with(lines, &format!("{margin}{open}\n{}{close}", self.shift(lines, step as isize)?));
        let script = format!("@@@ {}\n@@ {lines}\n{margin}{open}\n@@ copy {lines} +{step}\n{close}", file(0));
        self.case([(self.index, after)], vec![script])
    }

    /// Takes the inside of the body's first long `if`, `for` or `while` out into a function at the file's end.
    fn extract(&self) -> Option<Case> {
        let (text, body) = (self.text(), self.body()?);
        let depth = |number: usize| indentation(text.line(number)).len();
        let inside = |opener: usize| {
            let line = text.line(opener).trim();
            let opens =
                ["if ", "for ", "while "].iter().any(|word| line.starts_with(word)) && line.ends_with(['{', ':']);
            let deeper = (opener + 1..=body.last).take_while(|&n| text.is_blank(n) || depth(n) > depth(opener));
            let lines = Lines { first: opener + 1, last: deeper.filter(|&n| !text.is_blank(n)).last()? };
            (opens && lines.count() >= 6 && !text.is_blank(lines.first)).then_some(lines)
        };
        let lines = body.numbers().find_map(inside)?;
        let columns = self.step() as isize - depth(lines.first) as isize;
        let (call, open, close) = match self.releases.extension {
            "py" => ("handle_item(item, state)", "\n\ndef handle_item(item, state):\n", ""),
            "rs" => ("handle_item(item, state);", "\nfn handle_item(item: &Item, state: &mut State) {\n", "}\n"),
            _ => ("handleItem(item, state);", "\nfunction handleItem(item: Item, state: State) {\n", "}\n"),
        };
        let call = format!("{}{call}\n", indentation(text.line(lines.first)));
        let after = [&self.with(lines, &call), open, &self.shift(lines, columns)?, close].concat();
        let script =
            format!("@@@ {}\n@@ {lines}\n{call}@@ after $\n{open}@@ copy {lines} {columns:+}\n{close}", file(0));
        self.case([(self.index, after)], vec![script])
    }
}
