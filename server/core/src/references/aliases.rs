//! The `paths` of a `tsconfig.json`, such as `"@/*": ["./src/*"]`.

use jsonc_parser::{JsonValue, parse_to_value};

use crate::jsonc::OPTIONS;

/// Each pattern, and what it stands for from the file's folder.
#[derive(Default)]
pub struct Aliases(Vec<(String, Vec<String>)>);

impl Aliases {
    pub fn of(configuration: &str) -> Option<Self> {
        let Some(JsonValue::Object(settings)) = parse_to_value(configuration, &OPTIONS).ok()? else { return None };
        let options = settings.get_object("compilerOptions")?;
        let base = options.get_string("baseUrl").map_or(".", |base| base);
        let path = |target: JsonValue| {
            if let JsonValue::String(path) = target { Some(format!("{base}/{path}")) } else { None }
        };
        let aliases = options.get_object("paths")?.clone().into_iter().filter_map(|(pattern, targets)| {
            let JsonValue::Array(targets) = targets else { return None };
            Some((pattern.to_string(), targets.into_iter().filter_map(path).collect()))
        });
        Some(Self(aliases.collect()))
    }

    /// By the longest pattern that fits `import`.
    pub fn targets(&self, import: &str) -> Vec<String> {
        let fitting = self.0.iter().filter_map(|(pattern, targets)| match pattern.strip_suffix('*') {
            Some(start) => Some((import.strip_prefix(start)?, targets)),
            None => (pattern == import).then_some(("", targets)),
        });
        let longest = fitting.min_by_key(|(rest, _)| rest.len());
        longest.into_iter().flat_map(|(rest, targets)| targets.iter().map(|target| target.replace('*', rest))).collect()
    }
}
