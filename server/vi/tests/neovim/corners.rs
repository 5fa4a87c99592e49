//! Scripts that random ones seldom hit upon.

use stet_core::{Source, Text};

use crate::{compare, run};

#[test]
#[ignore = "needs Neovim"]
fn rare_corners_agree_with_neovim() {
    let corners = [
        ("a\na\nb\nc\n", "3Gma\n:sort u\n'a"),
        ("a\na\nb\nc\n", "2Gma\n:sort u\n'a"),
        ("a\na\nb\nc\n", "3Gma\n:sort u\nu\n'a"),
        ("0b11\n0B10\n0b1\n-0b1\n0b\n", ":sort b"),
        ("0X1F\n0x2\n0xz\n-0x3\n1\n", ":sort x"),
        ("0o17\n0O2\n7\n-1\n", ":sort o"),
        ("abcd\néé\nijkl\n\tmnop\n", "<C-v>jly\njjgp"),
        ("abcd\nefgh\nijkl\nmnop\n", "<C-v>jly\njjp`]"),
        ("ab x\nab y\n", ":s/a/y/\n$\n:%&&"),
        ("a\n\nc\n", ":%s/^\\n/\\u&z/"),
        ("a-\n-1\nb\n", ":sort n"),
        ("abcd\nabcdef\n", "<C-v>jAx<Esc>\n$\n."),
        ("abcd\nabcdefg\n", "<C-v>jd\n$\n."),
        ("abcd\nabcdefg\n", "<C-v>jrx\n$\n."),
        ("a c\n", ":silent! s/a/y/|s/x/d/"),
        ("a c a c\n", "l/a<CR>\n:keeppatterns s/a/y/|s/c/d/\n0nx"),
    ];
    for (text, script) in corners {
        assert_eq!(compare(text, script), None, "{script}");
    }
}

/// Each script must end in the text beside it, and agree with Neovim all the way.
fn check(cases: &[(&str, &str, &str)]) {
    for &(text, script, expected) in cases {
        assert_eq!(run(&Source::new(Text::new(text), None), &[script.to_owned()]).0.text, expected, "{script}");
        assert_eq!(compare(text, script), None, "{script}");
    }
}

