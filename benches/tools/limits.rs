//! How well limits hold in random endings of four men, each with a new engine.

use std::{
    thread,
    time::{Duration, Instant},
};

use kibitzer::{
    Engine, Limits, Position, StopHandle,
    board::{Color, Piece, Role, Setup, Square},
    eval::Random,
};

const ENDINGS: usize = 200;
const DEADLINE: Duration = Duration::from_millis(5);

/// With any halfmove clock, as a late one makes the search ask for every distance.
fn random_ending(random: &mut Random) -> Option<Position> {
    let (turn, halfmove_clock) = (Color::ALL[random.below(2)], random.below(100) as u32);
    let (mut setup, mut squares) = (Setup { turn, halfmove_clock, ..Setup::EMPTY }, Square::ALL);
    random.shuffle(&mut squares);
    let others =
        [(); 2].map(|()| Piece::new(Color::ALL[random.below(2)], Role::ALL[random.below(5)]));
    for (piece, square) in
        [Piece::WhiteKing, Piece::BlackKing].into_iter().chain(others).zip(squares)
    {
        setup.pieces.set(square, Some(piece));
    }
    Position::try_from(setup).ok().filter(|position| position.count_moves() > 0)
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn stop_after(delay: Duration, position: Position) -> Duration {
    let (mut engine, stop) = (Engine::new(), StopHandle::new());
    let limits = Limits::none().with_stop(&stop);
    thread::scope(|scope| {
        let search = scope.spawn(|| engine.search(position, &limits));
        thread::sleep(delay);
        time(|| {
            stop.stop();
            search.join().expect("the search does not panic");
        })
    })
}

fn main() {
    let mut random = Random::new(1);
    let endings = std::iter::repeat_with(|| random_ending(&mut random)).flatten().take(ENDINGS);
    let endings = Vec::from_iter(endings);
    let report = |name: &str, measure: &dyn Fn(Position) -> Duration| {
        let mut times = Vec::from_iter(endings.iter().map(|&it| (measure(it), it)));
        times.sort_by_key(|&(time, _)| time);
        let (median, (longest, position)) = (times[ENDINGS / 2].0, times[ENDINGS - 1]);
        println!("{name}: median {median:.2?}, longest {longest:.2?} in {position}");
    };
    let search = |position, limits: Limits| {
        let mut engine = Engine::new();
        time(|| drop(engine.search(position, &limits)))
    };
    report("a new engine and one node", &|it| {
        time(|| drop(Engine::new().search(it, &Limits::nodes(1))))
    });
    report("the answer to a stop at once", &|it| stop_after(Duration::ZERO, it));
    report("the answer to a stop after 5 ms", &|it| stop_after(DEADLINE, it));
    report("a search of 5 ms", &|it| search(it, Limits::move_time(DEADLINE)));
}
