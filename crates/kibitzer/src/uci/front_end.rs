//! The engine's options, and its searches.

use std::{env, fmt::Display, path::PathBuf, sync::Arc, time::Duration};

use kibitzer_board::History;
use kibitzer_book::Book;
use kibitzer_endgame::Tables;
use kibitzer_eval::{Analyser, Limits, SearchResult, TablebaseError};
use kibitzer_nnue::{Loader, Network};
use kibitzer_tt::Table;
use kibitzer_uci::{Console, EngineError, OptionSpec, OptionValue, Reporter};

use super::{commands, openings};
use crate::{Engine, Evaluation, ProbeSettings, Rating, networks};

const MOST_THREADS: i64 = if cfg!(target_os = "unknown") { 1 } else { 1024 };
const DEFAULT_ELO: u32 = 1500;
const DEFAULT_BOOK_MOVES: u32 = 20;

/// An [`Engine`] with UCI options and the commands `eval`, `export_net`, `bench` and `genfens`.
/// Hand it to [`serve`](kibitzer_uci::serve).
#[derive(Debug)]
pub struct FrontEnd {
    engine: Engine,
    loader: Loader,
    /// What an empty `EvalFile` stands for.
    default_network: Option<Network>,
    /// What `EvalFile` has loaded.
    chosen_network: Option<Network>,
    /// Why the last `EvalFile` was refused. It is repeated with each search, as it is easy to miss.
    load_error: Option<String>,
    use_network: bool,
    /// The Syzygy folders that count whatever `SyzygyPath` says.
    default_folders: Vec<PathBuf>,
    analysing: bool,
    skill_level: u8,
    /// `Seed` and `Skill Seed`.
    seeds: [u32; 2],
    limits_strength: bool,
    rating: Rating,
    uses_book: bool,
    book: Option<Arc<Book>>,
    book_moves: u32,
}

impl FrontEnd {
    /// A front end that starts with this evaluation, and returns to it if `EvalFile` is emptied.
    pub fn new(evaluation: Evaluation) -> Self {
        Self::of(Engine::with_evaluation(evaluation))
    }

    fn of(engine: Engine) -> Self {
        Self {
            default_network: engine.evaluation().network().cloned(),
            engine,
            loader: Loader::new(),
            chosen_network: None,
            load_error: None,
            use_network: true,
            default_folders: Vec::new(),
            analysing: false,
            skill_level: Rating::FULL_SKILL,
            seeds: [0; 2],
            limits_strength: false,
            rating: Rating::new(DEFAULT_ELO),
            uses_book: false,
            book: None,
            book_moves: DEFAULT_BOOK_MOVES,
        }
    }

    /// Sets how `EvalFile` is loaded.
    #[must_use]
    pub fn with_loader(self, loader: Loader) -> Self {
        Self { loader, ..self }
    }

    /// Uses the Syzygy files in these folders, besides those of `SyzygyPath`.
    ///
    /// # Errors
    ///
    /// If a folder cannot be listed.
    pub fn with_syzygy_folders(mut self, folders: Vec<PathBuf>) -> Result<Self, TablebaseError> {
        self.engine.set_syzygy_folders(&folders)?;
        Ok(Self { default_folders: folders, ..self })
    }

    /// A missing folder is no error, as stock configurations name one.
    fn set_syzygy_path(&mut self, path: &str) -> Vec<String> {
        let named = env::split_paths(path).filter(|folder| !folder.as_os_str().is_empty());
        let (mut tables, mut files, mut notices) = (Tables::new(), 0, Vec::new());
        for folder in named.chain(self.default_folders.iter().cloned()) {
            match tables.add_folder(folder) {
                Ok(found) => files += found,
                Err(error) => notices.push(format!("no tables from {error}")),
            }
        }
        notices.push(format!("found {files} Syzygy files"));
        self.engine.set_tablebase(Some(Arc::new(tables)));
        notices
    }

    /// The engine as the options have set it, to play in this process.
    pub fn into_engine(mut self) -> Engine {
        self.choose_style();
        self.engine
    }

    fn set_probing(&mut self, change: impl FnOnce(&mut ProbeSettings)) {
        let mut settings = self.engine.probe_settings();
        change(&mut settings);
        self.engine.set_probe_settings(settings);
    }

    fn network(&self) -> Option<&Network> {
        self.chosen_network.as_ref().or(self.default_network.as_ref())
    }

