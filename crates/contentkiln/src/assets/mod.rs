//! XNA's stock assets as plain data, each with its XNB layout beside it.

use crate::Registry;

/// Makes the stock assets known to code that meets types by name.
pub(crate) fn register(_registry: &mut Registry) {}
