//! Annotations. They are for editors, so a mistake in one cannot fail an effect.

use super::Checker;
use super::tree::{Annotation, AnnotationValue};
use crate::diagnostic::Held;
use crate::syntax::ast::{Expr, ExprKind, Variable};

impl Checker<'_> {
    pub(super) fn annotations(&mut self, written: &[Variable]) -> Vec<Annotation> {
        let outer = self.report.hold_in(Some(Held::default()));
        let annotation = |one: &Variable| Annotation { name: one.name.clone(), value: self.annotation_value(one) };
        let annotations = written.iter().map(annotation).collect();
        self.report.hold_in(outer);
        annotations
    }

    fn annotation_value(&mut self, written: &Variable) -> AnnotationValue {
        if let Some(text) = initial_text(written) {
            return AnnotationValue::Text(text.to_owned());
        }
        match self.type_and_initializer(written) {
            Ok((ty, Some(value))) => match self.known_values(&value) {
                Some(numbers) if !numbers.is_empty() => AnnotationValue::Numbers(ty, numbers),
                _ => AnnotationValue::NotConstant,
            },
            _ => AnnotationValue::NotConstant,
        }
    }
}

pub(super) fn initial_text(variable: &Variable) -> Option<&str> {
    if let Some(Expr { kind: ExprKind::String(text), .. }) = &variable.initializer { Some(text) } else { None }
}