    fn load(&mut self, path: &str) -> Result<(), EngineError> {
        let open = || Ok::<_, EngineError>(self.loader.open(networks::resolve(path)?)?);
        let loaded = (!path.is_empty()).then(open).transpose().map_err(file_error);
        self.load_error = loaded.as_ref().err().cloned();
        self.chosen_network = loaded?;
        self.choose_evaluation();
        Ok(())
    }

    fn choose_evaluation(&mut self) {
        let network = self.network().filter(|_| self.use_network).cloned();
        self.engine.set_evaluation(network.map_or(Evaluation::Classical, Evaluation::Network));
    }

    /// Analysis is always at full strength, and without a book.
    fn choose_style(&mut self) {
        let rating = match (self.analysing, self.limits_strength) {
            (true, _) => Rating::FULL,
            (false, true) => self.rating,
            (false, false) => Rating::of_skill(self.skill_level),
        };
        let book = self.book.clone().filter(|_| self.uses_book && !self.analysing);
        let seed = u64::from(self.seeds[0]) | u64::from(self.seeds[1]) << 32;
        // A seed of 0 asks for variety in a book or a rating, but a skill level takes it as any other.
        let is_fixed = seed != 0 || book.is_none() && !self.limits_strength;
        self.engine.set_rating(rating);
        self.engine.set_seed(is_fixed.then_some(seed));
        self.engine.set_book(book, 2 * self.book_moves);
    }
}

/// Some GUIs, such as Nibbler, show only the lines that hold `ERROR`.
fn file_error(error: impl Display) -> String {
    format!("FILE ERROR: {error}")
}

/// Whether an option needs files or threads, which bare WebAssembly lacks.
fn needs_a_system(option: &str) -> bool {
    ["EvalFile", "SyzygyPath", "OwnBook", "BookFile", "BookDepth", "Ponder"].contains(&option)
}

/// The engine keeps its evaluation and tables. Its strength and book follow the options.
impl From<Engine> for FrontEnd {
    fn from(engine: Engine) -> Self {
        Self::of(engine)
    }
}

impl Default for FrontEnd {
    fn default() -> Self {
        Self::new(Evaluation::default())
    }
}

impl kibitzer_uci::Engine for FrontEnd {
    fn name(&self) -> String {
        self.engine.name()
    }

    fn author(&self) -> String {
        "the Kibitzer project".into()
    }

    fn options(&self) -> Vec<OptionSpec> {
        let overhead = Engine::DEFAULT_MOVE_OVERHEAD.as_millis() as i64;
        let full_skill = Rating::FULL_SKILL.into();
        let elo = |rating: Rating| i64::from(rating.elo());
        let options = [
            OptionSpec::spin("Hash", Engine::DEFAULT_HASH_MIB as i64, 1..=Table::MAX_MIB as i64),
            OptionSpec::button("Clear Hash"),
            OptionSpec::spin("Threads", 1, 1..=MOST_THREADS),
            OptionSpec::spin("MultiPV", 1, 1..=500),
            OptionSpec::check("Ponder", false),
            OptionSpec::spin("Move Overhead", overhead, 0..=10_000),
            OptionSpec::check("UCI_Chess960", false),
            OptionSpec::check("UCI_ShowWDL", false),
            OptionSpec::check("UCI_AnalyseMode", false),
            OptionSpec::string("EvalFile", ""),
            OptionSpec::check("Use NNUE", true),
            OptionSpec::spin("Skill Level", full_skill, 0..=full_skill),
            OptionSpec::spin("Skill Seed", 0, 0..=i32::MAX.into()),
            OptionSpec::string("SyzygyPath", ""),
            OptionSpec::spin("SyzygyProbeLimit", 7, 0..=7),
            OptionSpec::spin("SyzygyProbeDepth", 1, 1..=100),
            OptionSpec::check("Syzygy50MoveRule", true),
            OptionSpec::check("UCI_LimitStrength", false),
            OptionSpec::spin("UCI_Elo", DEFAULT_ELO.into(), elo(Rating::MIN)..=elo(Rating::FULL)),
            OptionSpec::check("OwnBook", false),
            OptionSpec::string("BookFile", ""),
            OptionSpec::spin("BookDepth", DEFAULT_BOOK_MOVES.into(), 1..=1000),
            OptionSpec::spin("Seed", 0, 0..=i32::MAX.into()),
        ];
        #[cfg(feature = "tune")]
        let options = options.into_iter().chain(
            kibitzer_search::Params::default().list().into_iter().map(|param| {
                let (least, most) = param.range.into_inner();
                OptionSpec::spin(param.name, param.value.into(), least.into()..=most.into())
            }),
        );
        let is_offered =
            |it: &OptionSpec| !cfg!(target_os = "unknown") || !needs_a_system(&it.name);
        options.into_iter().filter(is_offered).collect()
    }

