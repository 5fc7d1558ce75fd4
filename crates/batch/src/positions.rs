//! Searching lists of positions, and scoring test suites.

use std::{
    fmt,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use kibitzer_analysis::{AnalysisError, Analyst};
use kibitzer_board::History;
use kibitzer_report::{PositionReport, TestPosition};

use crate::{Error, ErrorKind, Observer, Output, error::write, input};

/// Lists with a FEN or an EPD record on each line, and single positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Positions {
    single: Vec<TestPosition>,
    files: Vec<PathBuf>,
}

/// What the search of [`Positions`] is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionFormat {
    /// For people, with a test suite's score at the end.
    Text,
    /// A JSON object for each position.
    Jsonl,
    /// A row for each line of play.
    Csv,
    /// Each record with the search's opcodes.
    Epd,
}

/// How a search did on the records that expect something. It is displayed as `Solved 3 of 4.`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SuiteScore {
    /// Those that it solved.
    pub solved: u64,
    /// All of them.
    pub tests: u64,
}

struct Numbered {
    number: u64,
    origin: String,
    test: TestPosition,
}

impl AsRef<History> for Numbered {
    fn as_ref(&self) -> &History {
        self.test.as_ref()
    }
}

impl Positions {
    /// Some positions, and then those of these files and of the `.epd` and `.fen` files in these folders.
    ///
    /// # Errors
    ///
    /// If one cannot be opened.
    pub fn new(
        single: Vec<TestPosition>,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Error> {
        Ok(Self { single, files: input::existing(paths, &["epd", "fen"])? })
    }

    /// The files, in order.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Searches the positions in parallel, and writes them in order. `observer` hears of bad lines,
    /// which count for the positions' numbers.
    ///
    /// # Errors
    ///
    /// If the engine cannot start, or the output is an input or cannot be written.
    pub fn search(
        &self,
        analyst: &Analyst<'_>,
        mut output: Output,
        format: PositionFormat,
        observer: &dyn Observer,
    ) -> Result<SuiteScore, Error> {
        output.refuse_inputs(&self.files)?;
        output.check_replaceable()?;
        write(
            &mut output,
            if format == PositionFormat::Csv { PositionReport::CSV_HEADINGS } else { "" },
        )?;
        let mut score = SuiteScore::default();
        let flow = analyst.analyse_all(
            self.read(observer),
            |Numbered { number, origin, test }, analysis| {
                let failed = || ErrorKind::Engine.saying(&origin);
                let deliver = || match analysis {
                    Ok(analysis) => {
                        let report = PositionReport::new(number, test, analysis)
                            .map_err(|it| failed().because(it))?;
                        score.tests += u64::from(report.is_solved().is_some());
                        score.solved += u64::from(report.is_solved() == Some(true));
                        write(
                            &mut output,
                            match format {
                                PositionFormat::Text => report.to_text(),
                                PositionFormat::Jsonl => report.to_json() + "\n",
                                PositionFormat::Csv => report.to_csv(),
                                PositionFormat::Epd => format!("{}\n", report.to_epd()),
                            },
                        )
                    }
                    Err(error @ AnalysisError::Search { .. }) => {
                        observer.problem(failed().because(error));
                        Ok(())
                    }
                    Err(error) => Err(failed().because(error)),
                };
                deliver().map_or_else(ControlFlow::Break, ControlFlow::Continue)
            },
        );
        flow.break_value().map_or(Ok(()), Err)?;
        if format == PositionFormat::Text && score.tests > 0 {
            write(&mut output, format!("{score}\n"))?;
        }
        output.finish()?;
        Ok(score)
    }

    fn read<'a>(&'a self, observer: &'a dyn Observer) -> impl Iterator<Item = Numbered> + 'a {
        let single = self
            .single
            .iter()
            .map(|test| Some((test.as_ref().position().to_string(), test.clone())));
        let listed = self.files.iter().flat_map(move |path| {
            let content = kibitzer_text::open(path)
                .map_err(|it| observer.problem(input::unreadable(path, it)));
            let is_open = content.is_ok();
            let entries = content
                .into_iter()
                .flat_map(|it| kibitzer_text::entries(it, str::parse::<TestPosition>));
            let mut entries = entries.peekable();
            if is_open && entries.peek().is_none() {
                observer.problem(
                    ErrorKind::Input.saying(format!("{}: no positions", input::name(path))),
                );
            }
            entries.map(move |entry| {
                let (line, test) =
                    entry.map_err(|it| observer.problem(input::unreadable(path, it))).ok()?;
                Some((format!("{}: line {line}", input::name(path)), test))
            })
        });
        (1..)
            .zip(single.chain(listed))
            .filter_map(|(number, it)| it.map(|(origin, test)| Numbered { number, origin, test }))
    }
}

impl fmt::Display for SuiteScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Solved {} of {}.", self.solved, self.tests)
    }
}
