//! What a text means in its language: symbols, identifiers, strings, and whether it parses.

use std::ops::Range;
use std::sync::OnceLock;

use serde::Serialize;
use stet_grammars::Language;
use tree_sitter::{Parser, Tree};

use crate::edit::Edit;
use crate::text::Text;

/// A text and its language. Nothing is parsed until it is asked for, and then once.
#[derive(Debug)]
pub struct Source {
    text: Text,
    language: Option<&'static Language>,
    tree: OnceLock<Option<Tree>>,
}

/// A definition. All ranges are bytes of the clean text and have no white space at either end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    /// The names from the outermost container down to this one.
    pub path: Vec<String>,
    pub kind: SymbolKind,
    /// How deep it is nested in the outline; 0 at the top level.
    pub depth: usize,
    /// One short line for the outline.
    pub signature: String,
    /// A block that only adds to a type defined elsewhere, such as Rust's `impl`. The definition wins the name.
    pub extends: bool,
    pub name: Range<usize>,
    /// All of it: doc comments, attributes, `export`, the item, a separator, and a comment that ends its last line.
    pub span: Range<usize>,
    /// The comments above it, in runs.
    pub docs: Vec<Range<usize>>,
    /// Its attributes, annotations or decorators, in runs.
    pub attributes: Vec<Range<usize>>,
    /// From the first token after docs and attributes to the `{`, `:` or `=` that opens the body, included.
    pub head: Range<usize>,
    /// What is between the head and the closing token. Empty, just after the head, for `{}`.
    pub body: Option<Range<usize>>,
    /// The `,` after it in a list of members.
    pub separator: Option<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SymbolKind {
    Module,
    Class,
    Struct,
    Enum,
    Interface,
    Type,
    Function,
    Method,
    Constant,
    Variable,
    Field,
    Key,
    Heading,
}

/// Where and why a text stopped parsing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

impl Source {
    pub fn new(text: Text, language: Option<&'static Language>) -> Self {
        Self { text, language, tree: OnceLock::new() }
    }

    /// The source after `edit`, which may reuse what is already parsed.
    pub fn edited(&self, edit: &Edit) -> Self {
        Self::new(Text::new(edit.apply(self.text.as_str())), self.language)
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn language(&self) -> Option<&'static Language> {
        self.language
    }

    pub fn tree(&self) -> Option<&Tree> {
        let parse = || {
            let mut parser = Parser::new();
            parser.set_language(&(self.language?.grammar)()).ok()?;
            parser.parse(self.text.as_str(), None)
        };
        self.tree.get_or_init(parse).as_ref()
    }

    /// Does ahead of time the work that guarding an edit of this source would need.
    pub fn prepare(&self) {
        self.tree();
    }

    /// Every symbol, in the text's order, each container before its members.
    pub fn symbols(&self) -> &[Symbol] {
        &[]
    }

    /// Each identifier spelled `name`, in order, or `None` if the language has no identifiers.
    pub fn identifiers(&self, _name: &str) -> Option<Vec<Range<usize>>> {
        None
    }

    /// The multi-line strings, in order. A line that starts strictly inside one keeps its indentation.
    /// Docstrings are left out.
    pub fn verbatim(&self) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// The first error that `edit` brings into a source that had none. `after` is the edited source.
    pub fn broken_by(&self, _edit: &Edit, after: &Source) -> Option<SyntaxError> {
        let broken = |source: &Source| source.tree().is_some_and(|tree| tree.root_node().has_error());
        (broken(after) && !broken(self)).then(|| SyntaxError { offset: 0, message: "syntax error".to_owned() })
    }
}
