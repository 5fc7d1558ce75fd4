//! The kernels' source for one run, with its sizes and settings as constants.

use kibitzer_nnue::Network;

use crate::data::Variation;
use crate::metrics::CENTIPAWNS_PER_LOGIT;
use crate::trainer::adam::{MEAN_DECAY, SQUARE_DECAY};
use crate::trainer::batch::STACKS;
use crate::trainer::loss::FLATTER;
use crate::trainer::mark_table::SLICE;
use crate::trainer::pass::{COLUMN_DECAY, TASK};
use crate::trainer::row_descent::{FEW_VIEWS, TYPICAL_SLOPE};
use crate::trainer::transformer::LARGEST_SLOPE;
use crate::trainer::variety::{self, LARGEST_LABEL, MOST_MATERIAL};
use crate::trainer::{Settings, Weights};

/// The examples that one thread counts.
pub const RUN: usize = 64;
/// The threads that share a view's rows.
pub const LISTERS: usize = 16;
/// The views whose slopes are summed together, and the groups of threads that do so.
const BLOCK: usize = 16_384;
pub const GROUPS: usize = 8192;

const KERNELS: [&str; 12] = [
    include_str!("kernels/basics.cu"),
    include_str!("kernels/board.cu"),
    include_str!("kernels/variation.cu"),
    include_str!("kernels/batch.cu"),
    include_str!("kernels/rows.cu"),
    include_str!("kernels/teacher.cu"),
    include_str!("kernels/weights.cu"),
    include_str!("kernels/marks.cu"),
    include_str!("kernels/head.cu"),
    include_str!("kernels/task_sums.cu"),
    include_str!("kernels/row_sums.cu"),
    include_str!("kernels/descend.cu"),
];

/// What decides the numbers of threads.
#[derive(Clone, Copy)]
pub struct Shape {
    pub width: usize,
    pub batch: usize,
    pub teacher_width: Option<usize>,
    pub mark_rows: usize,
    pub tasks: usize,
    pub task_threads: usize,
    pub blocks: usize,
}

impl Shape {
    pub fn new(
        &Settings { width, batch, kings, .. }: &Settings,
        teacher: Option<&Network>,
    ) -> Self {
        Self {
            width,
            batch,
            teacher_width: teacher.map(|teacher| teacher.layout().width()),
            mark_rows: kings.mark_rows(),
            tasks: batch / TASK + STACKS,
            task_threads: 2 * width + 1920,
            blocks: (2 * batch).div_ceil(BLOCK),
        }
    }
}

pub fn of(shape: &Shape, settings: &Settings, weights: &Weights) -> String {
    let edits = Variation::new(settings.edits).edits();
    let whole = [
        ("WIDTH", shape.width),
        ("BATCH", shape.batch),
        ("TEACHER_WIDTH", shape.teacher_width.unwrap_or(16)),
        ("MARK_ROWS", shape.mark_rows),
        ("TASKS", shape.tasks),
        ("TASK_THREADS", shape.task_threads),
        ("BLOCKS", shape.blocks),
        ("STACKS", STACKS),
        ("SLICE", SLICE),
        ("TASK", TASK),
        ("RUN", RUN),
        ("LISTERS", LISTERS),
        ("BLOCK", BLOCK),
        ("GROUPS", GROUPS),
        ("ATTEMPTS", Variation::ATTEMPTS),
        ("FEWEST_EDITS", edits.start),
        ("EDIT_COUNTS", edits.len()),
        ("MOST_MATERIAL", MOST_MATERIAL),
    ];
    let fractional = [
        ("VARIED_SHARE", if shape.teacher_width.is_some() { settings.varied_share } else { 0.0 }),
        ("RESULT_WEIGHT", settings.result_weight),
        ("LOPSIDED_WEIGHT", settings.lopsided_weight),
        ("SKIP_BELOW", settings.skip_below),
        ("CENTIPAWNS_PER_OUTPUT", weights.centipawns_per_output()),
        ("CENTIPAWNS_PER_LOGIT", CENTIPAWNS_PER_LOGIT),
        ("FLATTER", FLATTER),
        ("LARGEST_LABEL", LARGEST_LABEL),
        ("TYPICAL_SLOPE", TYPICAL_SLOPE),
        ("LARGEST_SLOPE", LARGEST_SLOPE),
        ("FEW_VIEWS", FEW_VIEWS),
        ("COLUMN_DECAY", COLUMN_DECAY),
        ("MEAN_DECAY", MEAN_DECAY),
        ("SQUARE_DECAY", SQUARE_DECAY),
    ];
    let key = variety::key(settings.seed);
    let mut source = format!("constexpr unsigned long long VARIATION_KEY = {key}ULL;\n");
    source.extend(whole.map(|(name, value)| format!("constexpr int {name} = {value};\n")));
    source
        .extend(fractional.map(|(name, value)| format!("constexpr float {name} = {value:?}F;\n")));
    source.extend(KERNELS);
    source
}
