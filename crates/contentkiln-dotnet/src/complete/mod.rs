//! Turning what a file says into what MonoGame would write, which is what comes out of the getters
//! once the constructors and setters have run.
//!
//! Most classes are plain: each member is a field in all but name. Their constructor runs once, and
//! its results fill the gaps as the file is converted. Any other object is built in the machine and read back.

mod build;
mod plan;
mod read_back;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use contentkiln::convert::{Conversion, GameCode, Source};
use contentkiln::schema::{Dynamic, Schema, TypeRef, Value};
use contentkiln::{Error, MemoryBudget, Result};

use crate::machine::{Machine, Stop};
use crate::types::Type;
use crate::{Assemblies, needs_dotnet};
use build::Link;
use plan::{Plan, Route};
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
        let mut code = self.code(schema);
        let mut conversion = Conversion::new(Source::Values(document), schema).with_code(&mut code);
        let (completed, warnings) = (conversion.to_values()?, conversion.take_warnings());
        *document = completed;
        Ok(warnings)
    }

    /// The game's code, for one [`Conversion`] that uses `schema`.
    pub fn code<'a>(&'a self, schema: &'a Schema) -> impl GameCode + 'a {
        Pass::new(self, schema)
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
    /// An object that many members hold is written for each, so a little code can ask for very much.
    budget: MemoryBudget,
    warned: HashSet<String>,
    warnings: Vec<Error>,
}

impl GameCode for Pass<'_> {
    fn is_plain(&mut self, class: TypeRef) -> Result<bool> {
        let plan = self.plan(class)?;
        Ok(self.defaults(class, &plan)?.is_some())
    }

    fn default(&mut self, class: TypeRef, index: usize, is_null: bool) -> Result<Option<Value>> {
        let plan = self.plan(class)?;
        // A member with no setter keeps its collection.
        if is_null && plan.bindings[index].set != Route::None {
            return Ok(None);
        }
        self.defaults(class, &plan)?.map(|defaults| defaults[index].clone()).transpose()
    }

    fn run(&mut self, class: TypeRef, object: &mut Value) -> Result<Vec<Error>> {
        self.budget = self.schema.registry().memory_budget();
        let built = self.build(class, std::mem::take(object), None)?;
        *object = self.read_back(class, &built)?;
        self.machine.release();
        Ok(std::mem::take(&mut self.warnings))
    }

    fn reaches_shared_objects(&self) -> bool {
        true
    }

    fn run_document(&mut self, document: &mut Dynamic) -> Result<Vec<Error>> {
        *self = Self::new(self.machine.assemblies, self.schema);
        let root = &mut document.root;
        let built = self.build(root.ty, std::mem::take(&mut root.value), None)?;
        self.build_resources(std::mem::take(&mut document.resources))?;
        root.value = self.read_back(root.ty, &built)?;
        document.resources = self.read_resources_back()?;
        Ok(std::mem::take(&mut self.warnings))
    }
}

impl<'a> Pass<'a> {
    fn new(assemblies: &'a Assemblies, schema: &'a Schema) -> Self {
        let (plans, types, links, resources, open, warned, warnings) = Default::default();
        let (machine, budget) = (Machine::new(assemblies, schema), schema.registry().memory_budget());
        Self { machine, schema, plans, types, links, resources, open, budget, warned, warnings }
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
        Stop::Unknown(reason) => needs_dotnet(
            format!("{subject} cannot be worked out without .NET: it depends on {reason}"),
            "give the value in the file, simplify that code, mark the member [ContentSerializerIgnore]",
        ),
    }
}

/// For the steps that run none of the game's code.
impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        explain(stop, "this value")
    }
}
