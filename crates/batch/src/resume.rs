//! Finding where a stopped run got to, and making sure that it was this run.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    ops::Range,
    path::Path,
};

use kibitzer_board::Game;
use kibitzer_files::Compression;
use kibitzer_pgn::Reader;
use kibitzer_report::archive::Form;

use crate::{
    Error, ErrorKind, Games,
    archive::{Entry, Layout, RECORD_BYTES, Records, ends_report},
    error::check_provenance,
    games::Piece,
};

/// So many games that an earlier run left out are held in memory. Any more wait for another run.
const MOST_GAPS: usize = 10_000;

/// The part of an output that stays, and what it lacks.
#[derive(Default)]
pub struct Kept {
    /// A shard's footer is not among them.
    pub bytes: u64,
    pub games: u64,
    /// Whether what follows the bytes, if anything, is less than a whole record.
    pub is_torn: bool,
    /// The games on which the engine failed, each with the bytes that stand in its place.
    pub gaps: Vec<(Range<u64>, Piece)>,
    /// How many more of those there are.
    pub further_gaps: u64,
    /// What was taken from the input, and is due after the bytes.
    pub due: Vec<Piece>,
}

/// Takes what the file already has out of the input. It changes no file.
pub fn read(
    path: &Path,
    is_noted: bool,
    layout: &Layout,
    games: &mut Games<'_>,
) -> Result<Kept, Error> {
    check_start(path, layout)?;
    let file = BufReader::new(File::open(path)?);
    let compression = Compression::of_path(path);
    let mut file = Written { file, compression, pending: Vec::new(), has_ended: false, taken: 0 };
    let mut kept = Kept::default();
    let mut found = file.find_exactly(&layout.header())?;
    while found == Found::Whole {
        kept.bytes = file.taken;
        let Some(piece) = games.next_piece() else {
            let footer = games.identity().map(|input| layout.footer(kept.games, input));
            found = file.find_exactly(&footer.unwrap_or_default())?;
            if found == Found::Whole {
                found = file.find(b"", |_| Some(false), 0)?;
            }
            break;
        };
        let mut is_gap = false;
        found = match &piece {
            Piece::Text(number, text) => file.find_exactly(&layout.text(*number, text))?,
            Piece::Game(next) => {
                let is_whole = |record: &[u8]| is_report(layout.form, record, &next.game);
                match file.find(layout.opening(next).as_bytes(), is_whole, RECORD_BYTES)? {
                    Found::Whole => {
                        kept.games += 1;
                        games.walk.observer.passed_over(next.game.history());
                        Found::Whole
                    }
                    Found::Start => Found::Start,
                    // Without a note or a header, a game that was not analysed may be anyone's.
                    Found::Other
                        if !is_noted && layout.shard.is_none() && layout.form == Form::Pgn =>
                    {
                        Found::Other
                    }
                    Found::Other => {
                        is_gap = true;
                        file.find_exactly(&layout.text(next.number, &next.game.to_string()))?
                    }
                }
            }
        };
        match (&found, is_gap) {
            (Found::Whole, true) if kept.gaps.len() == MOST_GAPS => kept.further_gaps += 1,
            (Found::Whole, true) => kept.gaps.push((kept.bytes..file.taken, piece)),
            (Found::Whole, false) => {}
            _ => kept.due.push(piece),
        }
    }
    if found == Found::Other {
        return Err(ErrorKind::OtherRun.saying(format_args!(
            "it was made from other input or with other settings: its game {} is not the one that \
             is due",
            kept.games + 1
        )));
    }
    kept.is_torn = file.taken == kept.bytes;
    let inner = kept.gaps.partition_point(|(bytes, _)| bytes.start < kept.bytes);
    kept.due.splice(..0, kept.gaps.drain(inner..).map(|(_, piece)| piece));
    Ok(kept)
}

