//! The trainer's steps on a GPU, with the same bits as on a processor.

#[cfg(feature = "gpu")]
mod cuda;
#[cfg(test)]
mod emulation;
mod reader;
mod source;
mod teacher;
#[cfg(test)]
mod tests;

use bytemuck::cast_slice;
use kibitzer_nnue::tables;

#[cfg(feature = "gpu")]
pub use self::cuda::open;
use self::reader::Reader;
use self::source::{GROUPS, LISTERS, RUN, Shape};
use super::adam::{Pace, Step};
use super::batch::STACKS;
use super::feed::Feed;
use super::kings::FEATURES;
use super::mark_table::{self, SLICE};
use super::transformer::{self, SHARED_ROWS};
use super::weights::{HIDDEN, Weights};
use super::{Kings, Settings, TrainError};

/// Up to here, the sums of the first dense layer are exact as floats.
const WIDEST: usize = 768;

/// Compiled kernels, and the memory that they name.
pub trait Device: Send + Sync {
    /// Fills all of an exported variable.
    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<(), TrainError>;
    fn read(&mut self, name: &str, bytes: &mut [u8]) -> Result<(), TrainError>;
    /// Kernels run in the order in which they are launched.
    fn launch(&mut self, kernel: &'static str, threads: u32) -> Result<(), TrainError>;
}

/// Compiles source for a device.
pub type Open = fn(&str) -> Result<Box<dyn Device>, TrainError>;

/// What a [`Pass`](super::pass::Pass) is for the processor. It has the weights until they are fetched.
pub struct GpuPass {
    device: Box<dyn Device>,
    shape: Shape,
    reader: Reader,
    has_column_scales: bool,
}

impl GpuPass {
    /// Starts at the step of this number.
    pub fn new(
        open: Open,
        (settings, jobs): (&Settings, usize),
        feed: &Feed,
        weights: &mut Weights,
        (step, recent_loss): (u64, f64),
    ) -> Result<Self, TrainError> {
        if settings.kings != Kings::ZonesAndThreats || settings.width > WIDEST {
            return Err(TrainError::Settings("a GPU trains only the layout KT, up to 768 wide"));
        }
        let teacher = feed.variety.as_ref().map(|variety| &variety.teacher);
        teacher.map_or(Ok(()), teacher::check)?;
        let shape = Shape::new(settings, teacher);
        let reader = Reader::start(&feed.source, step, jobs)?;
        let mut device = open(&source::of(&shape, settings, weights))?;
        device.write("weights", cast_slice(&weights.state_mut().concat()))?;
        device.write("recent_loss", &recent_loss.to_ne_bytes())?;
        device.write("bucket_by_square", &settings.kings.bucket_by_square())?;
        device.write("mark_starts", cast_slice(tables::mark_starts()))?;
        if let Some(variety) = &feed.variety {
            teacher::write(&mut *device, variety)?;
        }
        Ok(Self { device, shape, reader, has_column_scales: weights.has_column_scales() })
    }

    /// Learns from the next batch, whose first example has this place in the run. Returns its size.
    pub fn step(&mut self, weights: &Weights, first: u64, step: Step) -> Result<usize, TrainError> {
        let records = self.reader.next()?;
        let (examples, views) = (records.len(), 2 * records.len());
        let mut bytes: Vec<_> = records.iter().map(|record| record.to_bytes()).collect();
        bytes.resize(self.shape.batch, Default::default());
        self.device.write("records", bytes.as_flattened())?;
        self.device.write("step", &describe(weights, first, examples, step))?;

        let Shape { width, batch, teacher_width, mark_rows, tasks, task_threads, blocks } =
            self.shape;
        let own_rows = weights.kings.buckets() * FEATURES;
        let (rows, spans) = (own_rows + mark_rows, own_rows + width / SLICE * mark_rows);
        let dense =
            STACKS * weights.stacks[0].each().map(|it| it.values.len()).iter().sum::<usize>();
        self.launch([
            ("unpack", examples),
            ("count_runs", STACKS * batch.div_ceil(RUN)),
            ("count_stacks", STACKS),
            ("place_examples", examples),
            ("cut_tasks", tasks),
        ])?;
        if let Some(width) = teacher_width {
            self.launch([
                ("list_teacher_rows", views),
                ("sum_teacher_rows", views * width / 16),
                ("run_teacher_first", examples * 32),
                ("label", examples),
            ])?;
        }
        self.launch([
            ("round_stacks", dense),
            ("round_rows", rows * width),
            ("list_rows", views),
            ("sum_rows", views * width / 16),
            ("run_first", examples * HIDDEN),
            ("run_head", examples),
        ])?;
        if !std::mem::replace(&mut self.has_column_scales, true) {
            self.launch([("sum_tasks", tasks * task_threads), ("start_columns", width)])?;
        }
        self.launch([
            ("find_gains", width),
            ("sum_tasks", tasks * task_threads),
            ("follow_columns_and_loss", width + 1),
            ("clear_rows", rows * width),
            ("count_members", views * LISTERS),
            ("cut_chunks", blocks * rows),
            ("place_members", views * LISTERS),
            ("sum_chunks", blocks * GROUPS * width / 8),
            ("descend_stacks", dense),
            ("descend_shared", SHARED_ROWS * width),
            ("square_lanes", 16 * spans),
            ("rate_spans", spans),
            ("descend_rows", rows * width),
        ])?;
        Ok(examples)
    }

    fn launch<const N: usize>(
        &mut self,
        kernels: [(&'static str, usize); N],
    ) -> Result<(), TrainError> {
        kernels.into_iter().try_for_each(|(name, threads)| self.device.launch(name, threads as u32))
    }

    /// Brings the weights up to date, and returns the summed loss since it was cleared.
    pub fn fetch(&mut self, weights: &mut Weights) -> Result<f64, TrainError> {
        let mut state = weights.state_mut().concat();
        self.device.read("weights", bytemuck::cast_slice_mut(&mut state))?;
        let mut rest = &state[..];
        for part in weights.state_mut() {
            let values;
            (values, rest) = rest.split_at(part.len());
            part.copy_from_slice(values);
        }
        let mut loss = [0; 8];
        self.device.read("recent_loss", &mut loss)?;
        Ok(f64::from_ne_bytes(loss))
    }

    pub fn clear_loss(&mut self) -> Result<(), TrainError> {
        self.device.write("recent_loss", &[0; 8])
    }
}

/// The kernels' `Step`.
fn describe(weights: &Weights, first: u64, examples: usize, step: Step) -> Vec<u8> {
    let tensors = weights.stacks[0].each().into_iter().chain([&weights.shared]);
    let rows = [transformer::pace(step, weights.kings), mark_table::pace(step)];
    let paces = tensors.map(|tensor| tensor.pace(step)).chain(rows);
    let floats = paces.flat_map(|Pace { rate, keep, limit, .. }| [rate, keep, limit]);
    let floats: Vec<f32> = [step.square_gain].into_iter().chain(floats).collect();
    [&first.to_ne_bytes()[..], &(examples as u32).to_ne_bytes(), cast_slice(&floats)].concat()
}