    fn set_option(&mut self, name: &str, value: &OptionValue) -> Result<Vec<String>, EngineError> {
        use OptionValue::{Check, Pressed, Spin, Text};
        match (name, value) {
            ("Hash", &Spin(mib)) => self.engine.set_hash_mib(mib.try_into()?)?,
            ("Clear Hash", Pressed) => self.engine.clear(),
            ("Threads", &Spin(threads)) => self.engine.try_set_threads(threads.try_into()?)?,
            ("Move Overhead", &Spin(millis)) => {
                self.engine.set_move_overhead(Duration::from_millis(millis.try_into()?));
            }
            ("UCI_AnalyseMode", &Check(on)) => self.analysing = on,
            ("EvalFile", Text(path)) => self.load(path)?,
            ("Use NNUE", &Check(on)) if on != self.use_network => {
                self.use_network = on;
                self.choose_evaluation();
            }
            ("Skill Level", &Spin(level)) => self.skill_level = level.try_into()?,
            ("Skill Seed", &Spin(seed)) => self.seeds[1] = seed.try_into()?,
            ("SyzygyPath", Text(path)) => return Ok(self.set_syzygy_path(path)),
            ("SyzygyProbeLimit", &Spin(pieces)) => {
                self.set_probing(|it| it.max_pieces = pieces as u32)
            }
            ("SyzygyProbeDepth", &Spin(depth)) => {
                self.set_probing(|it| it.min_depth = depth as u32)
            }
            ("Syzygy50MoveRule", &Check(on)) => self.set_probing(|it| it.fifty_move_rule = on),
            ("UCI_LimitStrength", &Check(on)) => self.limits_strength = on,
            ("UCI_Elo", &Spin(elo)) => self.rating = Rating::new(elo.try_into()?),
            ("OwnBook", &Check(on)) => self.uses_book = on,
            ("BookFile", Text(path)) => {
                self.book = None;
                let open =
                    || Book::open(path).map_err(|it| file_error(format!("no book: {path}: {it}")));
                self.book = (!path.is_empty()).then(open).transpose()?.map(Arc::new);
            }
            ("BookDepth", &Spin(moves)) => self.book_moves = moves.try_into()?,
            ("Seed", &Spin(seed)) => self.seeds[0] = seed.try_into()?,
            #[cfg(feature = "tune")]
            (_, &Spin(value)) if name != "MultiPV" => {
                let mut params = self.engine.params().clone();
                params.set(name, value.try_into()?)?;
                self.engine.set_params(&params);
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    fn new_game(&mut self) {
        self.engine.clear();
    }

    fn search(
        &mut self,
        history: &History,
        limits: &Limits,
        reporter: &mut Reporter<'_>,
    ) -> Result<SearchResult, EngineError> {
        if let Some(error) = self.load_error.as_ref().filter(|_| self.use_network) {
            let evaluation = commands::describe(self.engine.evaluation());
            reporter.message(format_args!("error: {error}; still using {evaluation}"));
        }
        self.choose_style();
        let result = self.engine.search_observed(history.clone(), limits, |progress| {
            reporter.set_hash_full(progress.table_usage);
            reporter.set_tablebase_hits(progress.result.tablebase_hits);
            reporter.progress(&progress.result);
        });
        reporter.set_hash_full(self.engine.table_usage());
        reporter.set_tablebase_hits(result.tablebase_hits);
        if let Some(error) = self.engine.tablebase_error() {
            reporter.message(format_args!("error: {}", file_error(error)));
        }
        Ok(result)
    }

    fn commands(&self) -> &'static [&'static str] {
        &["eval", "export_net", "bench", "genfens"]
    }

    fn run_command(
        &mut self,
        keyword: &str,
        arguments: &str,
        history: Option<&History>,
        console: &Console,
    ) -> Result<(), EngineError> {
        let evaluation = self.engine.evaluation();
        match keyword {
            "eval" => {
                let history = history.ok_or("there is no position to evaluate")?;
                Ok(commands::eval(evaluation, history.position(), console)?)
            }
            "export_net" => {
                let network = self.network().ok_or("there is no network to export")?;
                commands::export(network, arguments, console)
            }
            "bench" => commands::bench(evaluation, arguments, console),
            "genfens" => openings::generate(evaluation, arguments, console),
            _ => Err(format!("there is no command {keyword:?}").into()),
        }
    }
}