/// Names what the first record shows to be different. Comparing bytes would only say that something is.
fn check_start(path: &Path, layout: &Layout) -> Result<(), Error> {
    let mut records = Records::new(String::new(), kibitzer_text::open(path)?);
    let (shard, provenance) = match records.next().and_then(Result::ok).map(|first| first.entry) {
        Some(Entry::Header(shard, provenance)) => (Some(shard), provenance),
        Some(Entry::Game(_, Some(provenance))) => (None, provenance),
        _ => return Ok(()),
    };
    check_provenance(&provenance, &layout.provenance)?;
    let [found, wanted] = [shard, layout.shard]
        .map(|shard| shard.map_or("a whole run".into(), |shard| format!("shard {shard}")));
    if records.form() != layout.form {
        Err(ErrorKind::OtherRun.saying("it has another format"))
    } else if found != wanted {
        Err(ErrorKind::OtherRun.saying(format_args!("it is {found}, not {wanted}")))
    } else {
        Ok(())
    }
}

/// Whether bytes that open as the report on a game does are all of it, and no more. `None` if they
/// have not ended yet.
fn is_report(form: Form, record: &[u8], game: &Game) -> Option<bool> {
    if form == Form::Jsonl {
        return Some(serde_json::from_slice::<serde::de::IgnoredAny>(record).is_ok());
    }
    record.ends_with(b"\n\n\n").then_some(())?;
    let Some(text) = str::from_utf8(record).ok().filter(|text| !text.contains('\0')) else {
        return Some(false);
    };
    let moves = Reader::new(record).flatten().map(|found| found.moves().to_vec());
    ends_report(text).then(|| moves.eq([game.moves()]))
}

#[derive(PartialEq)]
enum Found {
    Whole,
    /// The file ends before it does. What there is may be dropped, as this run writes it again.
    Start,
    Other,
}

/// An output, read line by line, or frame by frame if it is compressed.
struct Written {
    file: BufReader<File>,
    compression: Option<Compression>,
    /// What was read beyond the bytes that are `taken`.
    pending: Vec<u8>,
    has_ended: bool,
    taken: u64,
}

impl Written {
    fn find_exactly(&mut self, text: &str) -> io::Result<Found> {
        if text.is_empty() {
            return Ok(Found::Whole);
        }
        self.find(text.as_bytes(), |_| Some(true), text.len())
    }

    /// Takes the next record if it has this opening, is whole, and is no longer than `most`.
    fn find(
        &mut self,
        opening: &[u8],
        is_whole: impl Fn(&[u8]) -> Option<bool>,
        most: usize,
    ) -> io::Result<Found> {
        let mut compared = 0;
        loop {
            let (length, common) = (self.pending.len(), self.pending.len().min(opening.len()));
            if length > most || self.pending[compared..common] != opening[compared..common] {
                return Ok(Found::Other);
            } else if self.has_ended {
                return Ok(Found::Start);
            }
            match (length > 0 && common == opening.len()).then(|| is_whole(&self.pending)).flatten()
            {
                Some(true) => break,
                Some(false) => return Ok(Found::Other),
                None => self.read()?,
            }
            compared = common.min(self.pending.len());
        }
        self.pending.clear();
        self.taken = self.file.stream_position()?;
        Ok(Found::Whole)
    }

    /// After a power cut, a file may end in zeros.
    fn read(&mut self) -> io::Result<()> {
        let (file, pending, limit) = (&mut self.file, &mut self.pending, RECORD_BYTES as u64 + 1);
        match self.compression {
            Some(_) if file.fill_buf()?.first().is_none_or(|&byte| byte == 0) => {
                if !file.bytes().all(|byte| byte.is_ok_and(|byte| byte == 0)) {
                    return Err(io::Error::other("a frame is damaged"));
                }
                self.has_ended = true;
            }
            Some(compression) => match compression.read_frame(file, limit, pending) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => self.has_ended = true,
                other => other?,
            },
            None => {
                let length = file.take(limit).read_until(b'\n', pending)?;
                self.has_ended =
                    (length == 0 || !pending.ends_with(b"\n")) && file.fill_buf()?.is_empty();
                while self.has_ended && pending.pop_if(|byte| *byte == 0).is_some() {}
            }
        }
        Ok(())
    }
}
