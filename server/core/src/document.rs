//! One version of one file: its bytes, its blob id, and the clean text that they stand for.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use sha1::{Digest, Sha1};

use crate::edit::Edit;
use crate::encoding::{Encoding, EncodingError, Named};
use crate::endings::Endings;
use crate::syntax::Source;
use crate::text::Text;

#[derive(Debug)]
pub struct Document {
    bytes: Vec<u8>,
    blob: OnceLock<String>,
    named: Option<Named>,
    encoding: Encoding,
    endings: Endings,
    source: Arc<Source>,
}

impl Document {
    /// `path` only says which language it is.
    pub fn decode(path: &Path, bytes: Vec<u8>, named: Option<Named>) -> Result<Self, EncodingError> {
        Self::build(path, bytes, named, None)
    }

    /// A new file. If its lines are copied from a `model`, it takes that one's line endings.
    pub fn create(path: &Path, text: &str, named: Option<Named>, model: Option<&Self>) -> Result<Self, EncodingError> {
        let ending = model.map_or("\n", |model| model.endings.ending_near(model.text(), 1));
        let (_, encoding) = Encoding::decode(b"", named)?;
        Self::decode(path, encoding.encode(text.replace('\n', ending))?, named)
    }

    /// The document after an edit of its clean text, in the same encoding and with the same line endings.
    pub fn edited(&self, path: &Path, edit: &Edit) -> Result<Self, EncodingError> {
        let saved = self.saved_text();
        let bytes = self.encoding.encode(self.endings.restore(self.text(), &saved, edit).apply(&saved))?;
        Self::build(path, bytes, self.named, Some(self.source.edited(edit)))
    }

    /// `expected` may have parsing to reuse. It is passed over if the language changed, or if the bytes read otherwise,
    /// as when a file with no final newline is left ending in a blank line.
    fn build(
        path: &Path,
        bytes: Vec<u8>,
        named: Option<Named>,
        expected: Option<Source>,
    ) -> Result<Self, EncodingError> {
        let (saved, encoding) = Encoding::decode(&bytes, named)?;
        let (text, endings) = Endings::split(&saved);
        let language = stet_grammars::detect(path, text.as_str().lines().next().unwrap_or(""));
        let expected = expected.filter(|source| {
            *source.text() == text && source.language().map(|each| each.name) == language.map(|each| each.name)
        });
        let source = Arc::new(expected.unwrap_or_else(|| Source::new(text, language)));
        Ok(Self { bytes, blob: OnceLock::new(), named, encoding, endings, source })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The decoded text with its own line endings, and no BOM.
    pub fn saved_text(&self) -> Cow<'_, str> {
        // These bytes decoded once already.
        Encoding::decode(&self.bytes, self.named).map(|(saved, _)| saved).unwrap_or_default()
    }

    /// All 40 digits of its git blob id.
    pub fn blob(&self) -> &str {
        self.blob.get_or_init(|| blob_id(&self.bytes))
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The encoding that it was read under, if one was named.
    pub fn named(&self) -> Option<Named> {
        self.named
    }

    pub fn endings(&self) -> &Endings {
        &self.endings
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn text(&self) -> &Text {
        self.source.text()
    }
}

pub fn blob_id(bytes: &[u8]) -> String {
    format!("{:x}", Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize())
}
