//! The set of tables, each opened when it is first needed.

use std::{
    borrow::Cow,
    fmt, fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, atomic::Ordering::Relaxed},
};

use kibitzer_board::{Pieces, Position, with_isa};
use kibitzer_eval::{Random, TableWdl, Tablebase, TablebaseError};
use rustc_hash::FxHashMap;

#[cfg(feature = "built-in")]
use crate::built_in;
use crate::{
    material::Material,
    probe::Unknown,
    syzygy::{Fault, Files, Kind, Source, Table},
};

/// Syzygy files and the built-in tables. Probe it as a [`Tablebase`], from any number of threads.
///
/// ```no_run
/// use kibitzer_endgame::{Tablebase, Tables};
///
/// let mut tables = Tables::new();
/// tables.add_folder("syzygy/3-4-5")?;
/// println!("{:?}", tables.dtz(&"R7/6k1/P4r2/8/2K5/8/8/8 w - - 0 1".parse()?)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Tables {
    endings: Vec<Ending>,
    /// For both colourings: the ending's number, and whether Black has the pieces named first.
    numbers: FxHashMap<Material, (u16, bool)>,
    max_pieces: u32,
    files: Arc<Files>,
}

/// What there is for one material.
#[derive(Default)]
pub(crate) struct Ending {
    pub wdl: Option<LazyTable>,
    dtz: Option<LazyTable>,
    /// The built-in distances, and the longest of them.
    built_in_dtz: Option<(LazyTable, u32)>,
}

impl Ending {
    /// The built-in ones come first, as files round more of theirs.
    pub fn distances(&self) -> Option<&LazyTable> {
        self.built_in_dtz.as_ref().map(|(table, _)| table).or(self.dtz.as_ref())
    }
}

pub(crate) struct LazyTable {
    /// Its path, or what errors call it.
    name: PathBuf,
    material: Material,
    kind: Kind,
    built_in: Option<&'static [u8]>,
    /// Damage is remembered, but not a failure to read, which may pass.
    table: OnceLock<Result<Table, TablebaseError>>,
    /// Held while the file is read, so that only one thread does.
    opening: Mutex<()>,
}

impl LazyTable {
    fn new(name: &Path, material: Material, kind: Kind, built_in: Option<&'static [u8]>) -> Self {
        let (table, opening) = Default::default();
        Self { name: name.into(), material, kind, built_in, table, opening }
    }

    fn named(name: &Path) -> Option<Self> {
        let kind = match name.extension()?.to_str()? {
            "rtbw" => Kind::Wdl,
            "rtbz" => Kind::Dtz,
            _ => return None,
        };
        let material = Material::from_name(name.file_stem()?.to_str()?)?;
        Some(Self::new(name, material, kind, None))
    }

    #[cold]
    fn load(&self, files: &Arc<Files>) -> Result<&Table, TablebaseError> {
        let _opening = self.opening.lock();
        if self.table.get().is_none() {
            let source = match self.built_in {
                Some(bytes) => Ok(Source::Memory(bytes.into())),
                None => Source::open(&self.name, files).map_err(Fault::Io),
            };
            match source.and_then(|source| Table::read(source, self.material, self.kind)) {
                Err(fault @ Fault::Io(_)) => return Err(self.error(fault)),
                read => self.table.get_or_init(|| read.map_err(|fault| self.error(fault))),
            };
        }
        self.table.get().expect("it has just been set").as_ref().map_err(TablebaseError::clone)
    }

    #[cold]
    pub fn error(&self, fault: Fault) -> TablebaseError {
        TablebaseError::new(self.name.display(), fault)
    }
}

impl Tables {
    /// How much memory whole files may take, unless [set](Self::set_memory_mib).
    pub const DEFAULT_MEMORY_MIB: u32 = 512;

    /// The built-in tables, if that feature is on. Nothing is unpacked until it is probed.
    pub fn new() -> Self {
        #[cfg_attr(not(feature = "built-in"), expect(unused_mut))]
        let mut tables = Self::empty();
        #[cfg(feature = "built-in")]
        for (results, distances) in built_in::entries(Kind::Wdl).zip(built_in::entries(Kind::Dtz)) {
            let table = |kind, file| {
                LazyTable::new("the built-in tables".as_ref(), results.material, kind, Some(file))
            };
            let ending = tables.ending_mut(results.material);
            ending.wdl = Some(table(Kind::Wdl, results.file));
            ending.built_in_dtz = Some((table(Kind::Dtz, distances.file), distances.longest_dtz));
        }
        tables
    }

    /// No tables at all. Only bare kings are known.
    pub fn empty() -> Self {
        Self {
            endings: Vec::new(),
            numbers: FxHashMap::default(),
            max_pieces: 2,
            files: Files::new(u64::from(Self::DEFAULT_MEMORY_MIB) << 20),
        }
    }

    /// Adds the `.rtbw` and `.rtbz` files of a folder, but not of its subfolders, and says how many
    /// there are. A file takes the place of built-in results, but not of built-in distances, which
    /// are more exact, nor of a file added earlier.
    ///
    /// # Errors
    ///
    /// If the folder cannot be listed. The files are not opened yet.
    pub fn add_folder(&mut self, folder: impl AsRef<Path>) -> Result<usize, TablebaseError> {
        let error = |error| TablebaseError::new(folder.as_ref().display(), error);
        let mut found = 0;
        for entry in fs::read_dir(&folder).map_err(error)? {
            let table = LazyTable::named(&entry.map_err(error)?.path());
            if let Some(table) = table.filter(|table| table.name.is_file()) {
                self.add(table);
                found += 1;
            }
        }
        Ok(found)
    }

