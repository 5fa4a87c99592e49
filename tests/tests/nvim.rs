//! The Neovim plugin in real Neovim. Each case is a function in `tests/nvim`, run in a project of its own.

use std::path::PathBuf;

use stet_tests::{Machine, Run, binary, manual, repository};

fn plugin() -> PathBuf {
    repository().join("editors/nvim")
}

fn nvim(machine: &Machine, script: PathBuf, args: &[&str]) -> Run {
    let mut command = machine.tool("nvim", &["--clean", "-n", "--headless", "-l"]);
    command.arg(script).args(args);
    command.env("STET_BIN", binary()).env("STET_PLUGIN", plugin());
    command.env("LUA_PATH", repository().join("tests/nvim/?.lua"));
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
            #[ignore = "needs Neovim"]
            fn $case() {
                nvim(&Machine::with(&[]), script(), &[stringify!($case)]).ok();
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
    an_edit_that_arrives_after_its_deadline_is_dropped,
    two_editors_agree_or_are_refused,
    two_hundred_edits_land_during_steady_typing,
    the_stock_client_is_not_believed_when_it_skips_an_edit,
);

cases!(typing:
    keys_in_every_mode_do_the_same_while_an_agent_inserts_deletes_and_moves,
    the_cursor_marks_and_folds_follow_a_moved_function,
    typing_goes_on_in_a_function_that_becomes_a_method_or_changes_file,
    erasing_stops_where_the_typing_began_after_its_line_has_shifted,
    a_selection_that_a_move_splits_takes_in_nothing_new,
    typing_at_the_end_of_an_unended_file_goes_with_its_line,
);

cases!(changes:
    signs_follow_typing_and_stay_until_dismissed,
    changes_are_walked_listed_and_shown,
    one_hunk_is_taken_back_and_typing_in_it_is_never_lost,
    the_log_says_who_shows_diffs_and_stays_current,
    an_event_follows_each_edit,
    a_buffer_follows_its_file_and_a_deletion_is_told,
    both_are_told_of_an_unsaved_edit_and_one_command_saves_it,
    the_save_option_writes_typing_too_but_never_over_a_newer_file,
    an_agent_reads_the_selection,
);

cases!(review:
    review_takes_hunks_one_by_one_while_typing_goes_on,
    closing_a_review_rejects_the_edit,
    a_review_closes_when_the_agent_has_gone,
    a_hunk_at_an_unended_last_line_is_shown_as_whole_lines,
    a_review_covers_closed_new_deleted_and_moved_files,
    a_stopped_editor_in_review_mode_refuses_an_edit_to_a_closed_file,
    an_amendment_and_a_reason_reach_the_agent,
    closing_its_window_leaves_a_review_waiting,
    a_review_may_start_and_end_in_the_command_line_window,
    a_review_has_the_colours_of_each_language_and_marks_changed_words,
);

cases!(commands:
    edit_previews_a_range_and_undo_takes_it_back,
    a_preview_that_has_gone_stale_is_shown_again,
    a_refusal_is_shown,
    vi_starts_at_the_cursor_and_needs_no_review,
    outline_jumps_to_a_symbol,
    a_reference_lets_an_agent_edit_with_no_read,
    subcommands_complete,
    the_api_blocks_or_calls_back,
    the_api_searches_lists_and_edits_by_pattern_glob_and_range,
    the_api_finds_uses_and_renames_by_meaning,
    symbols_are_left_to_another_server,
    health_and_help_work,
);

#[test]
#[ignore = "needs Neovim"]
fn the_example_scripts_run() {
    let machine = Machine::with(&[
        ("src/a.py", "# Adds.\ndef add(x):\n    return x\n\n\ndef main():\n    return add(1)\n"),
        ("src/b c.py", "from a import add\n"),
    ]);
    let example = |name: &str, args: &[&str]| nvim(&machine, plugin().join("examples").join(name), args);

    example("rename.lua", &["src/*.py", "add", "plus"]).ok();
    example("rename.lua", &["src/*.py", "add", "plus"]).refused();
    example("move_function.lua", &["plus", "src/a.py", "src/b c.py"]).ok();
    example("decorate.lua", &["src/a.py", "@traced"]).ok();
    assert_eq!(machine.text("src/a.py"), "@traced\ndef main():\n    return plus(1)\n");
    let moved = machine.text("src/b c.py");
    assert!(
        moved.starts_with("from a import plus\n") && moved.ends_with("# Adds.\ndef plus(x):\n    return x\n"),
        "{moved}"
    );
}

#[test]
#[ignore = "needs Neovim"]
fn the_tree_sitter_example_swaps_nested_arguments_in_every_file() {
    let machine = Machine::with(&[
        ("a.lua", "function clamp(low, x)\n  return x -- clamp(a, b)\nend\n"),
        ("src/b.lua", "\nprint(clamp({ 1, 2 }, -- why\n  clamp('é,', f(3, 4)), 5))\n\n"),
    ]);
    nvim(&machine, plugin().join("examples/swap_arguments.lua"), &["clamp", "*.lua"]).ok();
    assert_eq!(machine.text("a.lua"), "function clamp(x, low)\n  return x -- clamp(a, b)\nend\n");
    assert_eq!(machine.text("src/b.lua"), "\nprint(clamp(clamp(f(3, 4), 'é,'), -- why\n  { 1, 2 }, 5))\n\n");
}

/// A git repository of the files in this checkout, committed or not.
fn published(machine: &Machine) -> PathBuf {
    let folder = machine.path("~/stet");
    let git = |args: &[&str]| {
        let mut git = machine.tool("git", &["-c", "user.name=stet", "-c", "user.email="]);
        git.args(args).current_dir(repository()).env("GIT_DIR", &folder).env("GIT_WORK_TREE", repository());
        Run::of(git, "").ok()
    };
    for args in [&["init"][..], &["add", "--all"], &["commit", "--message", "Publish"]] {
        git(args);
    }
    folder
}

fn is_a_lazy_spec(example: &str) -> bool {
    example.starts_with('{')
}

/// `LAZY_NVIM` names a checkout of lazy.nvim.
#[test]
#[ignore = "needs lazy.nvim"]
fn lazy_nvim_installs_the_spec_in_the_manual() {
    let lazy = std::env::var("LAZY_NVIM").expect("LAZY_NVIM names a checkout of lazy.nvim");
    let spec = manual::examples_of("lua").into_iter().find(|example| is_a_lazy_spec(&example.text)).unwrap().text;
    for extra in ["", "config = function() require('stet').setup() end, ", "init = function() end, "] {
        let machine = manual::machine();
        let spec = spec.replace(manual::CHECKOUT, published(&machine).to_str().unwrap());
        let spec = spec.replace("opts", &format!("{extra}opts"));
        let init = format!("vim.opt.runtimepath:prepend({lazy:?})\nrequire('lazy').setup({{ {spec} }})\n");
        machine.write("~/.config/nvim/init.lua", init);
        // The first start installs it, and the second finds it.
        for _ in 0..2 {
            nvim(&machine, repository().join("tests/nvim/manual.lua"), &["set_up"]).ok();
        }
    }
}

/// An example that calls `setup` is someone's whole `init.lua`. Any other deletes `dump` from the sample.
#[test]
#[ignore = "needs Neovim"]
fn the_lua_of_the_manual_and_the_help_works() {
    let help = std::fs::read_to_string(plugin().join("doc/stet.txt")).unwrap();
    let in_help = help.split(">lua\n").skip(1).map(|rest| rest.split("\n<\n").next().unwrap().to_owned());
    let mut examples = Vec::from_iter(manual::examples_of("lua").into_iter().map(|example| example.text));
    examples.extend(in_help.map(|example| format!("vim.opt.runtimepath:prepend(vim.env.STET_PLUGIN)\n{example}")));
    assert!(examples.iter().any(|example| example.contains("vim.pack.add")));
    for mut example in examples.into_iter().filter(|example| !is_a_lazy_spec(example)) {
        let machine = manual::machine();
        let url = format!("file://{}", manual::CHECKOUT);
        if example.contains(&url) {
            example = example.replace(&url, &format!("file://{}", published(&machine).display()));
        }
        let (case, file) =
            if example.contains(".setup(") { ("set_up", "~/.config/nvim/init.lua") } else { ("script", "script.lua") };
        machine.write(file, manual::localised(&example, &machine));
        let run = nvim(&machine, repository().join("tests/nvim/manual.lua"), &[case]);
        assert_eq!(run.status, 0, "{example}{}{}", run.stdout, run.stderr);
    }
}
