//! A new file: where it may be, and the line endings and charset that its project declares for it.

use std::path::Path;

use ec4rs::property::{Charset, EndOfLine};
use git2::{AttrCheckFlags, AttrValue, Odb, Repository};
use stet_core::Document;
use stet_core::encoding::{Encoding, Named};

use crate::Workspace;
use crate::error::{Error, Result};
use crate::paths::{Location, work_tree};

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";
const LITTLE_BOM: &[u8] = b"\xFF\xFE";
const BIG_BOM: &[u8] = b"\xFE\xFF";

#[derive(Default)]
struct Declared {
    ending: Option<&'static str>,
    /// The encoding's name, and the BOM that goes with it.
    charset: Option<(String, &'static [u8])>,
}

impl Workspace {
    /// Where a file that is created or moved goes. It makes no folder out of what only a shell or Windows understands.
    ///
    /// ```text
    /// ~/notes.md    $HOME/notes.md    C:/notes.md      refused, unless there is such a folder
    /// $route/page.ts                                   a name like any other
    /// ```
    pub(super) fn locate_new(&self, typed: &str) -> Result<Location> {
        let first = typed.split(['/', '\\']).next().filter(|first| first.len() < typed.len()).unwrap_or("");
        let is_drive = !cfg!(windows) && matches!(first.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
        let variable = first.strip_prefix(['$', '%']).map(|name| name.trim_matches(['{', '}', '%']));
        let is_variable = variable.is_some_and(|name| name.len() > 1 && !name.contains(char::is_lowercase));
        let is_foreign = first.starts_with('~') || is_drive || is_variable;
        if is_foreign && !self.root.base_for(typed).join(first).is_dir() {
            let why = format!("this would make a folder named `{first}`; give a path within the project");
            return Err(Error::about(typed, why));
        }
        if !cfg!(windows) && typed.contains('\\') && !typed.starts_with("./") {
            return Err(Error::about(
                typed,
                "put `/` between folders; for a name with a backslash, start it with `./`",
            ));
        }
        self.locate(typed)
    }

    /// What is declared wins over the endings of a `model` that the text is copied from, but not over `--encoding`.
    pub(super) fn new_document(&self, location: &Location, text: &str, model: Option<&Document>) -> Result<Document> {
        let (path, refused) = (&location.path, |why: &dyn std::fmt::Display| Error::refused(why.to_string()));
        let plain = Document::create(path, text, self.encoding, model).map_err(|why| refused(&why))?;
        let (git, editors) = (attributes(path, self.root.path()).unwrap_or_default(), editorconfig(path));
        let (ending, charset) = (git.ending.or(editors.ending), git.charset.or(editors.charset));
        if plain.notebook().is_some() || (ending.is_none() && charset.is_none()) {
            return Ok(plain);
        }
        let (named, bom) = match charset.filter(|_| self.encoding.is_none()) {
            Some((name, bom)) => (Some(name.parse::<Named>().map_err(|why| refused(&why))?), bom),
            None => (self.encoding, &b""[..]),
        };
        let saved = ending.map_or_else(|| plain.saved_text().into_owned(), |ending| text.replace('\n', ending));
        let bytes = Encoding::decode(bom, named).and_then(|(_, encoding)| encoding.encode(saved));
        bytes
            .and_then(|bytes| Document::decode(path, bytes, self.encoding.or(named.filter(|_| bom.is_empty()))))
            .map_err(|why| refused(&why))
    }
}

fn editorconfig(path: &Path) -> Declared {
    let Ok(properties) = ec4rs::properties_of(path) else { return Declared::default() };
    let ending = properties.get::<EndOfLine>().ok().and_then(|ending| match ending {
        EndOfLine::Lf => Some("\n"),
        EndOfLine::CrLf => Some("\r\n"),
        EndOfLine::Cr => None,
    });
    // Editors write UTF-16 with a BOM.
    let charset = properties.get::<Charset>().ok().and_then(|charset| match charset {
        Charset::Utf8 => None,
        Charset::Utf8Bom => Some(("utf-8", UTF8_BOM)),
        Charset::Latin1 => Some(("latin1", &b""[..])),
        Charset::Utf16Le => Some(("utf-16le", LITTLE_BOM)),
        Charset::Utf16Be => Some(("utf-16be", BIG_BOM)),
    });
    Declared { ending, charset: charset.map(|(name, bom)| (name.to_owned(), bom)) }
}

/// Asks a repository that exists only in memory, so that a project needs no `.git` and its configuration is not read.
fn attributes(path: &Path, root: &Path) -> Option<Declared> {
    path.ancestors().skip(1).find(|folder| folder.join(".gitattributes").is_file())?;
    let top = Some(work_tree(path)).filter(|top| *top != path).unwrap_or(root);
    let mut repository = Repository::from_odb(Odb::new().ok()?).ok()?;
    repository.set_workdir(top, false).ok()?;
    let get = |name| {
        let found = repository.get_attr(path.strip_prefix(top).ok()?, name, AttrCheckFlags::NO_SYSTEM);
        Some(AttrValue::from_string(found.ok()?))
    };
    let value = |name| if let AttrValue::String(value) = get(name)? { Some(value.to_lowercase()) } else { None };
    let ending = match value("eol").filter(|_| get("text") != Some(AttrValue::False)).as_deref() {
        Some("crlf") => Some("\r\n"),
        Some("lf") => Some("\n"),
        _ => None,
    };
    let charset = value("working-tree-encoding").map(|name| match name.as_str() {
        "utf-16" | "utf-16le-bom" => ("utf-16le".to_owned(), LITTLE_BOM),
        "utf-16be-bom" => ("utf-16be".to_owned(), BIG_BOM),
        _ => (name, &b""[..]),
    });
    Some(Declared { ending, charset })
}
