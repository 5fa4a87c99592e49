//! Where a file is named as a module, which its move or deletion leaves dangling.

use super::index::{Expr, Language, TOP};
use super::paths::{file_name, module_name, stem};
use super::project::{FileId, Project};
use super::resolver::Resolver;
use super::value::{In, Value};

/// The offsets in each candidate at which the project's name means the module that `file` is.
pub fn importers(project: &Project, file: FileId) -> Vec<(FileId, Vec<usize>)> {
    project.focus(file);
    project.prepare(project.candidates);
    let resolver = Resolver::new(project);
    let is_it = |value: &Value| match value {
        Value::Package(Language::Python, path) => path == module_name(project.path(file)),
        value => *value == Value::Scope(In { file, id: TOP }),
    };
    let in_file = |&file: &FileId| {
        let index = project.index(file)?;
        let uses = index.uses.iter().filter(|each| {
            let values = resolver.value(In { file, id: each.expr });
            // An alias that stet can't follow, such as `@app/cart`, may well lead there.
            let is_alias = matches!(&index.exprs[each.expr], Expr::Import { path, .. }
                if !path.starts_with('.') && path.contains('/') && stem(file_name(path)) == project.name);
            values.iter().any(is_it) || (is_alias && values == [Value::Unknown])
        });
        Some((file, uses.map(|each| each.range.start).collect::<Vec<_>>())).filter(|(_, offsets)| !offsets.is_empty())
    };
    project.candidates.iter().filter(|&&other| other != file).filter_map(in_file).collect()
}
