//! How an agent's config is to start stet.

use std::io;
use std::path::{Path, PathBuf};

use super::table::Scope;
use super::write::naming;

pub struct Program {
    pub command: String,
    /// This binary, where it is in a cache that may be cleared. `command` is then a copy of it.
    cached: Option<PathBuf>,
}

impl Program {
    /// A project's config is shared, so it names no folder if it can help it. The user's own has the whole path, as an
    /// editor started from the desktop may lack the shell's PATH.
    pub fn find(scope: Scope) -> io::Result<Self> {
        let this = std::env::current_exe()?;
        // `npx` puts a project's packages on PATH for one command.
        let lasts = |path: &PathBuf| !is_in_a_runners_cache(path) && !path.iter().any(|part| part == "node_modules");
        let (path, cached) = match (which::which_all("stet").into_iter().flatten().find(lasts), scope) {
            (Some(_), Scope::Project { .. }) => (PathBuf::from("stet"), None),
            // A package manager's link outlives the version it points to.
            (Some(link), Scope::User { .. }) if is_this_binary(&link) => (link, None),
            _ if is_in_a_runners_cache(&this) => {
                let folder = dirs::data_local_dir().ok_or_else(|| io::Error::other("there is no home folder"))?;
                (folder.join("stet-bin").join(format!("stet{}", std::env::consts::EXE_SUFFIX)), Some(this))
            }
            _ => (this, None),
        };
        let command = path.into_os_string().into_string();
        Ok(Self { command: command.map_err(|_| io::Error::other("stet's own path is not UTF-8: move it"))?, cached })
    }

    pub fn note(&self) -> Option<String> {
        let command = &self.command;
        self.cached.as_ref().map(|_| format!("This stet is in a cache, so the config names a copy: {command}."))
    }

    /// Makes the copy, if one is needed. A server may be running the old one, so it is swapped in.
    pub fn install(&self) -> io::Result<()> {
        let (Some(cached), copy) = (&self.cached, Path::new(&self.command)) else { return Ok(()) };
        let attempt = || {
            if std::fs::read(copy).ok() == Some(std::fs::read(cached)?) {
                return Ok(());
            }
            let folder = copy.parent().unwrap_or(copy);
            std::fs::create_dir_all(folder)?;
            let draft = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
            std::fs::copy(cached, &draft)?;
            Ok(draft.persist(copy)?)
        };
        attempt().map_err(naming(copy))
    }
}

pub fn is_this_binary(path: &Path) -> bool {
    path.canonicalize()
        .is_ok_and(|path| std::env::current_exe().and_then(std::fs::canonicalize).is_ok_and(|it| it == path))
}

/// Where `npx`, `pnpm dlx`, `bunx`, `uvx` and `pipx run` unpack a package.
///
/// ```text
/// ~/.npm/_npx/5a9d/node_modules/stet/bin/stet
/// ~/.cache/uv/archive-v0/Xk2/bin/stet
/// ```
fn is_in_a_runners_cache(path: &Path) -> bool {
    let path = path.to_string_lossy().replace('\\', "/").to_lowercase();
    let npm = ["/_npx/", "/dlx/", "/bunx-", "/.bun/install/cache/"];
    let python = ["/archive-v", "/environments-v", "/pipx/.cache/", "/.cache/pipx/", "/caches/pipx/", "/pipx/cache/"];
    npm.iter().chain(&python).any(|part| path.contains(part))
}
