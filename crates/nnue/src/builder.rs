//! A network as plain numbers in their natural order: what files hold and builders fill in.

use kibitzer_simd::Aligned;

use kibitzer_eval::Curve;

use crate::{Calibration, Family, Layout};

/// The plain weights of a network, to fill in and [`build`](Self::build).
///
/// Tables are row-major, with one row for each feature. A part that the layout lacks is empty.
///
/// ```
/// use kibitzer_nnue::{Builder, Network};
///
/// let mut builder = Builder::new("HM-16".parse()?);
/// builder.set_description("always a pawn up");
/// for stack in 0..8 {
///     builder.layer_mut(stack, 2).bias[0] = 16 * 361;
/// }
/// let mut file = Vec::new();
/// builder.build().export().write(&mut file)?;
/// assert_eq!(Network::from_bytes(&file)?.description(), b"always a pawn up");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Builder {
    pub(crate) layout: Layout,
    pub(crate) description: Vec<u8>,
    pub(crate) calibration: Option<Calibration>,
    pub(crate) curve: Option<Curve>,
    pub(crate) bias: Aligned<i16>,
    pub(crate) pieces: Aligned<i16>,
    /// Threats, then pawn pairs.
    pub(crate) relations: Aligned<i8>,
    /// Threats, then pawn pairs, then pieces.
    pub(crate) psqt: Aligned<[i32; 8]>,
    pub(crate) stacks: Vec<[PlainLayer; 3]>,
    /// A flat network's output weights, then its output bias.
    pub(crate) readout: Vec<i16>,
    /// Bit `i` is set if section `i` of the transformer is stored as LEB128.
    pub(crate) compressed: u8,
    /// What follows a flat network, if it was loaded.
    pub(crate) padding: Option<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub(crate) struct PlainLayer {
    pub bias: Vec<i32>,
    /// Surplus columns are kept: real files have bytes there that an exact export needs.
    pub weights: Vec<i8>,
}

/// One dense layer of a [`Builder`].
#[derive(Debug)]
#[non_exhaustive]
pub struct LayerMut<'a> {
    /// One for each output.
    pub bias: &'a mut [i32],
    /// A row of `columns` for each output.
    pub weights: &'a mut [i8],
    /// The layer's inputs rounded up to a multiple of 32. The surplus takes no part.
    pub columns: usize,
}

impl Builder {
    /// A network of zeros.
    pub fn new(layout: Layout) -> Self {
        let width = layout.width();
        let layer = |(inputs, outputs): (usize, usize)| PlainLayer {
            bias: vec![0; outputs],
            weights: vec![0; outputs * inputs.next_multiple_of(32)],
        };
        let (stacks, readout) = match layout.stack() {
            Some(shape) => (vec![shape.layers.map(layer); shape.count], Vec::new()),
            None => (Vec::new(), vec![0; layout.perspectives() * width + 1]),
        };
        // Each release reads only its own form.
        let compressed = match layout.family() {
            Family::HmC => width != 1024,
            family => {
                matches!(family, Family::Kz | Family::Kt | Family::Km | Family::T18 | Family::T19)
            }
        };
        Self {
            layout,
            description: Vec::new(),
            calibration: None,
            curve: None,
            bias: Aligned::zeroed(width),
            pieces: Aligned::zeroed(layout.piece_features() * width),
            relations: Aligned::zeroed((layout.threat_features() + layout.pair_features()) * width),
            psqt: Aligned::zeroed(layout.psqt_rows()),
            stacks,
            readout,
            compressed: if compressed { u8::MAX } else { 0 },
            padding: None,
        }
    }

    /// The shape.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Sets the free-form text of the header. Flat files have nowhere to keep it.
    pub fn set_description(&mut self, description: impl Into<Vec<u8>>) {
        self.description = description.into();
    }

    /// Gives the network a scale of its own, which its file will keep. Flat networks take no
    /// notice: they give centipawns.
    pub fn set_calibration(&mut self, calibration: Calibration) {
        self.calibration = self.layout.stack().map(|_| calibration);
    }

    /// Gives the network a [curve](crate::Network::curve), which its file will keep. Flat networks
    /// take no notice: their files have no room for it.
    pub fn set_curve(&mut self, curve: Curve) {
        self.curve = self.layout.stack().map(|_| curve);
    }

    /// The accumulator of an empty board.
    pub fn bias_mut(&mut self) -> &mut [i16] {
        &mut self.bias
    }

    /// A row of [`Layout::width`] weights for each piece feature.
    pub fn piece_weights_mut(&mut self) -> &mut [i16] {
        &mut self.pieces
    }

    /// Moves each piece weight by up to `reach` if LEB128 then needs one byte for it, not two.
    pub fn squeeze(&mut self, reach: u8) {
        for weight in self.piece_weights_mut() {
            let in_one_byte = (*weight).clamp(-64, 63);
            if weight.abs_diff(in_one_byte) <= reach.into() {
                *weight = in_one_byte;
            }
        }
    }

    /// A row for each threat feature, then one for each pawn pair.
    pub fn threat_weights_mut(&mut self) -> &mut [i8] {
        &mut self.relations
    }

    /// For each piece feature, its PSQT value in each bucket.
    pub fn piece_psqt_mut(&mut self) -> &mut [[i32; 8]] {
        &mut self.psqt[self.layout.relation_psqt_rows()..]
    }

    /// The same for each threat feature, then for each pawn pair.
    pub fn threat_psqt_mut(&mut self) -> &mut [[i32; 8]] {
        &mut self.psqt[..self.layout.relation_psqt_rows()]
    }

    /// Dense layer 0, 1 or 2 of a Stockfish or Kibitzer network.
    ///
    /// # Panics
    /// If the layout has no such stack or layer; flat ones have none.
    pub fn layer_mut(&mut self, stack: usize, layer: usize) -> LayerMut<'_> {
        let PlainLayer { bias, weights } = &mut self.stacks[stack][layer];
        LayerMut { columns: weights.len() / bias.len(), bias, weights }
    }

    /// A flat network's output weights, those for the side to move first.
    pub fn output_weights_mut(&mut self) -> &mut [i16] {
        self.readout.split_last_mut().map_or(&mut [], |(_, weights)| weights)
    }

    /// A flat network's output bias.
    pub fn output_bias_mut(&mut self) -> Option<&mut i16> {
        self.readout.last_mut()
    }
}
