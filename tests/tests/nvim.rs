//! The Neovim plugin in real Neovim. Each case is a function in `tests/nvim`, run in a project of its own.

use std::path::PathBuf;

use stet_tests::{Project, Run, binary, repository};

fn plugin() -> PathBuf {
    repository().join("editors/nvim")
}

fn nvim(project: &Project, script: PathBuf, args: &[&str]) -> Run {
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let path = std::env::join_paths(binary().parent().into_iter().chain(folders.iter().map(PathBuf::as_path))).unwrap();
    let mut command = project.program("nvim");
    command.args(["--clean", "-n", "--headless", "-l"]).arg(script).args(args);
    command.env("PATH", path).env("STET_BIN", binary()).env("STET_PLUGIN", plugin());
    command.env("LUA_PATH", repository().join("tests/nvim/?.lua")).env("XDG_STATE_HOME", project.user_home());
    Run::of(command, "")
}

macro_rules! cases {
    ($file:ident: $($case:ident,)*) => {
        mod $file {
            use super::*;

            fn script() -> PathBuf {
                repository().join(concat!("tests/nvim/", stringify!($file), ".lua"))
            }

            $(#[test]
            fn $case() {
                nvim(&Project::with(&[]), script(), &[stringify!($case)]).ok();
            })*

            #[test]
            fn every_case_is_listed() {
                let source = std::fs::read_to_string(script()).unwrap();
                let cases = source.lines().filter_map(|line| line.strip_prefix("function cases.")?.strip_suffix("()"));
                assert_eq!(cases.collect::<Vec<_>>(), [$(stringify!($case)),*]);
            }
        }
    };
}

cases!(buffers:
    typing_and_an_edit_on_an_older_blob_merge,
    an_edit_in_insert_mode_is_its_own_undo_step,
    the_cursor_marks_and_folds_stay_with_their_text,
    a_clean_buffer_is_saved_without_its_formatter,
    a_stale_clean_buffer_gives_way_to_the_disk,
    files_as_people_save_them_end_up_as_they_would_on_disk,
    random_edits_give_the_same_bytes_in_a_buffer_as_on_disk,
    unsaved_files_keep_their_form,
    a_reloaded_or_renamed_buffer_is_followed,
    a_buffer_with_no_file_yet_is_live,
    one_locked_buffer_stops_the_whole_script,
    a_stopped_editor_refuses_and_the_edit_never_lands,
    at_a_prompt_only_saved_files_can_be_read,
    a_crashed_server_is_replaced,
    a_buffer_that_is_not_shared_stays_private,
    an_edit_does_not_disturb_keys_under_way,
    an_edit_that_arrives_after_its_deadline_is_dropped,
    two_editors_agree_or_are_refused,
    two_hundred_edits_land_during_steady_typing,
    the_stock_client_is_not_believed_when_it_skips_an_edit,
    review_takes_hunks_one_by_one_while_typing_goes_on,
    closing_a_review_rejects_the_edit,
    a_review_closes_when_the_agent_has_gone,
);

cases!(commands:
    edit_previews_a_range_and_undo_takes_it_back,
    a_refusal_is_shown,
    vi_starts_at_the_cursor_and_needs_no_review,
    outline_jumps_to_a_symbol,
    a_reference_lets_an_agent_edit_with_no_read,
    subcommands_complete,
    the_api_blocks_or_calls_back,
    symbols_are_left_to_another_server,
    health_and_help_work,
);

#[test]
fn the_examples_run() {
    let project = Project::with(&[
        ("src/a.py", "# Adds.\ndef add(x):\n    return x\n\n\ndef main():\n    return add(1)\n"),
        ("src/b c.py", "from a import add\n"),
    ]);
    let example = |name: &str, args: &[&str]| nvim(&project, plugin().join("examples").join(name), args);

    example("rename.lua", &["src/*.py", "add", "plus"]).ok();
    example("rename.lua", &["src/*.py", "add", "plus"]).refused();
    example("move_function.lua", &["plus", "src/a.py", "src/b c.py"]).ok();
    example("decorate.lua", &["src/a.py", "@traced"]).ok();
    assert_eq!(project.text("src/a.py"), "@traced\ndef main():\n    return plus(1)\n");
    let moved = project.text("src/b c.py");
    assert!(
        moved.starts_with("from a import plus\n") && moved.ends_with("# Adds.\ndef plus(x):\n    return x\n"),
        "{moved}"
    );
}
