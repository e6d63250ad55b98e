//! XNA's value types, laid out as XNA lays them out.

mod algebra;
mod color;
mod curve;
mod decimal;
mod frustum;
#[cfg(feature = "mint")]
mod interop;
mod intersect;
mod time;
mod vectors;
mod volumes;

pub use color::Color;
pub use curve::{Curve, CurveContinuity, CurveKey, CurveLoopType};
pub use decimal::Decimal;
pub use frustum::{Bounds, Containment};
pub use time::{DateTime, DateTimeKind, TimeSpan};
pub use vectors::{Matrix, Plane, Point, Quaternion, Rectangle, Vector2, Vector3, Vector4};
pub use volumes::{BoundingBox, BoundingFrustum, BoundingSphere, Ray};
