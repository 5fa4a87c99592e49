//! The tools as a client sees them, and their arguments as clients really send them.
//!
//! The schemas are written out: derived ones bring `$schema`, `$ref` and `format`, which some clients reject.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};
use stet_workspace::Request;

use crate::guide;

pub fn list() -> Vec<Tool> {
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let texts = json!({"type": "array", "items": text});
    let reads = ToolAnnotations::new().read_only(true);
    let writes = ToolAnnotations::new().destructive(true);
    let tool = |name, description: &str, properties: Value, required: &[&str], hints: &ToolAnnotations| {
        let mut schema = JsonObject::from_iter([("type".into(), "object".into()), ("properties".into(), properties)]);
        schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
        // Claude Code would otherwise show only the names, until the agent searches for them.
        let meta = JsonObject::from_iter([("anthropic/alwaysLoad".into(), true.into())]);
        Tool::new(name, description.to_owned(), schema).annotate(hints.clone()).with_meta(meta.into())
    };
    let grep = json!({"pattern": text, "paths": texts, "glob": text, "context": {"type": "integer"}, "files_only": flag, "whole": flag, "code": flag});
    let vi = json!({"path": text, "script": text, "blob": text, "dry_run": flag});
    vec![
        tool("read", guide::READ, json!({"paths": texts}), &["paths"], &reads),
        tool("outline", guide::OUTLINE, json!({"paths": texts}), &["paths"], &reads),
        tool("grep", guide::GREP, grep, &["pattern"], &reads),
        tool("refs", guide::REFS, json!({"symbol": text}), &["symbol"], &reads),
        tool("ls", guide::LS, json!({"path": text}), &[], &reads),
        tool("edit", &guide::edit_description(), json!({"script": text, "dry_run": flag}), &["script"], &writes),
        tool("vi", &guide::vi_description(), vi, &["path", "script"], &writes),
        tool("undo", guide::UNDO, json!({"id": {"type": "integer"}}), &[], &writes),
    ]
}

pub fn decode(tool: &str, mut arguments: JsonObject) -> Result<Request, String> {
    // Some models fill in every optional argument.
    arguments.retain(|_, value| value != "");
    Request::decode(tool, arguments).map_err(|error| format!("Bad call of `{tool}`: {error}."))
}
