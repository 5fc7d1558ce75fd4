//! A whole bot: a book, endgame tables, a clock, pondering, a rating, and when to resign or draw.
//!
//! It plays a game against a weaker engine. Arguments: a Polyglot book and Syzygy folders, all optional.

use std::{env, error::Error, sync::Arc, thread, time::Duration, time::Instant};

use kibitzer::{
    Advisor, Clock, Color, Engine, History, Limits, Move, Rating, StopHandle, book::Book,
};

const INCREMENT: Duration = Duration::from_millis(100);

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", play(&Vec::from_iter(env::args().skip(1)))?);
    Ok(())
}

fn play(paths: &[String]) -> Result<String, Box<dyn Error>> {
    let mut bot = Engine::new();
    bot.set_rating(Rating::new(2000));
    bot.set_move_overhead(Duration::from_millis(100));
    if let [book, tables @ ..] = paths {
        bot.set_book(Some(Arc::new(Book::open(book)?)), 24);
        bot.set_syzygy_folders(tables)?;
    }
    let mut opponent = Engine::new();
    opponent.set_rating(Rating::new(1000));

    let (mut game, mut advisor) = (History::default(), Advisor::default());
    let mut clock = Clock::new(Duration::from_secs(60), INCREMENT);
    let mut pondered = None;
    while game.ending().is_none() {
        let start = Instant::now();
        let result =
            pondered.take().unwrap_or_else(|| bot.search(game.clone(), &Limits::clock(clock)));
        let left = &mut clock.remaining[Color::White.index()];
        *left = left.saturating_sub(start.elapsed()) + INCREMENT;

        advisor.note(game.position(), result.score());
        if advisor.should_resign() {
            return Ok("The bot resigns.".into());
        } else if advisor.should_offer_draw() {
            println!("The bot offers a draw.");
        }
        announce(&mut game, result.best_move())?;
        if game.ending().is_some() {
            break;
        }

        // While the opponent thinks, the bot searches as though the reply it expects were played.
        let expected = result.best.pv.get(1).copied();
        let (handle, mut ahead) = (StopHandle::pondering(), game.clone());
        expected.map(|mv| ahead.play(mv)).transpose()?;
        let limits = Limits::clock(clock).with_stop(&handle);
        let reply = thread::scope(|scope| {
            let pondering = scope.spawn(|| bot.search(ahead, &limits));
            let reply = opponent.search(game.clone(), &Limits::clock(clock)).best_move();
            if reply == expected {
                handle.ponder_hit()
            } else {
                handle.stop()
            }
            pondered = pondering.join().ok().filter(|_| reply == expected);
            reply
        });
        announce(&mut game, reply)?;
    }
    Ok(format!("The game ends by {}.", game.ending().ok_or("the game is not over")?))
}

fn announce(game: &mut History, mv: Option<Move>) -> Result<(), Box<dyn Error>> {
    let mv = mv.ok_or("there is no move")?;
    println!("{}", game.position().san(mv)?);
    Ok(game.play(mv)?)
}

#[test]
fn it_plays_a_whole_game() {
    let end = play(&[]).unwrap();
    assert!(end.starts_with("The game ends by") || end == "The bot resigns.", "{end}");
}
