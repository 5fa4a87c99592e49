//! The action before the running one.

/// What the action before did, which decides whether a rangeless `:s…/g` may mean the whole file.
#[derive(Debug, Default)]
pub struct Previous {
    action: Action,
    /// Whether that action is on the running script line.
    on_this_line: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Action {
    #[default]
    Other,
    Move,
    SubstitutionOn(usize),
}

impl Previous {
    pub fn start_line(&mut self) {
        self.on_this_line = false;
    }

    /// The keys of one line are one action, which is a move only if none of them changed anything.
    pub fn keys_ran(&mut self, changed: bool) {
        let earlier_change = std::mem::replace(&mut self.on_this_line, true) && self.action != Action::Move;
        self.action = if changed || earlier_change { Action::Other } else { Action::Move };
    }

    pub fn ex_ran(&mut self, moved: bool, substituted_line: Option<usize>) {
        self.on_this_line = false;
        self.action = if moved { Action::Move } else { substituted_line.map_or(Action::Other, Action::SubstitutionOn) };
    }

    /// Whether the script has pointed at this line.
    pub fn chose(&self, line: usize) -> bool {
        self.action == Action::Move || self.action == Action::SubstitutionOn(line)
    }
}
