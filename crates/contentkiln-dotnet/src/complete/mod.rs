//! Turning what a file says into what MonoGame would write, which is what comes out of the getters
//! once the constructors and setters have run.
//!
//! Most classes are plain: each member is a field in all but name. Their constructor runs once, and
//! its results fill the gaps in place. Any other object is built in the machine and read back.

mod build;
mod plan;
mod read_back;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use contentkiln::schema::{Dynamic, Kind, Schema, TypeRef, Value};
use contentkiln::{Error, Result};

use crate::machine::{Machine, Stop};
use crate::types::Type;
use crate::{Assemblies, needs_dotnet};
use build::Link;
use plan::{Plan, Preset, Route};
use read_back::Resources;

impl Assemblies {
    /// Gives a document that was read from XML the values that the game's code would give it: the
    /// defaults of absent members, and whatever setters and getters make of the rest. Returns
    /// warnings of data that XNB will not hold.
    ///
    /// ```
    /// use std::sync::Arc;
    ///
    /// use contentkiln::schema::{Schema, Value};
    /// use contentkiln::{Registry, xml};
    /// use contentkiln_dotnet::Assemblies;
    ///
    /// # let game_dll = test_support::golden("xml/GameLib.dll");
    /// let game = Arc::new(Assemblies::load([game_dll])?);
    /// let schema = Schema::new(Registry::default().add_source(game.clone()));
    /// let text = r#"<XnaContent><Asset Type="GameLib.Flee" /></XnaContent>"#;
    /// let mut parsed = xml::decode_dynamic(text, &schema, &Default::default())?;
    /// game.complete(&mut parsed.document, &schema).map_err(|error| parsed.source.locate(error))?;
    /// // In C#: [ContentSerializer(Optional = true)] public int size = 4;
    /// assert_eq!(parsed.document.root.value, Value::Object([Value::Int(4)].into()));
    /// # Ok::<(), contentkiln::Error>(())
    /// ```
    pub fn complete(&self, document: &mut Dynamic, schema: &Schema) -> Result<Vec<Error>> {
        let mut pass = Pass {
            machine: Machine::new(self, schema),
            schema,
            plans: Vec::new(),
            types: HashMap::new(),
            links: Vec::new(),
            resources: Resources::default(),
            open: Vec::new(),
            bytes_made: 0,
            warned: HashSet::new(),
            warnings: Vec::new(),
        };
        let root = &mut document.root;
        if document.resources.is_empty() {
            pass.fill(root.ty, &mut root.value)?;
        } else {
            // Any setter may reach any shared object, so all must be in the machine at once.
            let built = pass.build(root.ty, std::mem::take(&mut root.value), None)?;
            pass.build_resources(std::mem::take(&mut document.resources))?;
            root.value = pass.read_back(root.ty, &built)?;
        }
        document.resources = pass.read_resources_back()?;
        Ok(pass.warnings)
    }
}

struct Pass<'a> {
    machine: Machine<'a>,
    schema: &'a Schema,
    /// By [`TypeRef::index`].
    plans: Vec<Option<Rc<Plan>>>,
    types: HashMap<TypeRef, Type>,
    links: Vec<Link>,
    resources: Resources,
    /// The objects being read back, outermost first.
    open: Vec<Option<usize>>,
    bytes_made: usize,
    warned: HashSet<String>,
    warnings: Vec<Error>,
}

impl Pass<'_> {
    fn fill(&mut self, ty: TypeRef, value: &mut Value) -> Result<()> {
        match (self.schema.kind(ty), value) {
            (_, Value::Typed(typed)) => self.fill(typed.ty, &mut typed.value),
            (Kind::Nullable(inner), value) => self.fill(*inner, value),
            (Kind::Class(_), value @ Value::Object(_)) => self.fill_object(ty, value),
            (Kind::Array(item) | Kind::List(item), _) if matches!(self.schema.kind(*item), Kind::Primitive(_)) => {
                Ok(())
            }
            (Kind::Array(ty) | Kind::List(ty), Value::List(items)) => (items.iter_mut().enumerate())
                .try_for_each(|(index, item)| self.within(|error| error.in_item(index), |pass| pass.fill(*ty, item))),
            (Kind::Dictionary(key_type, value_type), Value::Map(entries)) => {
                entries.iter_mut().enumerate().try_for_each(|(index, (key, value))| {
                    self.within(|error| error.in_member("Key").in_item(index), |pass| pass.fill(*key_type, key))?;
                    self.within(|error| error.in_member("Value").in_item(index), |pass| pass.fill(*value_type, value))
                })
            }
            _ => Ok(()),
        }
    }

    fn fill_object(&mut self, class: TypeRef, object: &mut Value) -> Result<()> {
        let plan = self.plan(class)?;
        let (Some(defaults), Value::Object(values)) = (self.defaults(class, &plan)?, &mut *object) else {
            let built = self.build(class, std::mem::take(object), None)?;
            *object = self.read_back(class, &built)?;
            if self.resources.is_empty() {
                self.machine.release();
            }
            return Ok(());
        };
        let members = self.schema.members(class).iter().zip(&plan.bindings);
        for (((member, binding), default), value) in members.zip(defaults).zip(values) {
            let step = |error: Error| error.in_member(&member.name);
            match value {
                Value::Absent => *value = self.copy_of(default).map_err(step)?,
                // A member with no setter keeps its collection.
                Value::Null if binding.set == Route::None => *value = self.copy_of(default).map_err(step)?,
                Value::Typed(_) | Value::Object(_) | Value::List(_) | Value::Map(_) => {
                    self.within(step, |pass| pass.fill(member.ty, value))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn copy_of(&mut self, default: &Preset) -> Result<Value> {
        self.count_bytes(default.bytes)?;
        default.value.clone()
    }

    fn type_of(&mut self, ty: TypeRef) -> Type {
        self.types.entry(ty).or_insert_with(|| self.machine.assemblies.type_named(self.schema.name(ty))).clone()
    }

    /// Warns once for each cause.
    fn warn(&mut self, message: String) {
        if self.warned.insert(message.clone()) {
            self.warnings.push(Error::new(message).with_code("data-dropped"));
        }
    }

    /// Runs `work`, and adds a `step` of the member path to its error and to its warnings.
    fn within<T>(&mut self, step: impl Fn(Error) -> Error, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let earlier = self.warnings.len();
        let result = work(self).map_err(&step);
        for warning in &mut self.warnings[earlier..] {
            *warning = step(warning.clone());
        }
        result
    }
}

/// Why `subject`, such as "the setter of `Level`", gave no result.
fn explain(stop: Stop, subject: impl std::fmt::Display) -> Error {
    match stop {
        Stop::Failed(error) => error,
        Stop::Thrown(exception) => Error::new(format!("{subject} throws {exception}")),
        Stop::Exceeded(limit) => {
            Error::new(format!("{subject} {limit}")).with_hint("look for a loop or a recursion that never ends")
        }
        Stop::Unknown(doubt) => needs_dotnet(
            format!("{subject} cannot be worked out without .NET: it depends on {doubt}"),
            "give the value in the XML file, simplify that code, mark the member [ContentSerializerIgnore]",
        ),
    }
}

/// For the steps that run none of the game's code.
impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        explain(stop, "this value")
    }
}
