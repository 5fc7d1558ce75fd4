//! Perft beside other move generators: one thread, bulk counting, no hash.
//!
//! The others are timed in a second build of this program, named as the argument, so that they can
//! have `target-cpu=native` while ours has not.

use std::{env, error::Error, hint::black_box, process::Command, time::Instant};

use kibitzer_board::{Isa, Move, MoveSink, Position, Role, Selection, with_isa};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 7;
const CASES: [(&str, &str, u8, u64); 2] = [
    ("start position", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324),
    (
        "Kiwipete",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        5,
        193_690_690,
    ),
];
const OURS: [&str; 2] = ["kibitzer", "kibitzer, full make-move"];
const PEERS: [&str; 4] = ["gigachess", "gigachess, visitor", "cozy-chess", "shakmaty"];

/// Keeps the hash key, the clocks and the checkers up to date, as the search does.
fn perft_in_full(isa: impl Isa, position: &Position, depth: u8) -> u64 {
    struct Walker<'a, I>(I, &'a Position, u8, u64);
    impl<I: Isa> MoveSink for Walker<'_, I> {
        #[inline(always)]
        fn add(&mut self, _: Role, mv: Move) {
            self.3 +=
                perft_in_full(self.0, black_box(&self.1.play_unchecked_with(self.0, mv)), self.2);
        }
    }
    if depth == 1 {
        return position.board().perft_with(isa, 1);
    }
    isa.run(
        #[inline(always)]
        || {
            let mut walker = Walker(isa, position, depth - 1, 0);
            position.board().generate_with(isa, Selection::All, &mut walker);
            walker.3
        },
    )
}

fn perft_cozy(board: &cozy_chess::Board, depth: u8) -> u64 {
    let mut nodes = 0;
    board.generate_moves(|moves| {
        if depth == 1 {
            nodes += moves.len() as u64;
        } else {
            for mv in moves {
                let mut child = board.clone();
                child.play_unchecked(mv);
                nodes += perft_cozy(&child, depth - 1);
            }
        }
        false
    });
    nodes
}

fn count(generator: &str, fen: &str, depth: u8) -> Result<u64> {
    let gigachess = || gigachess::fen::parse_fen(fen).map_err(|error| format!("{error:?}"));
    Ok(match generator {
        "kibitzer" => fen.parse::<Position>()?.perft(depth),
        "kibitzer, full make-move" => {
            let position = fen.parse()?;
            with_isa!(|isa| perft_in_full(isa, &position, depth))
        }
        "gigachess" => gigachess()?.perft(depth.into()),
        "gigachess, visitor" => gigachess()?.perft_visitor(depth.into()),
        "cozy-chess" => perft_cozy(&fen.parse().map_err(|error| format!("{error:?}"))?, depth),
        "shakmaty" => {
            let setup = fen.parse::<shakmaty::fen::Fen>().map_err(|error| error.to_string())?;
            let position = setup.into_position(shakmaty::CastlingMode::Standard);
            let position: shakmaty::Chess = position.map_err(|error| error.to_string())?;
            shakmaty::perft(&position, depth.into())
        }
        other => return Err(format!("unknown generator {other:?}").into()),
    })
}

fn time_here(generator: &str, case: usize) -> Result<f64> {
    let (_, fen, depth, expected) = CASES[case];
    // Lets a generator build its tables before the clock starts.
    count(generator, fen, 3)?;
    let start = Instant::now();
    assert_eq!(count(generator, black_box(fen), depth)?, expected, "{generator}");
    Ok(start.elapsed().as_secs_f64())
}

fn time_in(program: &str, generator: &str, case: usize) -> Result<f64> {
    let output = Command::new(program).args([generator, &case.to_string()]).output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

fn compare(our_build: &str, peer_build: &str) -> Result<()> {
    let all = || {
        OURS.map(|name| (our_build, name)).into_iter().chain(PEERS.map(|name| (peer_build, name)))
    };
    for (case, (title, _, depth, nodes)) in CASES.into_iter().enumerate() {
        let round =
            || all().map(|(build, name)| time_in(build, name, case)).collect::<Result<Vec<_>>>();
        let rounds = (0..ROUNDS).map(|_| round()).collect::<Result<Vec<_>>>()?;
        println!("{title}, depth {depth}");
        for (index, (_, name)) in all().enumerate() {
            let speed =
                kibitzer_benches::median(rounds.iter().map(|times| nodes as f64 / times[index]));
            let ratio =
                kibitzer_benches::median(rounds.iter().map(|times| times[index] / times[0]));
            println!("  {name:26} {:6.0} M/s   kibitzer is {ratio:.2} times as fast", speed / 1e6);
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    match &env::args().collect::<Vec<_>>()[..] {
        [_, generator, case] => println!("{}", time_here(generator, case.parse()?)?),
        [ours, peers] => compare(ours, peers)?,
        _ => return Err("usage: perft PEER_BUILD".into()),
    }
    Ok(())
}
