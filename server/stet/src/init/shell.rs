//! A program as the first word of a hook's command, for sh or PowerShell.

/// PowerShell takes a quoted word for a string unless `&` comes before it.
pub fn start(program: &str, in_powershell: bool) -> String {
    let slashed = if cfg!(windows) || in_powershell { program.replace('\\', "/") } else { program.to_owned() };
    if slashed.chars().all(|letter| letter.is_ascii_alphanumeric() || "/:._-".contains(letter)) {
        slashed
    } else if in_powershell {
        format!("& '{}'", slashed.replace('\'', "''").replace('’', "’’").replace('‘', "‘‘"))
    } else {
        shlex::try_quote(&slashed).unwrap_or_default().into_owned()
    }
}

/// The program of a command, and the rest with a space before each word.
pub fn split(command: &str) -> Option<(String, String)> {
    if let Some((quoted, rest)) = command.strip_prefix("& '").and_then(|rest| rest.rsplit_once('\'')) {
        return Some((quoted.replace("''", "'").replace("’’", "’").replace("‘‘", "‘"), rest.to_owned()));
    }
    let mut words = shlex::split(command)?.into_iter();
    Some((words.next()?, words.flat_map(|word| [" ".to_owned(), word]).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_is_told_to_run_a_quoted_path() {
        assert_eq!(start(r"C:\bin\stet.exe", true), "C:/bin/stet.exe");
        let word = start(r"C:\O'Neil $x\stet.exe", true);
        assert_eq!(word, "& 'C:/O''Neil $x/stet.exe'");
        assert_eq!(split(&(word + " hook a")), Some(("C:/O'Neil $x/stet.exe".to_owned(), " hook a".to_owned())));
    }
}
