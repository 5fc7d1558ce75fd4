//! Syzygy probes a second, beside shakmaty-syzygy and pyrrhic-rs. The argument is a folder with
//! `tables` and `golden.tsv`. pyrrhic-rs has no plain DTZ probe, so it is timed for WDL only.

#![allow(unsafe_code)]

use std::{env, error::Error, fs, hint::black_box, time::Instant};

use kibitzer_endgame::{
    Tablebase, Tables,
    board::{Bitboard, Color, Position, Role, Square, attacks},
};
use pyrrhic_rs::{EngineAdapter, TableBases};
use shakmaty::{CastlingMode, Chess, fen::Fen};

const ROUNDS: usize = 9;
const PASSES: usize = 20;

#[derive(Clone)]
struct Attacks;

fn at(square: u64) -> Square {
    Square::ALL[square as usize % 64]
}

impl EngineAdapter for Attacks {
    fn pawn_attacks(color: pyrrhic_rs::Color, square: u64) -> u64 {
        attacks::pawn(Color::ALL[usize::from(color == pyrrhic_rs::Color::Black)], at(square)).0
    }

    fn knight_attacks(square: u64) -> u64 {
        attacks::knight(at(square)).0
    }

    fn bishop_attacks(square: u64, occupied: u64) -> u64 {
        attacks::bishop(at(square), Bitboard(occupied)).0
    }

    fn rook_attacks(square: u64, occupied: u64) -> u64 {
        attacks::rook(at(square), Bitboard(occupied)).0
    }

    fn queen_attacks(square: u64, occupied: u64) -> u64 {
        attacks::queen(at(square), Bitboard(occupied)).0
    }

    fn king_attacks(square: u64) -> u64 {
        attacks::king(at(square)).0
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args().nth(1).ok_or("usage: probes FOLDER")?;
    let (files, golden) =
        (format!("{folder}/tables"), fs::read_to_string(format!("{folder}/golden.tsv"))?);
    let fens: Vec<_> = golden.lines().skip(1).filter_map(|row| row.split('\t').next()).collect();
    let positions = fens.iter().map(|fen| fen.parse()).collect::<Result<Vec<Position>, _>>()?;
    let board = |fen: &&str| fen.parse::<Fen>().ok()?.into_position(CastlingMode::Standard).ok();
    let boards: Vec<Chess> =
        fens.iter().map(board).collect::<Option<_>>().ok_or("shakmaty refuses a FEN")?;

    let mut ours = Tables::empty();
    ours.add_folder(&files)?;
    // SAFETY: nothing changes the files while the benchmark runs.
    let mut shakmaty = unsafe { shakmaty_syzygy::Tablebase::<Chess>::with_mmap_filesystem() };
    shakmaty.add_directory(&files)?;
    let pyrrhic = TableBases::<Attacks>::new(&files).map_err(|error| format!("{error:?}"))?;
    let pyrrhic_wdl = |position: &Position| {
        let [white, black] = Color::ALL.map(|color| position.pieces().by_color(color).0);
        let [pawns, knights, bishops, rooks, queens, kings] =
            Role::ALL.map(|it| position.pieces().by_role(it).0);
        let (passed, turn) = (
            position.en_passant().map_or(0, Square::index) as u32,
            position.turn() == Color::White,
        );
        pyrrhic.probe_wdl(white, black, kings, queens, rooks, bishops, knights, pawns, passed, turn)
    };

    let with_dtz = |&index: &usize| matches!(ours.dtz(&positions[index]), Ok(Some(_)));
    let (all, distant) =
        (Vec::from_iter(0..fens.len()), Vec::from_iter((0..fens.len()).filter(with_dtz)));
    type Probe<'a> = &'a dyn Fn(usize) -> bool;
    let our_wdl: Probe = &|it| black_box(ours.wdl(&positions[it])).is_ok();
    let pairs: [(&str, &[usize], Probe, Probe); 3] = [
        ("WDL, shakmaty-syzygy", &all, our_wdl, &|it| {
            black_box(shakmaty.probe_wdl_after_zeroing(&boards[it])).is_ok()
        }),
        ("WDL, pyrrhic-rs", &all, our_wdl, &|it| black_box(pyrrhic_wdl(&positions[it])).is_ok()),
        (
            "DTZ, shakmaty-syzygy",
            &distant,
            &|it| black_box(ours.dtz(&positions[it])).is_ok(),
            &|it| black_box(shakmaty.probe_dtz(&boards[it])).is_ok(),
        ),
    ];
    println!("probe, peer            ours, M/s  theirs  ratio");
    for (name, indices, ours, theirs) in pairs {
        let speed = |probe: Probe| {
            let start = Instant::now();
            assert!((0..PASSES).all(|_| indices.iter().all(|&index| probe(index))), "{name}");
            (PASSES * indices.len()) as f64 / start.elapsed().as_secs_f64() / 1e6
        };
        let mut turns = [(); ROUNDS].map(|()| (speed(ours), speed(theirs)));
        turns.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
        let (ours, theirs) = turns[ROUNDS / 2];
        println!("{name:22} {ours:9.2} {theirs:7.2} {:6.2}", ours / theirs);
    }
    Ok(())
}
