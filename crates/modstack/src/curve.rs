//! Functions given by points.

use crate::Num;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Linear,
    Step,
    Cubic,
}

#[derive(Clone, Debug)]
pub(crate) struct Curve {
    /// At least one, with x strictly rising.
    pub points: Vec<(Num, Num)>,
    pub interpolation: Interpolation,
}
