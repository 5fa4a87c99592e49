//! `textDocument/documentSymbol` and `workspace/symbol`. Neither shows lines to an agent, so neither makes a snapshot.

use std::iter::Peekable;
use std::path::Path;
use std::slice::Iter;

use stet_core::document::Reading;
use stet_core::syntax::SymbolKind;
use stet_core::{Document, Source, Symbol};
use stet_workspace::grep::GrepRequest;
use stet_workspace::{Result, View};
use tower_lsp_server::ls_types::{self, DocumentSymbol, Location, SymbolInformation, Uri};

use super::client::Client;
use super::positions::Positions;
use super::roots::Roots;
use super::{extension, lock, uri};

const MOST_RESULTS: usize = 1000;
/// A shorter query matches so much that the search stops once it has enough.
const SELECTIVE_QUERY: usize = 3;

/// An open document may be outside every root, or no file at all.
pub fn of_document(client: &Client, roots: &Roots, uri: &str) -> Option<Vec<DocumentSymbol>> {
    let nested = |source: &Source| {
        let mut positions = Positions::new(source.text().as_str(), client.lone_cr());
        nest(&mut source.symbols().iter().peekable(), 0, &mut positions)
    };
    let open = lock(&client.documents)
        .open
        .get(&uri::key(uri))
        .map(|open| (open.uri.clone(), open.synced.as_ref().map(|synced| synced.text())));
    let path = uri::path_or_uri(uri);
    let text = match open {
        Some((_, Some(text))) => text,
        Some((uri, None)) => extension::fetch(client, &[&uri], &|| true).ok()?.buffers.pop()?.text,
        None => {
            let workspace = roots.workspace(roots.choose(None, Some(&path)), false).ok()?;
            let view = workspace.view(path.to_str()?).ok()?;
            if view.document.notebook().is_none() {
                return Some(nested(view.source()));
            }
            view.document.saved_text().into_owned()
        }
    };
    Some(nested(Document::decode_as(Reading::Lines, &path, text.into_bytes(), None).ok()?.source()))
}

fn nest(symbols: &mut Peekable<Iter<Symbol>>, depth: usize, positions: &mut Positions) -> Vec<DocumentSymbol> {
    let mut siblings = Vec::new();
    while let Some(symbol) = symbols.next_if(|symbol| symbol.depth >= depth) {
        // Clients insist that the name lies inside the whole.
        let start = positions.at(symbol.span.start.min(symbol.name.start));
        let selection_range = positions.range(&symbol.name);
        let children = nest(symbols, symbol.depth + 1, positions);
        #[expect(deprecated, reason = "the struct has no default")]
        siblings.push(DocumentSymbol {
            name: name_of(symbol).to_owned(),
            detail: Some(symbol.signature.clone()),
            kind: kind_of(symbol),
            tags: None,
            deprecated: None,
            range: ls_types::Range::new(start, positions.at(symbol.span.end.max(symbol.name.end))),
            selection_range,
            children: Some(children).filter(|children| !children.is_empty()),
        });
    }
    siblings
}

/// For a client that cannot nest them: each symbol is followed by those inside it, which name it.
pub fn flatten(symbols: Vec<DocumentSymbol>, container: Option<&str>, uri: &Uri) -> Vec<SymbolInformation> {
    let flat = |DocumentSymbol { name, kind, range, children, .. }| {
        let inside = flatten(children.unwrap_or_default(), Some(&name), uri);
        let (location, container_name) = (Location::new(uri.clone(), range), container.map(str::to_owned));
        #[expect(deprecated, reason = "the struct has no default")]
        let own = SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name };
        std::iter::once(own).chain(inside)
    };
    symbols.into_iter().flat_map(flat).collect()
}

