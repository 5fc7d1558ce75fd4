//! A teacher's weights, as `kernels/teacher.cu` declares them.

use bytemuck::cast_slice;
use kibitzer_board::{Piece, Square};
use kibitzer_nnue::{Builder, Family, Network, Release, tables};

use super::Device;
use crate::TrainError;
use crate::trainer::batch::STACKS;
use crate::trainer::variety::Variety;

pub fn check(teacher: &Network) -> Result<(), TrainError> {
    let layout = teacher.layout();
    let is_known = layout.family() == Family::T19 && teacher.release() >= Some(Release::Sf17);
    match is_known && layout.width().is_multiple_of(32) && layout.width() <= 2048 {
        true => Ok(()),
        false => Err(TrainError::Settings("on a GPU, the teacher must be like Stockfish 19's")),
    }
}

pub fn write(device: &mut dyn Device, variety: &Variety) -> Result<(), TrainError> {
    let (layout, mut file) = (variety.teacher.layout(), variety.teacher.to_builder());
    let short = |row: Option<usize>| row.map_or(u16::MAX, |row| row as u16);
    let placed = Piece::ALL.map(|piece| Square::ALL.map(|square| (piece, square))).concat();
    let of_king = |king| placed.iter().map(move |&(it, at)| short(layout.piece_row(king, it, at)));
    let piece_rows: Vec<u16> = Square::ALL.into_iter().flat_map(of_king).collect();
    let threat_rows: Vec<u16> =
        tables::threat_rows(layout.family()).into_iter().map(short).collect();
    let psqt = [file.threat_psqt_mut().to_vec(), file.piece_psqt_mut().to_vec()].concat();

    device.write("teacher_piece_rows", cast_slice(&piece_rows))?;
    device.write("teacher_threat_rows", cast_slice(&threat_rows))?;
    device.write("teacher_bias", cast_slice(file.bias_mut()))?;
    device.write("teacher_pieces", cast_slice(file.piece_weights_mut()))?;
    device.write("teacher_relations", cast_slice(file.threat_weights_mut()))?;
    device.write("teacher_psqt", cast_slice(&psqt))?;
    device.write("teacher_stacks", &stacks(&mut file))?;
    device.write("centipawns_per_unit", cast_slice(&variety.centipawns_per_unit))
}

fn stacks(file: &mut Builder) -> Vec<u8> {
    let mut bytes = Vec::new();
    for stack in 0..STACKS {
        let first = file.layer_mut(stack, 0);
        bytes.extend(cast_slice::<_, u8>(first.bias));
        for start in (0..first.columns).step_by(16) {
            for row in first.weights.chunks_exact(first.columns) {
                bytes.extend(cast_slice::<_, u8>(&row[start..start + 16]));
            }
        }
        let second = file.layer_mut(stack, 1);
        bytes.extend([cast_slice::<_, u8>(second.bias), cast_slice(second.weights)].concat());
        let last = file.layer_mut(stack, 2);
        bytes.extend([cast_slice::<_, u8>(last.weights), cast_slice(last.bias), &[0; 12]].concat());
    }
    bytes
}
