//! Puts an evaluation of your own into Kibitzer's search.

use kibitzer::{
    History, Limits, Position,
    board::{Color, PieceValues, attacks},
    eval::Evaluator,
    search::Search,
};

/// Material, and four centipawns for each square attacked.
#[derive(Clone)]
struct Mobility;

impl Evaluator for Mobility {
    fn evaluate(&mut self, position: &Position) -> i32 {
        let pieces = position.pieces();
        let worth = |color: Color| -> i32 {
            let own = pieces.iter().filter(|(_, piece)| piece.color() == color);
            own.map(|(square, piece)| {
                let reach = attacks::piece(piece, square, pieces.occupied()).count();
                PieceValues::CLASSIC.of(piece.role()) + 4 * reach as i32
            })
            .sum()
        };
        worth(position.turn()) - worth(!position.turn())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut search, mut game) = (Search::new(Mobility, 16)?, History::default());
    for _ in 0..10 {
        let result = search.run(&game, &Limits::nodes(20_000));
        let Some(best) = result.best_move() else { break };
        println!("{:6} {:>6}", game.position().san(best)?, result.score());
        game.play(best)?;
    }
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