/// The symbols whose names hold `query` in any case, best first. `Parser.par` names a container too.
pub fn search(
    client: &Client,
    roots: &Roots,
    query: &str,
    is_wanted: &dyn Fn() -> bool,
) -> Result<Vec<SymbolInformation>> {
    let query = query.trim().to_lowercase().replace("::", ".");
    let last_part = query.rsplit('.').next().unwrap_or_default();
    let mut found = Vec::new();
    let keep_best = |found: &mut Vec<(Rank, SymbolInformation)>| {
        found.sort_by_key(|(rank, _)| *rank);
        found.truncate(MOST_RESULTS);
    };
    for root in roots.all() {
        let workspace = roots.workspace(root, false)?;
        let top = workspace.root().to_string_lossy().into_owned();
        let files = match last_part.split_whitespace().max_by_key(|word| word.len()) {
            Some(word) => {
                let spelled = GrepRequest {
                    pattern: word.into(),
                    paths: vec![top],
                    fixed: true,
                    ignore_case: true,
                    ..GrepRequest::default()
                };
                workspace.search(&spelled)?.files.into_iter().map(|found| found.location).collect()
            }
            None => workspace.files(&top, false)?.1,
        };
        let files: Vec<_> = files.iter().filter(|file| could_have_symbols(&file.path)).collect();
        let work = |_, view: &View| matches(client, view, &query, last_part);
        workspace.stream(&files, work, |_, matched| {
            found.extend(matched.into_iter().flat_map(|(_, matches)| matches));
            if found.len() > 2 * MOST_RESULTS {
                keep_best(&mut found);
            }
            Ok(is_wanted() && (found.len() < MOST_RESULTS || query.chars().count() >= SELECTIVE_QUERY))
        })?;
    }
    keep_best(&mut found);
    Ok(found.into_iter().map(|(_, symbol)| symbol).collect())
}

/// A file with no extension may name its language in its first line.
fn could_have_symbols(path: &Path) -> bool {
    path.extension().is_none() || stet_core::detect_language(path, "").is_some()
}

/// Lower is better: code before data, then the whole name, its start, and anywhere in it.
type Rank = (bool, bool, bool);

fn matches(client: &Client, view: &View, query: &str, last_part: &str) -> Vec<(Rank, SymbolInformation)> {
    let Some(uri) = Uri::from_file_path(&view.location.path) else { return Vec::new() };
    let mut positions = Positions::new(view.text().as_str(), client.lone_cr());
    let matching = view.source().symbols().iter().filter_map(|symbol| {
        let name = name_of(symbol).to_lowercase();
        let is_match = name.contains(last_part) && symbol.path.join(".").to_lowercase().contains(query);
        let container = symbol.path.split_last().filter(|_| is_match)?.1;
        #[expect(deprecated, reason = "the struct has no default")]
        let information = SymbolInformation {
            name: name_of(symbol).to_owned(),
            kind: kind_of(symbol),
            tags: None,
            deprecated: None,
            location: Location::new(uri.clone(), positions.range(&symbol.name)),
            container_name: (!container.is_empty()).then(|| container.join(".")),
        };
        Some(((symbol.kind == SymbolKind::Key, name != last_part, !name.starts_with(last_part)), information))
    });
    matching.collect()
}

/// Clients reject a blank name, which a JSON key may be.
fn name_of(symbol: &Symbol) -> &str {
    symbol.path.last().filter(|name| !name.trim().is_empty()).map_or("\"\"", String::as_str)
}

fn kind_of(symbol: &Symbol) -> ls_types::SymbolKind {
    use ls_types::SymbolKind as Lsp;
    match symbol.kind {
        SymbolKind::Module => Lsp::MODULE,
        SymbolKind::Class => Lsp::CLASS,
        SymbolKind::Struct => Lsp::STRUCT,
        SymbolKind::Enum => Lsp::ENUM,
        SymbolKind::Interface => Lsp::INTERFACE,
        SymbolKind::Type => Lsp::TYPE_PARAMETER,
        SymbolKind::Function => Lsp::FUNCTION,
        SymbolKind::Method => Lsp::METHOD,
        SymbolKind::Constant => Lsp::CONSTANT,
        SymbolKind::Variable => Lsp::VARIABLE,
        SymbolKind::Field => Lsp::FIELD,
        SymbolKind::Key => Lsp::KEY,
        SymbolKind::Heading => Lsp::STRING,
    }
}
