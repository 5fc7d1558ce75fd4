//! Judgements, accuracy and totals.

use std::{env, fs, path::Path};

use kibitzer_analysis::review::{
    Judgement::{self, *},
    MateSwing, Players, Review, win_percent,
};
use kibitzer_board::{
    Color::{self, Black, White},
    Game, Outcome,
};
use kibitzer_eval::Score::{self, Cp, Mated, Mating};

fn review(first: Color, scores: &[Score]) -> Review {
    Review::from_scores(first, scores[0], scores[1..].iter().map(|&score| (score, false)))
}

#[test]
fn each_threshold_has_its_edge() {
    for (before, after, expected) in [
        (Cp(0), Cp(-54), Good),
        (Cp(0), Cp(-55), Inaccuracy),
        (Cp(0), Cp(-110), Inaccuracy),
        (Cp(0), Cp(-111), Mistake),
        (Cp(0), Cp(-168), Mistake),
        (Cp(0), Cp(-169), Blunder),
        (Cp(5000), Cp(750), Inaccuracy),
        (Cp(-1000), Mated(3), Inaccuracy),
        (Cp(-999), Mated(3), Mistake),
        (Cp(-701), Mated(3), Mistake),
        (Cp(-700), Mated(3), Blunder),
        (Mating(3), Cp(1000), Inaccuracy),
        (Mating(3), Cp(701), Mistake),
        (Mating(3), Cp(700), Blunder),
        (Mating(3), Mated(9), Blunder),
        (Mating(1), Mating(9), Good),
        (Mated(9), Mated(1), Good),
        (Cp(0), Mating(4), Good),
        (Mating(1), Mating(0), Excellent),
        (Cp(i32::MIN), Mated(1), Inaccuracy),
    ] {
        assert_eq!(Judgement::of(before, after), expected, "{before} to {after}");
    }
    assert!((win_percent(Cp(300)) - 75.1126).abs() < 1e-4);
    assert_eq!(win_percent(Mating(7)), win_percent(Cp(4000)));
}

#[test]
fn the_engines_choice_is_never_an_error_but_its_loss_counts() {
    let review = Review::from_scores(White, Cp(0), [(Mated(2), true)]);
    assert_eq!((review.moves()[0].judgement, review.moves()[0].mate_swing()), (Excellent, None));
    assert_eq!(review.side(White).average_centipawn_loss(), Some(1000));
    assert_eq!(review.side(Black).average_centipawn_loss(), None);
    assert_eq!(review.side(White).accuracy(), None);
}

#[test]
fn black_may_move_first_and_a_mating_move_has_no_figures() {
    let scores = [Cp(10), Cp(-200), Mated(3), Cp(0), Mating(1), Mating(0)];
    let (game, mirrored) = (review(White, &scores), review(Black, &scores.map(|score| -score)));
    let swings: Vec<_> = game.moves().iter().map(|mv| mv.mate_swing()).collect();
    assert_eq!(swings, [None, None, None, Some(MateSwing::Allowed), None]);
    assert_eq!((game.moves()[4].accuracy(), game.moves()[4].centipawn_loss()), (None, None));
    for color in Color::ALL {
        let (one, other) = (game.side(color), mirrored.side(!color));
        assert_eq!(one.average_centipawn_loss(), other.average_centipawn_loss());
        assert!((one.accuracy().unwrap() - other.accuracy().unwrap()).abs() < 1e-9);
    }
}

fn game(white: &str, black: &str, result: Outcome) -> Game {
    let tags = [("White", white), ("Black", black)].into_iter().collect();
    Game { tags, result, ..Game::default() }
}

#[test]
fn a_player_is_followed_through_both_colours() {
    let first = review(White, &[Cp(0), Cp(-300), Cp(-300), Cp(-300)]);
    let second = review(White, &[Cp(0), Cp(0), Cp(60)]);
    let mut players = Players::default();
    players.add(&game("Zoe", "Al", Outcome::BlackWins), &first);
    players.add(&game("?", "Zoe", Outcome::Draw), &second);
    let [("Zoe", zoe), ("Al", al)] = players.listed()[..] else { panic!("{players:?}") };
    assert_eq!((zoe.games, zoe.wins, zoe.draws, zoe.losses, al.wins), (2, 0, 1, 1, 1));
    assert_eq!(Judgement::ALL.map(|judgement| zoe.summary.count(judgement)), [0, 1, 1, 0, 1]);
    assert_eq!(zoe.summary.average_centipawn_loss(), Some(120));
    let sum = first.side(White).accuracy().unwrap() + second.side(Black).accuracy().unwrap();
    assert_eq!(zoe.summary.accuracy(), Some(sum / 2.0));
}

#[test]
fn the_list_of_players_is_bounded_and_says_so() {
    let (mut players, review) = (Players::default(), review(White, &[Cp(0)]));
    for opponent in 0..Players::LIMIT + 9 {
        assert_eq!(players.is_partial(), opponent >= Players::LIMIT);
        players.add(&game("Zoe", &opponent.to_string(), Outcome::Draw), &review);
    }
    let listed = players.listed();
    assert_eq!((listed.len(), listed[0].1.games), (Players::LIMIT, players.games()));
}

#[test]
#[ignore = "needs KIBITZER_SHARED"]
fn lichess_judgements_and_losses_reproduce() {
    let shared = env::var_os("KIBITZER_SHARED").expect("KIBITZER_SHARED is not set");
    let table = fs::read_to_string(Path::new(&shared).join("data/lichess/judgements.tsv")).unwrap();
    let (mut games, mut errors) = (0, 0);
    for row in table.lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let (name, letters) = (fields[0], fields[3]);
        let scores = fields[2].split(' ').map(|text| match text.strip_prefix('#') {
            Some(moves) => Score::from_signed_mate(moves.parse().unwrap()),
            None => Cp(text.parse().unwrap()),
        });
        // Lichess starts every game at 15. An `x` marks the engine's choice past a threshold.
        let moves = scores.zip(letters.chars().map(|letter| letter == 'x'));
        let review = Review::from_scores(White, Cp(15), moves);
        let letter = |judgement| ['x', '-', 'I', 'M', 'B'][judgement as usize];
        let found: String = review.moves().iter().map(|mv| letter(mv.judgement)).collect();
        assert_eq!(found, letters, "{name}");
        for color in Color::ALL {
            let (side, column) = (review.side(color), color.index());
            assert_eq!(side.average_centipawn_loss(), fields[4 + column].parse().ok(), "{name}");
            let accuracy: f64 = fields[6 + column].parse().unwrap();
            assert!((side.accuracy().unwrap() - accuracy).abs() < 1e-3, "{name}");
        }
        games += 1;
        errors += review.moves().iter().filter(|mv| mv.judgement.is_error()).count();
    }
    assert_eq!((games, errors), (101, 1777));
}
