//! A long analysis from start to end: study which strategy to use, analyse a file, resume after a
//! stop, and verify the result.

use std::{error::Error, fs};

use kibitzer::Engine;
use kibitzer_batch::{
    Format, Input, Output, Run, Verifier,
    analysis::{Analyst, Settings, quality::Metric},
    report::{Provenance, archive::Form},
};
use kibitzer_study::{Grid, Reference, Row, Study, games, pgn::Reader};

const PGN: &[u8] = include_bytes!("games/opera.pgn");

/// The settings that come nearest a deeper analysis.
fn best_settings() -> Result<Settings, Box<dyn Error>> {
    let study = Study::new(Engine::new());
    let games = games(Reader::new(PGN)).collect::<Result<Vec<_>, _>>()?;
    let text = study.make_reference(&games, 5000)?;
    let reference = Reference::read(text.as_bytes(), Reader::new(PGN), games.len())?;
    let table = study.score(&reference, Grid::new([300]).settings())?;
    let error = |row: &Row| row.mean(Metric::WinPercentError).map_or(f64::MAX, |it| it.value);
    let best = table.rows().iter().min_by(|a, b| error(a).total_cmp(&error(b)));
    Ok(best.ok_or("the grid is empty")?.settings)
}

fn analyst(settings: Settings) -> Result<(Analyst<'static>, Provenance), Box<dyn Error>> {
    let engine = Engine::new();
    let provenance = engine.provenance(settings, None);
    Ok((Analyst::new(engine, settings)?, provenance))
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (games, results) = (folder.path().join("games.pgn"), folder.path().join("games.jsonl"));
    fs::write(&games, PGN.repeat(3))?;
    let complain = |problem: kibitzer_batch::Error| eprintln!("{problem}");

    let (ours, provenance) = analyst(best_settings()?)?;
    let input = Input::new([&games])?;
    let run = || Run::new(&ours, provenance.clone(), &input, &complain);
    run().write(Output::open(&results)?, Format::Stored(Form::Jsonl))?;

    // As if the run had been killed halfway.
    let whole = fs::read(&results)?;
    fs::write(&results, &whole[..whole.len() / 2])?;
    run().resume(Output::open(&results)?, Form::Jsonl)?;
    assert_eq!(fs::read(&results)?, whole);

    let verified = Verifier::new([&results])?.run(|stated| analyst(stated.settings), &complain)?;
    print!("{verified}");
    assert!(verified.has_passed() && verified.checked == 3);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
