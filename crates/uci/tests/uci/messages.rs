//! Printing and parsing.

use std::time::Duration;

use kibitzer_board::{History, Position, Role, Setup, Square, UciMove, Variant};
use kibitzer_eval::{Clock, Limits, Score, Wdl};
use kibitzer_uci::*;
use proptest::{collection::vec, option::of, prelude::*, sample::select, test_runner::RngSeed};

fn uci_move() -> impl Strategy<Value = UciMove> {
    let square = || select(Square::ALL.to_vec());
    let squares = (square(), square(), of(select(Role::PROMOTIONS.to_vec())))
        .prop_map(|(from, to, promotion)| UciMove::Squares { from, to, promotion });
    prop_oneof![9 => squares, 1 => Just(UciMove::Null)]
}

/// Capitals keep these words from being keywords.
const TEXT: &str = "[A-ZÉ][a-z/.]{0,6}( {1,2}[A-Z0-9][a-z]{0,4}){0,2}";

fn time() -> impl Strategy<Value = Option<Duration>> {
    of(any::<u64>().prop_map(Duration::from_millis))
}

prop_compose! {
    fn go()(
        (ponder, infinite, nodes) in any::<(bool, bool, Option<u64>)>(),
        [moves_to_go, depth, mate, perft] in any::<[Option<u32>; 4]>(),
        remaining in [time(), time()], increment in [time(), time()], move_time in time(),
        search_moves in vec(uci_move(), 0..3),
    ) -> Go {
        {
let mut go = Go::default();
go.ponder = ponder;
go.infinite = infinite;
go.remaining = remaining;
go.increment = increment;
go.moves_to_go = moves_to_go;
go.depth = depth;
go.nodes = nodes;
go.mate = mate;
go.move_time = move_time;
go.perft = perft;
go.search_moves = search_moves;
go
}
    }
}

fn command() -> impl Strategy<Value = Command> {
    use Command::*;
    let fens = ["4k3/8/8/8/4P3/8/8/4K2R b K e3 0 40", "1r3k1r/8/8/8/8/8/8/1R3K1R w HBhb - 7 9"];
    let start = of(select(fens.map(|fen| fen.parse::<Setup>().unwrap()).to_vec()));
    prop_oneof![
        select(vec![Uci, Debug(true), Debug(false), IsReady, NewGame, Stop, PonderHit, Quit]),
        TEXT.prop_map(Register),
        (TEXT, of(TEXT)).prop_map(|(name, value)| SetOption { name, value }),
        (start, vec(uci_move(), 0..5)).prop_map(|(start, moves)| Position { start, moves }),
        go().prop_map(Go),
    ]
}

prop_compose! {
    fn info()(
        [depth, selective_depth, multipv, hash_full, cpu_load, current_move_number]
            in any::<[Option<u32>; 6]>(),
        [nodes, nodes_per_second, tablebase_hits] in any::<[Option<u64>; 3]>(),
        score in of(prop_oneof![
            any::<i32>().prop_map(Score::from_uci_centipawns), any::<i32>().prop_map(Score::from_signed_mate)
        ]),
        bound in select(vec![Bound::Exact, Bound::Lower, Bound::Upper]),
        wdl in of(any::<[u16; 3]>().prop_map(|[win, draw, loss]| Wdl { win, draw, loss })),
        time in time(), current_move in of(uci_move()), string in of(TEXT),
        [refutation, current_line, pv] in [(); 3].map(|()| vec(uci_move(), 0..3)),
    ) -> Info {
        {
let mut info = Info::default();
info.depth = depth;
info.selective_depth = selective_depth;
info.multipv = multipv;
info.score = score;
info.bound = bound;
info.wdl = wdl;
info.nodes = nodes;
info.nodes_per_second = nodes_per_second;
info.hash_full = hash_full;
info.tablebase_hits = tablebase_hits;
info.cpu_load = cpu_load;
info.time = time;
info.current_move = current_move;
info.current_move_number = current_move_number;
info.refutation = refutation;
info.current_line = current_line;
info.pv = pv;
info.string = string;
info
}
    }
}

