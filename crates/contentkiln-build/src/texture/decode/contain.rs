//! Keeps a decoder's panic on an odd file from the user's terminal.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });

/// What `decode` returns, or `None` if it panics. Panics elsewhere still reach the hook that was set before.
pub(super) fn panics<T>(decode: impl FnOnce() -> T) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                usual(panic);
            }
        }));
    });
    let was_decoding = IS_DECODING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    result.ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_decoder_is_silenced() {
        assert_eq!(panics(|| IS_DECODING.get()), Some(true));
        assert_eq!(panics(|| panic!("an assertion of a dependency")), None::<()>);
        assert!(!IS_DECODING.get());
    }
}
