//! The tools as a client sees them, and their arguments as clients really send them.
//!
//! The schemas are written out: derived ones bring `$schema`, `$ref` and `format`, which some clients reject.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::guide;

pub fn list() -> Vec<Tool> {
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let texts = json!({"type": "array", "items": text});
    let reads = ToolAnnotations::new().read_only(true);
    let writes = ToolAnnotations::new().destructive(true);
    let tool = |name, description: &str, properties: Value, required: &[&str], hints: &ToolAnnotations| {
        let mut schema = JsonObject::from_iter([("type".into(), "object".into()), ("properties".into(), properties)]);
        schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
        Tool::new(name, description.to_owned(), schema).annotate(hints.clone())
    };
    let grep =
        json!({"pattern": text, "paths": texts, "glob": text, "context": {"type": "integer"}, "files_only": flag});
    let vi = json!({"path": text, "script": text, "blob": text, "dry_run": flag});
    vec![
        tool("read", guide::READ, json!({"paths": texts}), &["paths"], &reads),
        tool("outline", guide::OUTLINE, json!({"paths": texts}), &["paths"], &reads),
        tool("grep", guide::GREP, grep, &["pattern"], &reads),
        tool("ls", guide::LS, json!({"path": text}), &[], &reads),
        tool("edit", &guide::edit_description(), json!({"script": text, "dry_run": flag}), &["script"], &writes),
        tool("vi", &guide::vi_description(), vi, &["path", "script"], &writes),
        tool("undo", guide::UNDO, json!({"id": {"type": "integer"}}), &[], &writes),
    ]
}

/// An argument that stet doesn't know is refused: a misspelt `dry_run` must not write.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Call {
    Read {
        #[serde(alias = "path", deserialize_with = "texts")]
        paths: Vec<String>,
    },
    Outline {
        #[serde(alias = "path", deserialize_with = "texts")]
        paths: Vec<String>,
    },
    Grep {
        pattern: String,
        #[serde(default, alias = "path", deserialize_with = "texts")]
        paths: Vec<String>,
        #[serde(default, deserialize_with = "texts")]
        glob: Vec<String>,
        #[serde(default, deserialize_with = "unquoted")]
        context: usize,
        #[serde(default, deserialize_with = "unquoted")]
        files_only: bool,
        #[serde(default, deserialize_with = "unquoted")]
        hidden: bool,
    },
    Ls {
        #[serde(default, alias = "dir")]
        path: Option<String>,
        #[serde(default, deserialize_with = "unquoted")]
        hidden: bool,
    },
    Edit {
        script: String,
        #[serde(default, alias = "dryRun", deserialize_with = "unquoted")]
        dry_run: bool,
        #[serde(default, deserialize_with = "unquoted")]
        force: bool,
    },
    Vi {
        path: String,
        script: String,
        #[serde(default, deserialize_with = "blob")]
        blob: Option<String>,
        #[serde(default, alias = "dryRun", deserialize_with = "unquoted")]
        dry_run: bool,
        #[serde(default, deserialize_with = "unquoted")]
        force: bool,
    },
    Undo {
        #[serde(default, deserialize_with = "unquoted")]
        id: Option<u64>,
    },
}

impl Call {
    pub fn is_a_read(&self) -> bool {
        matches!(self, Self::Read { .. } | Self::Outline { .. } | Self::Grep { .. } | Self::Ls { .. })
    }

    pub fn parse(tool: &str, mut arguments: JsonObject) -> Result<Self, String> {
        // Some models fill in every optional argument.
        arguments.retain(|_, value| !value.is_null() && value != "");
        serde_json::from_value(json!({ tool: arguments })).map_err(|error| format!("Bad call of `{tool}`: {error}."))
    }
}

/// A list, a list written out in a string, or one string.
fn texts<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(input)? {
        Value::String(text) => Ok(serde_json::from_str(&text).unwrap_or_else(|_| vec![text])),
        list => serde_json::from_value(list).map_err(serde::de::Error::custom),
    }
}

/// A blob of digits alone may come as a number.
fn blob<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    let value = Value::deserialize(input)?;
    Ok(Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
}

/// A flag or a number, in a string or not.
fn unquoted<'de, D: Deserializer<'de>, T: DeserializeOwned>(input: D) -> Result<T, D::Error> {
    let value = Value::deserialize(input)?;
    let inside = value.as_str().and_then(|text| serde_json::from_str(&text.to_lowercase()).ok());
    serde_json::from_value(inside.unwrap_or(value)).map_err(serde::de::Error::custom)
}
