//! `--memory-limit`, which every command that reads assets takes.

use std::num::NonZeroUsize;

use clap::Args;
use contentkiln::MemoryBudget;
use contentkiln_pipeline::Pipeline;

#[derive(Args, Default)]
pub(crate) struct MemoryLimit {
    /// The memory that one file may expand to, in MiB [default: 512]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<NonZeroUsize>,
}

impl MemoryLimit {
    /// Without the option, the pipeline keeps the budget that its builder gave it.
    pub(crate) fn apply<'a>(&self, pipeline: &'a mut Pipeline) -> &'a Pipeline {
        if let Some(limit) = self.memory_limit {
            pipeline.set_memory_budget(MemoryBudget::from_mebibytes(limit.get()));
        }
        pipeline
    }
}