#[test]
#[ignore = "needs Neovim"]
fn blocks_on_empty_lines_and_over_no_text() {
    check(&[
        ("\n\nab\n", "<C-v>j$y\nGP", "\n\n ab\n"),
        ("ab\n\n", "x\nj<C-v>d\nu", "ab\n"),
        ("ab\n\n", "yl\nj<C-v>cx\np", "ab\nx"),
        ("ab\n", "d<C-v>0", "ab"),
        ("ab\n", "c<C-v>0x", "xab"),
        ("ab\nabcd\nabc\n", "jd<C-v>2$", "ab\n\n"),
        ("abcd\nab\n", "ld<C-v>2g_", "a\na"),
        ("a\nb\n", ":%d\n<C-v>\"1p", "\na\nb"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn normal_keeps_the_goal_column() {
    check(&[
        ("ab(c\nabcd\n", ":g/a/normal f(D\nkx", "a\nabcd"),
        ("ab\nabcd\n", "l\n:1normal jx", "ab\nacd"),
        ("abc\nabc\nabc\n", "l\n:1,2normal jx", "abc\nac\nbc"),
        ("abc\nabc\nabc\nabc\n", "ll\n:g/a/normal j\nkx", "abc\nabc\nab\nabc"),
        ("\n\tb\nabcdefghij\n", ":/b/;+0y\njx", "\n\tb\nabcdefgij"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn a_change_that_does_nothing_is_an_undo_step_where_it_is_in_neovim() {
    check(&[
        ("ab\n", "x\ndv_\nu", "b"),
        ("ab\n\n", "x\njs<Esc>\nu", "b\n"),
        ("ab\n", "x\nc0<Esc>\nu", "b"),
        ("ab\n", "dd\ng~~\nu", ""),
        ("ab\n", "dd\n<C-v>c<Esc>\nu", ""),
        ("ab\n", "x\nR<Esc>\nu", "ab"),
        ("ab\n\n", "x\njvrx\nu", "ab\n"),
        ("ab\n", "x\n<C-v>$A<Esc>\nu", "ab"),
        ("ab\n", "dd\nVrx\nu", "ab"),
        ("ab\n", "dd\n:d\nP", "ab\n"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn undo_leaves_the_cursor_and_lines_as_neovim_does() {
    check(&[
        ("ab\ncd\n", "l\n:$t$\nu\nx", "a\ncd"),
        ("a\nbcdef\n", "G$\n:%j!\nu<C-r>\nx", "abcdf"),
        ("abcdef\n\n", "yy$\n:2pu!\nu<C-r>\nx", "abcdef\nbcdef\n"),
        ("a\na\nb\n", ":g/a/j\nu\n:g/b/d", "a\na"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn marks_and_gv_follow_the_last_change() {
    check(&[
        ("ab\ncd\n", "J\n0`[x", "abcd"),
        ("abcd\n", "lrx\n$d`[", "ad"),
        ("abcd\n", "l~\n$d`[", "ad"),
        ("a 9 b\n", "<C-a>\n$d`]", "a 1b"),
        ("a\nb\nc\n", ":2y\n'[dd", "a\nc"),
        ("a\nb\nc\n", ":2d\ngg'[dd", "a"),
        ("a\nb\nc\n", "jx\ngg\"_yy\n'[dd", "a\nc"),
        ("a\nb\nc\n", "jx\nggyy\nu\ngg'[dd", "a\nc"),
        ("ab\ncd\n", "<C-v>jIx\n`]x", "xab\nxd"),
        ("ab\ncd\n", "l<C-v>jy\n0`]x", "ab\nc"),
        ("one b\n", "ye$vp\ngvU", "one ONE"),
        ("a bc\n", "/bc\ngUgn\n0gvd", "a "),
        ("abc\nabcd\n", "l<C-v>jD\nu\ngvd", "a\na"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn gn_takes_empty_matches_and_line_breaks() {
    check(&[
        ("a\n\nb\n\nc\n", "/^$\ncgnx", "a\nxb\n\nc"),
        ("a\nb\nc\n", "/a\\nb\ndgn", "\nc"),
        ("xa\nbc\nxa\nb\n", "/a\\nb\n2Gdgn", "xc\nxa\nb"),
        ("a\nb\n", "G\n/b\\n\ngnd", "a\n"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn a_tab_keeps_the_column_that_the_cursor_came_to_it_with() {
    check(&[
        ("\ta\nabcdefghij\n", "$\nv0<Esc>\njx", "\ta\nbcdefghij"),
        ("\t}\nabcdefghij\n", "$\nv0U\njx", "\t}\nbcdefghij"),
        ("\ta\nabcdefghij\n", "j0\n<C-v>ky\njx", "\ta\nabcdefgij"),
        ("\ta\nabcdefghij\n", "0\nvojd", "ij"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn a_block_shift_rewrites_the_blanks_before_it() {
    check(&[("a\n  b\n  c\n\td\n", "G$<C-v>>", "a\n  b\n  c\n          d")]);
    assert_eq!(compare("abcd\n日本\nabcd\n", "l<C-v>2j<lt>"), Some(Err("a block whose edge splits a character")));
}

#[test]
#[ignore = "needs Neovim"]
fn numbers_past_64_bits() {
    check(&[
        ("42424242424242424242\n", "2<C-a>", "18446744073709551615"),
        ("18446744073709551615\n", "2<C-a>", "-18446744073709551614"),
        ("-18446744073709551615\n", "<C-x>", "18446744073709551615"),
        ("0x1ffffffffffffffff\n", "<C-a>", "0x0ffffffffffffffff"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn change_marks_after_an_empty_yank_or_a_visual_sum() {
    check(&[
        ("ab\ncd\n", "jy0\n`]x", "a\ncd"),
        ("ab\n\ncd\n", "jy$\n']dd", "ab\ncd"),
        ("abc\n", "ly<C-v>0\n`]x", "bc"),
        ("a\nb 9 c\nd 1 e\nf\n", "VG<C-a>\n`[d`]", "a\nb 2 e\nf"),
        ("a\nb\nc\n", "jrx\nggVG<C-a>\n']dd", "a\nc"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn gv_after_a_join_or_a_redone_move() {
    check(&[
        ("abcd\n      efgh\n", "l<C-v>jlJ\ngvd", "aefgh"),
        ("ab\n      c\n", "l<C-v>jlJ\ngvd", " c"),
        ("ab\ncd\nef\ngh\n", "jVj<Esc>\n:1m$\nu\nggv<Esc>\n<C-r>\ngvd", "gh\nab"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn gn_on_white_space() {
    check(&[
        ("a\nb\n", "G\n/\\n\nggg~gn\ngvd", "ab"),
        ("a\nb\n", "G\n/\\n\ngg>gn", "    a\nb"),
        ("a b \n c\n", "/\\_s\\+\nG0dgn", "a bc"),
        ("ab\n\n", "G\n/\\n\\n\nGdgn", "ab"),
        (" abc\n", "$\n/\\s*\n3|dgn", " ab"),
        (" a\nbc\n", "$\n/\\s*\nGdgn", " a\nc"),
        ("a\n  b\n  c\n", "G\n/^\\s*\n2G2|dgn", "a\n  b\nc"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn undo_keeps_the_byte_that_an_address_took_the_cursor_to() {
    check(&[
        ("abc\n日本\n", "yyl\n:2pu!\nu<C-r>\nx", "abc\nac\n日本"),
        ("abcdef\n日本\nabcdef\n", "yy5|\n:2;+1pu\nu\nx", "abcdef\n日本\nabcdf"),
        ("abc\n\nabc\n", "yy$\n:2;+1pu\nu\nx", "abc\n\nbc"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn a_column_that_an_undo_left_in_doubt_is_refused_until_it_is_given() {
    let doubted = Some(Err("the goal column after an undo near the end"));
    assert_eq!(compare("a\n\tb\n", "yyj0\n<C-v>P\nu<C-r>\nj."), doubted);
    assert_eq!(compare("\n\tz\nabcdefghij\n", ":2;+1sort! u\nu<C-r>u\njx"), doubted);
    assert_eq!(compare("a\na\n\t\tz\nbcdefghijkl\n", "3G9|\n<C-v>jlykP\nu<C-r>\nj"), doubted);
    assert_eq!(compare("a\n\tbcdefghijk\n", "G0vd\nu\n."), doubted);
    check(&[
        ("abcdefghij\n\ta\n", "G0x\nu\n1|kx", "bcdefghij\n\ta"),
        ("abcdefghij\n\ta\nb\nc\n", "j0x\nu\nkx", "abcdefgij\n\ta\nb\nc"),
        ("abc\nabc\n", "Glx\nu\nkx", "ac\nabc"),
    ]);
}

#[test]
#[ignore = "needs Neovim"]
fn a_put_over_a_block_with_nothing_to_take_or_to_put() {
    check(&[("  ab\n", "$dd\n<C-v>P", "\n  ab"), ("abcd\nabcd\n", "y0\nl<C-v>jp\nx", "ad\nacd")]);
}
