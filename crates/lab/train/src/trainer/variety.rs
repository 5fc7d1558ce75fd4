//! Positions that are never seen twice: variations of the records, labelled as they are needed.

use kibitzer_board::{Color, Piece, Pieces, Role, Square, with_isa};
use kibitzer_eval::{Phase, Random};
use kibitzer_nnue::{Network, NnueEvaluator};

use super::Settings;
use super::numbers::{nearest, within};
use crate::data::parallel::share;
use crate::data::{Record, Variation};

/// No scale changes beyond so many pawns of material.
const MOST_MATERIAL: usize = 78;
const LARGEST_LABEL: f32 = 9000.0;
/// The records of one task.
const TASK: usize = 512;

pub struct Variety {
    teacher: Network,
    /// By the material on the board.
    centipawns_per_unit: [f32; MOST_MATERIAL + 1],
    settings: Settings,
    evaluators: Vec<NnueEvaluator>,
}

impl Variety {
    pub fn new(teacher: Network, settings: Settings) -> Self {
        let per_unit = |material| (100.0 / teacher.scale().value(100, phase_with(material))) as f32;
        let centipawns_per_unit = std::array::from_fn(per_unit);
        Self { teacher, centipawns_per_unit, settings, evaluators: Vec::new() }
    }

    /// Tells this teacher from others by what it makes of some records.
    pub fn fingerprint(&self, records: &[Record]) -> String {
        let (mut hash, mut evaluator) = (crc32fast::Hasher::new(), self.teacher.evaluator());
        for record in records {
            hash.update(&self.label(&mut evaluator, record).to_le_bytes());
        }
        format!("{}, {:08x}", self.teacher.layout(), hash.finalize())
    }

    /// Replaces a share of the records, the first of which has this place in the run.
    pub fn vary(&mut self, records: &mut [Record], first: u64, jobs: usize) {
        let mut evaluators = std::mem::take(&mut self.evaluators);
        evaluators.resize_with(jobs, || self.teacher.evaluator());
        let Settings { seed, varied_share, edits, .. } = self.settings;
        // With an example's place in the run, this decides its variation.
        let key = Random::stream(seed, u64::MAX).bits();
        let tasks = records.chunks_mut(TASK).zip((first..).step_by(TASK));
        share(&mut evaluators, tasks, |evaluator, (records, first)| {
            with_isa!(|isa| for (record, place) in records.iter_mut().zip(first..) {
                let mut random = Random::new(key ^ place);
                if random.fraction() < varied_share.into()
                    && let Some(varied) = Variation::new(edits).of(isa, record, &mut random)
                {
                    *record = varied.with_centipawns(self.label(evaluator, &varied));
                }
            });
        });
        self.evaluators = evaluators;
    }

    fn label(&self, evaluator: &mut NnueEvaluator, record: &Record) -> i16 {
        let snapshot = record.snapshot();
        let material = (snapshot.phase(0).material() as usize).min(MOST_MATERIAL);
        let centipawns = evaluator.value(snapshot) as f32 * self.centipawns_per_unit[material];
        nearest(within(centipawns, -LARGEST_LABEL, LARGEST_LABEL)) as i16
    }
}

fn phase_with(material: usize) -> Phase {
    let roles = [(Role::Queen, material / 9), (Role::Pawn, material % 9)];
    let roles = roles.into_iter().flat_map(|(role, count)| std::iter::repeat_n(role, count));
    let mut pieces = Pieces::EMPTY;
    for (square, role) in Square::ALL.into_iter().zip(roles) {
        pieces.set(square, Some(Piece::new(Color::White, role)));
    }
    Phase::new(&pieces, 0)
}
