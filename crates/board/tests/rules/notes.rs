//! Clocks, evaluations and other commands in comments.

use std::time::Duration;

use kibitzer_board::{
    Eval::{Centipawns, Mate},
    Notes,
};

fn notes(comments: &[&str]) -> Notes {
    let mut notes = Notes::default();
    notes.comments = comments.iter().map(|&comment| comment.into()).collect();
    notes
}

#[test]
fn times_are_read_as_sites_write_them() {
    for (text, millis) in [
        ("[%clk 0:03:00]", Some(180_000)),
        ("a [%clk\n100:02:03.5 ] b", Some(360_123_500)),
        ("[%clk 2:05]", Some(125_000)),
        ("[%clk 0:00:01.2500000009]", Some(1250)),
        ("[%clk -0:00:01]", None),
        ("[%clk 1:0:0:0]", None),
        ("[%clk 0::1]", None),
        ("[%clk 9999999999999999999:00:00]", None),
        ("[%clk 0:00:01", None),
        ("[%clkx 0:00:01] [%emt 0:00:01]", None),
    ] {
        assert_eq!(notes(&["x", text]).clock(), millis.map(Duration::from_millis), "{text}");
    }
}

#[test]
fn evals_are_read_with_their_depth() {
    for (value, eval, depth) in [
        ("0.29", Some(Centipawns(29)), None),
        ("+1.1,20", Some(Centipawns(110)), Some(20)),
        ("-.058", Some(Centipawns(-6)), None),
        ("#-3, 7", Some(Mate(-3)), Some(7)),
        ("#+2", Some(Mate(2)), None),
        ("NaN", None, None),
        ("1e99", None, None),
        ("#", None, None),
    ] {
        let notes = notes(&[&format!("[%eval {value}]")]);
        assert_eq!((notes.eval(), notes.eval_depth()), (eval, depth), "{value}");
    }
}

#[test]
fn what_is_set_reads_back() {
    let mut notes = Notes::default();
    for centipawns in (-1100..1100).chain([i32::MIN, i32::MAX]) {
        notes.set_eval(Some(Centipawns(centipawns)));
        assert_eq!(notes.eval(), Some(Centipawns(centipawns)));
    }
    for time in [Duration::ZERO, Duration::from_secs(600), Duration::new(59, 10), Duration::MAX] {
        notes.set_elapsed(Some(time));
        assert_eq!(notes.elapsed(), Some(time));
    }
}

#[test]
fn setting_leaves_one_command_and_the_other_text() {
    let mut notes = notes(&["Why?", "a [%eval 1] b [%eval 2] [%evaluation x]", "[%eval #2]"]);
    notes.set_eval_with_depth(Mate(-1), 9);
    notes.set_clock(Some(Duration::from_millis(3_723_500)));
    notes.set_elapsed(Some(Duration::from_secs(10)));
    let times = "[%clk 1:02:03.5] [%emt 0:00:10]";
    assert_eq!(notes.comments, ["Why?", "a [%eval #-1,9] b [%evaluation x]", times]);
    notes.set_eval(None);
    notes.set_clock(None);
    notes.set_elapsed(None);
    assert_eq!(notes.comments, ["Why?", "a b [%evaluation x]"]);
}

#[test]
fn clocks_are_read_by_the_time_control() {
    for (control, clocks, seconds) in [
        ("5400+30", ["1:30", "0:59"], [Some(5400), Some(3540)]),
        ("40/7200:3600", ["2:00", "0:10:05"], [Some(7200), Some(605)]),
        ("5400+30", ["1:30:00", "9:58"], [Some(5400), Some(598)]),
        ("180+2", ["1:30", "0:59"], [Some(90), Some(59)]),
        ("-", ["1:30", "0:59"], [Some(90), Some(59)]),
        ("1/259200", ["0:00:00.8", "0:41:10.2"], [None, None]),
    ] {
        let main_line = crate::line(&kibitzer_board::Position::start(), "e4 e5");
        let mut game = kibitzer_board::Game { main_line, ..Default::default() };
        game.tags.set("TimeControl", control);
        for (index, clock) in clocks.into_iter().enumerate() {
            game.main_line.notes_mut(index).unwrap().comments.push(format!("[%clk {clock}]"));
        }
        let read = Vec::from_iter(game.clocks().map(|left| Some(left?.as_secs())));
        assert_eq!(read, seconds, "{control}");
    }
}
