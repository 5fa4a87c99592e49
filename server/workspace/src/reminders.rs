//! What an agent is told only once.

use std::collections::BTreeSet;
use std::path::Path;

use crate::store::Subfolder;
use crate::{Call, Shown, Workspace, history};

/// The rest are named in later replies.
const MOST_AT_ONCE: usize = 4;

impl Workspace {
    /// True once for each key, as long as the store can record that.
    pub fn is_first_time(&self, key: &str) -> bool {
        let marker = self.store.file(Subfolder::Refused, Path::new(key), ".once");
        !marker.exists() && self.store.put(&marker, b"").is_ok()
    }

    /// Names the rules files of the folders that a reply goes into. A host's own read would have loaded them.
    pub fn folder_rules(&self, call: &Call, shown: &[Shown]) -> Option<String> {
        let names = call.caller.host().map_or(&["AGENTS.md"][..], |host| host.folder_rules);
        let files = shown.iter().filter(|_| call.caller.is_agent).map(|each| &each.view.location.path);
        let is_below_root = |folder: &&Path| folder.starts_with(self.root()) && *folder != self.root();
        let folders: BTreeSet<&Path> =
            files.clone().flat_map(|file| file.ancestors().skip(1).take_while(is_below_root)).collect();
        let found =
            folders.iter().filter_map(|folder| names.iter().map(|name| folder.join(name)).find(|it| it.is_file()));
        // Not every host tells its sessions apart, so the day counts too.
        let is_news = |rules: &Path| {
            self.is_first_time(&format!("{} {} {}", call.caller.id, history::now() / 86_400, rules.display()))
                && files.clone().all(|file| file != rules)
                && self.during(call).root.may_read(rules)
        };
        let news = Vec::from_iter(found.filter(|it| is_news(it)).take(MOST_AT_ONCE).map(|it| self.root.name(&it)));
        (!news.is_empty()).then(|| format!("rules for files here, to read before you edit: {}", news.join(", ")))
    }
}
