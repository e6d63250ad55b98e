//! Game data as RON, Rusty Object Notation. Text in, text out.
//!
//! ```
//! use contentkiln::{Content, ron};
//!
//! #[derive(Content, Debug, PartialEq)]
//! enum Order {
//!     Wait,
//!     Attack { target: Option<String> },
//! }
//!
//! let orders: Vec<Order> = ron::from_str(r#"[Wait, Attack(target: Some("gate"))]"#)?;
//! assert_eq!(ron::from_str::<Vec<Order>>(&ron::to_string(&orders)?)?, orders);
//! # Ok::<(), contentkiln::Error>(())
//! ```

crate::notation::functions!(crate::notation::Notation::Ron);
