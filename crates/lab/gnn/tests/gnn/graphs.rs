use kibitzer_board::{Position, Square};
use kibitzer_gnn::{EdgeKind, Graph};

use crate::support::{KIWIPETE, self_play, varied};

fn counts(position: &Position) -> [usize; 5] {
    let graph = Graph::new(position);
    let flags = [
        |_| true,
        EdgeKind::is_legal,
        EdgeKind::is_attack,
        EdgeKind::is_defence,
        EdgeKind::is_capture,
    ];
    flags.map(|has| graph.edges().filter(|edge| has(edge.kind)).count())
}

#[test]
fn edge_counts_are_the_references() {
    assert_eq!(counts(&Position::start()), [92, 20, 36, 40, 0]);
    assert_eq!(counts(&KIWIPETE.parse().unwrap()), [148, 50, 91, 47, 15]);
}

#[test]
fn special_moves_have_their_flags() {
    let positions = varied();
    let flags = |index: usize, from, to| {
        let graph = Graph::new(&positions[index]);
        let edge = graph.edges().find(|edge| (edge.from, edge.to) == (from, to));
        edge.map(|edge| edge.kind.features().map(|flag| flag as u8))
    };
    assert_eq!(flags(0, Square::E1, Square::G1), Some([1, 0, 0, 0, 0]));
    assert_eq!(flags(0, Square::E1, Square::H1), Some([1, 0, 0, 0, 0]));
    assert_eq!(flags(1, Square::F7, Square::E6), Some([1, 1, 0, 1, 1]));
    assert_eq!(flags(2, Square::A7, Square::A8), None);
    assert_eq!(flags(2, Square::A7, Square::B8), Some([0, 1, 0, 1, 0]));
    assert_eq!(flags(2, Square::E5, Square::D6), Some([1, 1, 0, 0, 0]));
    assert_eq!(flags(3, Square::C1, Square::B1), Some([1, 0, 1, 0, 0]));
    assert_eq!(flags(3, Square::C1, Square::G1), None);
}

#[test]
fn a_node_tells_its_square_and_piece() {
    let mut queen = [0.0; 19];
    queen[..6].copy_from_slice(&[1.0, 3.0 / 7.0, 10.0 / 14.0, 11.0 / 14.0, 1.0, 1.0]);
    (queen[15], queen[18]) = (1.0, -9.0);
    assert_eq!(Graph::new(&Position::start()).node(Square::D8), queen);
}

#[test]
fn standard_chess_has_twelve_kinds_of_edge() {
    let data = self_play(20);
    let positions =
        data.training().iter().map(|it| it.position).chain(varied().into_iter().take(2));
    let mut kinds = std::collections::BTreeSet::new();
    positions
        .for_each(|position| kinds.extend(Graph::new(&position).edges().map(|edge| edge.kind)));
    assert!((11..=12).contains(&kinds.len()), "{kinds:?}");
}
