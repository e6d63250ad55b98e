//! Fields that are made of others.

use contentkiln::math::Vector3;

use super::{Field, Fields, Refusal, Token, Value};

impl<T: Token> Field for T {
    #[inline]
    fn visit(&mut self, fields: &mut Fields) {
        fields.token(self);
    }
}

impl<T: Field, const N: usize> Field for [T; N]
where
    Self: Default,
{
    #[inline]
    fn visit(&mut self, fields: &mut Fields) {
        fields.items(self);
    }
}

/// The rest of the line.
impl<T: Field> Field for Vec<T> {
    fn visit(&mut self, fields: &mut Fields) {
        fields.list(self, |_| true);
    }
}

impl Field for Vector3 {
    #[inline]
    fn visit(&mut self, fields: &mut Fields) {
        if fields.output.is_none() {
            return [&mut self.x, &mut self.y, &mut self.z].into_iter().for_each(|part| part.visit(fields));
        }
        fields.required("x", &mut self.x);
        fields.required("y", &mut self.y);
        fields.required("z", &mut self.z);
    }
}

/// All of a value's arguments or none of them.
impl<T: Field> Field for Option<T> {
    fn visit(&mut self, fields: &mut Fields) {
        match self {
            Some(value) => value.visit(fields),
            None if fields.output.is_some() => {
                let first = fields.leaf_count();
                T::default().visit(fields);
                for leaf in fields.leaves_from(first) {
                    (leaf.value, leaf.is_default) = (Value::Absent, true);
                }
            }
            None if fields.refusal.is_none() => *self = read_whole(fields),
            None => {}
        }
    }
}

fn read_whole<T: Field>(fields: &mut Fields) -> Option<T> {
    let tokens = fields.tokens.clone();
    let noted = fields.trace.as_ref().map(|trace| (trace.arguments.len(), trace.mentions.len(), trace.findings.len()));
    let mut value = T::default();
    value.visit(fields);
    if !matches!(fields.refusal, Some(Refusal::Missing(_))) {
        return Some(value);
    }
    (fields.tokens, fields.refusal) = (tokens, None);
    if let (Some(trace), Some((arguments, mentions, findings))) = (&mut fields.trace, noted) {
        trace.arguments.truncate(arguments);
        trace.mentions.truncate(mentions);
        trace.findings.truncate(findings);
    }
    None
}