fn reply() -> impl Strategy<Value = Reply> {
    let kind = prop_oneof![
        any::<bool>().prop_map(|default| OptionKind::Check { default }),
        any::<[i64; 3]>().prop_map(|[default, min, max]| OptionKind::Spin { default, min, max }),
        (TEXT, vec(TEXT, 0..3))
            .prop_map(|(default, choices)| OptionKind::Combo { default, choices }),
        Just(OptionKind::Button),
        of(TEXT).prop_map(|text| OptionKind::String { default: text.unwrap_or_default() }),
    ];
    prop_oneof![
        select(vec![Reply::UciOk, Reply::ReadyOk]),
        TEXT.prop_map(Reply::Name),
        TEXT.prop_map(Reply::Author),
        TEXT.prop_map(Reply::CopyProtection),
        TEXT.prop_map(Reply::Registration),
        (TEXT, kind).prop_map(|(name, kind)| Reply::Option(OptionSpec { name, kind })),
        info().prop_map(Reply::from),
        (of(uci_move()), of(uci_move()))
            .prop_map(|(best, ponder)| Reply::BestMove { best, ponder }),
    ]
}

fn word_soup() -> impl Strategy<Value = String> {
    let words = "go position fen startpos moves setoption name value info score cp mate pv wdl \
        option type spin combo default min var bestmove ponder id depth nodes e2e4 0000 -1 7 nan é";
    let word = prop_oneof![9 => select(words.split(' ').collect::<Vec<_>>()).prop_map(String::from), 1 => "(?s).{0,4}"];
    vec(word, 0..9).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn commands_round_trip(command in command()) {
        prop_assert_eq!(command.to_string().parse(), Ok(command));
    }

    #[test]
    fn replies_round_trip(reply in reply()) {
        prop_assert_eq!(reply.to_string().parse(), Ok(reply));
    }

    #[test]
    fn any_text_gives_an_error_or_a_message_of_one_line(line in word_soup()) {
        let command = line.parse::<Command>().map_or_else(|e| e.to_string(), |c| c.to_string());
        let reply = line.parse::<Reply>().map_or_else(|e| e.to_string(), |r| r.to_string());
        prop_assert!(!(command + &reply).contains(['\n', '\r', '\x1b']));
    }
}

#[test]
fn loose_commands_are_understood() {
    for (loose, tidy) in [
        ("joho debug on\r", "debug on"),
        ("\tgo  fast searchmoves e2e4 d2d4 depth 3", "go depth 3 searchmoves e2e4 d2d4"),
        ("go btime 10.9 wtime -20", "go wtime 0 btime 10"),
        ("go depth 99999999999999999999999", "go depth 4294967295"),
        ("position startpos moves", "position startpos"),
        ("setoption name A b value  my  value ", "setoption name A b value my  value"),
    ] {
        assert_eq!(loose.parse::<Command>().unwrap().to_string(), tidy);
    }
}

#[test]
fn errors_say_what_and_where() {
    for (line, error) in [
        ("go depth", r#"expected a number after "depth", found nothing"#),
        ("position startpos moves e2e4 Nf6", r#"expected a move after "moves", found "Nf6""#),
        ("position startpos e2e4", r#"expected the word moves after "startpos", found "e2e4""#),
        ("hello", r#"no UCI message in "hello""#),
    ] {
        assert_eq!(line.parse::<Command>().unwrap_err().to_string(), error);
    }
}

#[test]
fn limits_survive_the_trip_and_zero_is_never_sent() {
    let position = Position::start();
    let clock = Clock::new(Duration::from_secs(1), Duration::from_millis(10));
    let limits = (Limits::clock(clock).with_depth(5).with_nodes(9))
        .with_search_moves([position.parse_uci("e2e4").unwrap()]);
    assert_eq!(Go::from_limits(&limits, &position, Variant::Standard).to_limits(&position), limits);

    let nothing = Limits::nodes(0).with_depth(0).with_move_time(Duration::ZERO);
    let go = Go::from_limits(&nothing, &position, Variant::Standard);
    assert_eq!(go.to_string(), "go depth 1 nodes 1 movetime 1");
}

#[test]
fn a_position_starts_after_the_last_null_move() {
    let mut history = History::default();
    let mut play = |text| {
        history.play(history.position().parse_uci(text).unwrap()).unwrap();
        Command::position(&history, Variant::Standard).to_string()
    };
    assert_eq!(play("e2e4"), "position startpos moves e2e4");
    play("0000");
    assert_eq!(
        play("d2d4"),
        "position fen rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2 moves d2d4"
    );
}
