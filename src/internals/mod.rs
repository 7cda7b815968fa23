//! Private code, opened to this repository's training tool and benchmarks. It may change in any release.

pub mod pipeline;
pub mod training;
