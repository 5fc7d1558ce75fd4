//! The ways in which an analysis can fall short of a much deeper one. `kibitzer-study` measures them.

/// A measure of error. Less is better.
///
/// The grades are no error, inaccuracy, mistake and blunder. Two that differ only because one side
/// sees a mate in a decided game count as equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// The root mean square error of a position's Win%, in points.
    WinPercentError,
    /// The same for the Win% that a move loses, on which its grade rests.
    LossError,
    /// The part of the moves whose grade is not the reference's.
    DifferingVerdicts,
    /// The part that are two grades or more from it.
    WrongVerdicts,
    /// The part of the positions whose best move is not the reference's.
    MissedMoves,
}
