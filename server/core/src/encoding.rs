//! Bytes to text and back, without losing one. Encodings are never guessed.
//!
//! A byte that has no known meaning travels through the engine as a private-use character, its stand-in.

use std::borrow::Cow;
use std::str::FromStr;

const STAND_IN_BASE: u32 = 0x10_FF00;

/// An encoding that the user named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Named(&'static encoding_rs::Encoding);

/// How one file's bytes stand for its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding {
    bom: &'static [u8],
    scheme: Scheme,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Scheme {
    Utf8,
    /// Declared as UTF-8, with some bytes that are not.
    DamagedUtf8,
    /// ASCII and bytes of an encoding that nobody named.
    Unknown,
    Utf16 {
        big_endian: bool,
    },
    Legacy(Named),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EncodingError {
    #[error("unknown encoding `{0}`; try a name such as latin1, shift_jis, gbk or utf-16le")]
    UnknownName(String),
    #[error("it is a binary file (it has NUL bytes); for UTF-16 with no BOM, pass --encoding utf-16le")]
    Binary,
    #[error("its bytes are not valid {0}, so they could not be written back unchanged")]
    Invalid(&'static str),
    #[error(
        "the file is not UTF-8, so there is no knowing how to write `{0}`: \
         keep new text ASCII, or name the encoding with --encoding"
    )]
    UnknownForNewText(char),
    #[error("`{0}` cannot be written in the file's encoding, {1}")]
    Unwritable(char, &'static str),
}

impl FromStr for Named {
    type Err = EncodingError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let find = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        // Python spells `latin-1` and `euc_jp` where the web has `latin1` and `euc-jp`.
        let found = find(name).or_else(|| find(&name.replace('_', "-"))).or_else(|| find(&name.replace('-', "")));
        found.map(Self).ok_or_else(|| EncodingError::UnknownName(name.to_owned()))
    }
}

impl Named {
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

impl Encoding {
    pub(crate) const UTF8: Self = Self { bom: b"", scheme: Scheme::Utf8 };

    /// A BOM wins over `named`. The text comes without the BOM.
    pub fn decode(bytes: &[u8], named: Option<Named>) -> Result<(Cow<'_, str>, Self), EncodingError> {
        let (declared, bom): (_, &[u8]) = match bytes {
            [0xEF, 0xBB, 0xBF, ..] => (Some(encoding_rs::UTF_8), b"\xEF\xBB\xBF"),
            [0xFF, 0xFE, ..] => (Some(encoding_rs::UTF_16LE), b"\xFF\xFE"),
            [0xFE, 0xFF, ..] => (Some(encoding_rs::UTF_16BE), b"\xFE\xFF"),
            _ => (named.map(|named| named.0), b""),
        };
        let body = &bytes[bom.len()..];
        let (text, scheme) = match declared.filter(|&declared| declared != encoding_rs::UTF_8) {
            Some(declared) => decode_declared(body, declared)?,
            None => match std::str::from_utf8(body) {
                Ok(text) => (text.into(), Scheme::Utf8),
                Err(_) if declared.is_some() => (decode_damaged_utf8(body).into(), Scheme::DamagedUtf8),
                Err(_) => (body.iter().copied().map(stand_in).collect::<String>().into(), Scheme::Unknown),
            },
        };
        if memchr::memchr(0, text.as_bytes()).is_some() {
            return Err(EncodingError::Binary);
        }
        Ok((text, Self { bom, scheme }))
    }

    pub fn encode(self, text: String) -> Result<Vec<u8>, EncodingError> {
        if self == Self::UTF8 {
            return Ok(text.into_bytes());
        }
        let (text, mut bytes) = (text.as_str(), self.bom.to_vec());
        match self.scheme {
            Scheme::Utf8 => bytes.extend_from_slice(text.as_bytes()),
            Scheme::DamagedUtf8 => bytes.extend(with_real_bytes(text)),
            Scheme::Unknown => match text.chars().find(|&each| !each.is_ascii() && stood_for(each).is_none()) {
                Some(new) => return Err(EncodingError::UnknownForNewText(new)),
                None => bytes.extend(with_real_bytes(text)),
            },
            Scheme::Utf16 { big_endian: true } => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            Scheme::Utf16 { big_endian: false } => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Scheme::Legacy(Named(encoding)) => {
                // Encoders swap some characters for look-alikes and report nothing, so read the bytes back.
                let encoded = encoding.encode(text).0;
                let read_back = encoding.decode_without_bom_handling(&encoded).0;
                if let Some((lost, _)) = text.chars().zip(read_back.chars()).find(|(sent, got)| sent != got) {
                    return Err(EncodingError::Unwritable(lost, encoding.name()));
                }
                bytes.extend_from_slice(&encoded);
            }
        }
        Ok(bytes)
    }

    /// Whether it is not UTF-8, and nobody has said what it is.
    pub fn is_unknown(self) -> bool {
        self.scheme == Scheme::Unknown
    }

    /// Whether the decoded text holds stand-ins for bytes.
    pub fn has_stand_ins(self) -> bool {
        matches!(self.scheme, Scheme::DamagedUtf8 | Scheme::Unknown)
    }

    /// `text` fit to show: a byte with no known meaning becomes U+FFFD.
    pub fn display(self, text: &str) -> Cow<'_, str> {
        if self.has_stand_ins() { display_stand_ins(text).into() } else { text.into() }
    }
}

/// For text that may quote a file of any encoding, such as a message.
pub fn display_stand_ins(text: &str) -> String {
    String::from_utf8_lossy(&with_real_bytes(text)).into_owned()
}

pub fn is_stand_in(character: char) -> bool {
    stood_for(character).is_some()
}

fn decode_declared<'a>(
    body: &'a [u8],
    declared: &'static encoding_rs::Encoding,
) -> Result<(Cow<'a, str>, Scheme), EncodingError> {
    let invalid = EncodingError::Invalid(declared.name());
    let text = declared.decode_without_bom_handling_and_without_replacement(body).ok_or(invalid.clone())?;
    if declared == encoding_rs::UTF_16LE || declared == encoding_rs::UTF_16BE {
        return Ok((text, Scheme::Utf16 { big_endian: declared == encoding_rs::UTF_16BE }));
    }
    // Some encodings have two spellings of one character; writing the file would change the untouched one.
    let survives = declared.encode(&text).0 == body;
    if survives { Ok((text, Scheme::Legacy(Named(declared)))) } else { Err(invalid) }
}

fn decode_damaged_utf8(body: &[u8]) -> String {
    let mut text = String::with_capacity(body.len());
    for chunk in body.utf8_chunks() {
        for character in chunk.valid().chars() {
            match stood_for(character) {
                Some(_) => text.extend(character.encode_utf8(&mut [0; 4]).bytes().map(stand_in)),
                None => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    text
}

fn stand_in(byte: u8) -> char {
    let code = u32::from(byte) + if byte.is_ascii() { 0 } else { STAND_IN_BASE };
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn stood_for(character: char) -> Option<u8> {
    u32::from(character).checked_sub(STAND_IN_BASE).and_then(|byte| u8::try_from(byte).ok()).filter(|byte| *byte > 0x7F)
}

fn with_real_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match stood_for(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}