    /// Adds a file that is already in memory, under a name such as `KRPvKR.rtbw`.
    ///
    /// # Errors
    ///
    /// If no table has that name, or its header is damaged.
    pub fn add_bytes(
        &mut self,
        name: &str,
        bytes: impl Into<Cow<'static, [u8]>>,
    ) -> Result<(), TablebaseError> {
        let table = LazyTable::named(name.as_ref())
            .ok_or_else(|| TablebaseError::new(name, "no table has this name"))?;
        let opened = Table::read(Source::Memory(bytes.into()), table.material, table.kind)
            .map_err(|fault| table.error(fault))?;
        self.add(LazyTable { table: Ok(opened).into(), ..table });
        Ok(())
    }

    /// Sets how much more memory may go to files that are read whole, as those of up to 32 MiB are.
    /// Of any other file each probe reads a few pieces, and the last twelve of those stay open.
    pub fn set_memory_mib(&mut self, mib: u32) {
        self.files.memory_left.store(u64::from(mib) << 20, Relaxed);
    }

    fn add(&mut self, table: LazyTable) {
        let ending = self.ending_mut(table.material);
        let slot = if table.kind == Kind::Wdl { &mut ending.wdl } else { &mut ending.dtz };
        if slot.as_ref().is_none_or(|old| old.built_in.is_some()) {
            *slot = Some(table);
        }
    }

    fn ending_mut(&mut self, material: Material) -> &mut Ending {
        if !self.numbers.contains_key(&material) {
            let number = self.endings.len() as u16;
            self.numbers
                .extend([(material.swapped(), (number, true)), (material, (number, false))]);
            self.endings.push(Ending::default());
            self.max_pieces = self.max_pieces.max(material.pieces().count() as u32);
        }
        &mut self.endings[usize::from(self.numbers[&material].0)]
    }

    /// The ending of some pieces, and whether Black has those named first.
    #[inline(always)]
    pub(crate) fn ending(&self, pieces: &Pieces) -> Option<(&Ending, bool)> {
        let &(number, swapped) = self.numbers.get(&Material::of(pieces))?;
        Some((&self.endings[usize::from(number)], swapped))
    }

    #[inline(always)]
    pub(crate) fn open<'a>(&self, lazy: &'a LazyTable) -> Result<&'a Table, TablebaseError> {
        match lazy.table.get() {
            Some(Ok(table)) => Ok(table),
            _ => lazy.load(&self.files),
        }
    }

    /// Runs a probe if the tables can cover the position.
    #[inline(always)]
    fn answer<T>(
        &self,
        position: &Position,
        probe: impl FnOnce() -> Result<T, Unknown>,
    ) -> Result<Option<T>, TablebaseError> {
        if position.pieces().occupied().count() > self.max_pieces || position.castling_rooks().any()
        {
            return Ok(None);
        }
        match probe() {
            Ok(answer) => Ok(Some(answer)),
            Err(Unknown::Missing) => Ok(None),
            Err(Unknown::Failed(error)) => Err(error),
        }
    }
}

impl Tablebase for Tables {
    /// Such as `built-in 2, Syzygy 145 WDL and 145 DTZ of up to 5 pieces (1a2b3c4d)`. The digest is
    /// of the files' names, as every sound edition of a file gives the same answers.
    fn name(&self) -> String {
        let mut parts = Vec::new();
        #[cfg(feature = "built-in")]
        if self.endings.iter().any(|ending| ending.built_in_dtz.is_some()) {
            parts.push(format!("built-in {}", built_in::VERSION));
        }
        let (mut counts, mut pieces, mut digest) = ([0; 2], 0, 0);
        let tables = self.endings.iter().flat_map(|ending| ending.wdl.iter().chain(&ending.dtz));
        for file in tables.filter(|table| table.built_in.is_none()) {
            counts[file.kind as usize] += 1;
            pieces = pieces.max(file.material.pieces().count());
            digest ^= Random::stream(file.material.0, file.kind as u64).bits() as u32;
        }
        let [wdl, dtz] = counts;
        if wdl + dtz > 0 {
            parts.push(format!(
                "Syzygy {wdl} WDL and {dtz} DTZ of up to {pieces} pieces ({digest:08x})"
            ));
        }
        if parts.is_empty() { "none".into() } else { parts.join(", ") }
    }

    fn max_pieces(&self) -> u32 {
        self.max_pieces
    }

    fn wdl(&self, position: &Position) -> Result<Option<TableWdl>, TablebaseError> {
        self.answer(position, || with_isa!(|isa| self.exact_wdl(isa, position.board())))
    }

    fn dtz(&self, position: &Position) -> Result<Option<i32>, TablebaseError> {
        self.answer(position, || with_isa!(|isa| self.exact_dtz(isa, position.board())))
    }

    #[cfg(feature = "built-in")]
    fn is_dtz_exact(&self, position: &Position) -> bool {
        let material = Material::of(position.pieces());
        self.longest_dtz(position).is_some_and(|it| built_in::has_exact_distances(material, it))
    }

    fn longest_dtz(&self, position: &Position) -> Option<u32> {
        self.ending(position.pieces())?.0.built_in_dtz.as_ref().map(|&(_, longest)| longest)
    }
}

impl Default for Tables {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tables").field(&self.name()).finish()
    }
}
