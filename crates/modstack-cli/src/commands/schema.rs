//! `modstack schema`

use modstack::Content;

use crate::output::{Outcome, Output, Status};

pub fn execute(output: &mut Output) -> Outcome {
    output.line(Content::schema().trim_end());
    Ok(Status::Fine)
}
