//! What particular hosts add to a call, or need from it.

use std::path::{Path, PathBuf};

use rmcp::model::JsonObject;
use serde_json::Value;
use stet_hosts::Host;
use stet_hosts::files::{expand, main_checkout, strings, work_tree};
use stet_hosts::settings::claude;

/// The arguments that are about the call, and not part of its request.
pub struct Extras {
    /// The caller's working folder, where the server can't know it.
    root: Option<PathBuf>,
    /// What stet's plugin for OpenCode adds. A model can write it too, so it must not pass for Codex's sandbox.
    pub host_rules: Option<Value>,
    /// Where the call names a file: each path, and each header of a script.
    mentions: Vec<String>,
}

impl Extras {
    pub fn take(arguments: &mut JsonObject) -> Self {
        // Gemini CLI adds this to every tool's schema, and then passes it on.
        arguments.remove("wait_for_previous");
        let root = arguments.remove("root").and_then(|root| Some(root.as_str().filter(|it| !it.is_empty())?.into()));
        let paths = ["path", "paths"].iter().filter_map(|key| arguments.get(*key)).flat_map(strings);
        let script = arguments.get("script").and_then(Value::as_str).unwrap_or_default();
        let headers = script.lines().filter(|line| line.starts_with("@@@ ") && !line.starts_with("@@@ retry"));
        let mentions = paths.chain(headers).map(str::to_owned).collect();
        Self { root, host_rules: arguments.remove("host_rules").filter(Value::is_array), mentions }
    }

    /// The root for this call, if it is not the server's.
    ///
    /// Claude Code's subagents share their parent's server, even those that have a work tree of their own, and a call
    /// does not say whose it is. While there is such a subagent, a relative path could mean either tree.
    ///
    /// ```text
    /// cart.py                                   refused until the call has `root`
    /// /shop/.claude/worktrees/one/cart.py       clear
    /// ```
    pub fn root(&self, usual: &Path, host: Option<&Host>) -> Result<Option<PathBuf>, String> {
        let own = work_tree(usual);
        let is_where_it_began = || dunce::canonicalize(".").is_ok_and(|folder| folder == usual);
        if host.is_some_and(|host| host.may_start_elsewhere) && !own.join(".git").exists() && is_where_it_began() {
            return self.project(usual).map(Some);
        }
        let Some(named) = &self.root else {
            let trees =
                if host.is_some_and(|host| host.name == "claude") { claude::subagent_trees(own) } else { Vec::new() };
            let top = own.to_string_lossy();
            let is_clear = |it: &String| it.contains(&*top) || it.contains(".claude/worktrees/");
            if trees.is_empty() || !self.mentions.is_empty() && self.mentions.iter().all(is_clear) {
                return Ok(None);
            }
            let trees = Vec::from_iter(trees.iter().map(|tree| tree.to_string_lossy())).join(", ");
            return Err(format!(
                "Not run: you may be in {top} or in a subagent's work tree ({trees}), and stet can't tell which. \
                 Add the argument `root`, your working directory, to this call and later ones."
            ));
        };
        let named = dunce::canonicalize(usual.join(named)).map_err(|why| format!("Bad `root`: {why}."))?;
        let tree = work_tree(&named);
        let repository = |tree: &Path| main_checkout(tree).unwrap_or_else(|| tree.to_owned());
        if tree == own {
            Ok(None)
        } else if repository(tree) == repository(own) {
            Ok(Some(tree.join(usual.strip_prefix(own).unwrap_or(Path::new("")))))
        } else {
            Err(format!("Bad `root`: it must be {} or another work tree of that repository.", own.display()))
        }
    }

    /// For a server that may have been started anywhere. With `/` or the home as its root, nothing would be outside it.
    fn project(&self, working_folder: &Path) -> Result<PathBuf, String> {
        let named = self.root.as_ref().and_then(|root| dunce::canonicalize(root).ok());
        let home = dunce::canonicalize(expand("~")).unwrap_or_default();
        let is_a_project = |root: &PathBuf| {
            let top = work_tree(root);
            !home.starts_with(top) && (root == working_folder || top.join(".git").exists())
        };
        named.filter(is_a_project).ok_or_else(|| {
            "Not run: stet can't tell which project you are in. Add the argument `root`, the whole path of its git \
             work tree, to this call and later ones."
                .to_owned()
        })
    }
}
