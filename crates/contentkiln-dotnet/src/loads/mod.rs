//! The names that a game's code gives to `ContentManager.Load`, found without running it.

mod assignable;
mod collections;
mod flow;
mod managers;
mod pattern;
mod program;
mod reach;
mod reflection;
mod strings;
mod texts;
mod trace;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use contentkiln::Error;
use contentkiln::schema::TypeName;

use crate::Assemblies;
pub use crate::metadata::Statement;
use crate::metadata::{Callee, Op, Symbols};
use managers::{GAME, LOADING, MANAGER, Managers};
pub use pattern::Pattern;
use program::{Program, Site, callee_of};
use reflection::Reflection;
pub use texts::Certainty;
use texts::{Text, Texts};
use trace::{Scope, Tracer};

/// How the names start of the assemblies that come with a system, and that know nothing of content.
const SYSTEM_ASSEMBLIES: &[&str] = &["Microsoft.", "Windows", "Presentation", "Mono.", "Java.", "Xamarin.", "FSharp."];
const STRING_TESTS: &[&str] = &["op_Equality", "op_Inequality", "Equals", "StartsWith", "EndsWith", "Contains"];

/// What a game's code loads.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Scan {
    /// Between them, they cover every name that the code can load.
    pub loads: Vec<Load>,
    /// The literals that were not traced to a load.
    pub other_strings: BTreeSet<String>,
    /// The assemblies that the game's own code calls, and that are not at hand. What they load is not known.
    pub missing: BTreeSet<String>,
    /// One for each class that cannot be read. What that loads is not known.
    pub errors: Vec<Error>,
}

/// One name that may reach one call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Load {
    /// The name as the manager gets it.
    pub name: Pattern,
    /// The root directories that the manager may have.
    pub roots: Vec<Pattern>,
    /// The `T` of `Load<T>`, if it is known.
    pub ty: Option<TypeName>,
    /// Whether a culture's name may be added to the name.
    pub is_localized: bool,
    /// How sure it is that the game needs this to load.
    pub certainty: Certainty,
    /// Whether the program is seen to run the method that gives the name.
    pub is_reached: bool,
    /// The call on the manager.
    pub call: Spot,
    /// Where the name is given, which for a wrapper is where that is called.
    pub origin: Spot,
}

/// An operation in the code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    /// The assembly's file.
    pub assembly: PathBuf,
    /// The type and method, as C# names them.
    pub method: String,
    /// Its statement, if the assembly has debug symbols.
    pub statement: Option<Statement>,
    site: Site,
}

impl Assemblies {
    /// Whether these are a whole game: one has a `Main` method, or a class that derives from `Game`.
    pub fn has_game(&self) -> bool {
        let derives = |assembly: usize, row: u32| {
            let class = self.reader(assembly).class(row);
            class.is_ok_and(|class| class.base.as_ref().is_some_and(|base| base.library_path() == GAME))
        };
        let mut loaded = self.loaded.iter().enumerate();
        loaded.any(|(index, assembly)| assembly.is_program() || assembly.types().any(|(_, row)| derives(index, row)))
    }

    /// Finds what the code loads. An assembly that is not one of `own` and has no debug symbols is someone else's,
    /// whose names are never certain, since the game may not use that part of it.
    pub fn scan_loads(&self, own: &[PathBuf]) -> Scan {
        let program = Program::new(self);
        let symbols: Vec<_> = self.loaded.iter().map(|assembly| assembly.symbols()).collect();
        let is_own = |assembly: usize| own.contains(&self.loaded[assembly].path) || symbols[assembly].is_some();
        let reflection = Reflection::of(&program, is_own, self.has_game());
        let managers = Managers::find(&program, &reflection);
        let scanner = Scanner { program: &program, symbols: &symbols, reachable: reach::reachable(&program) };
        let mut tracer = Tracer::new(&program, &managers, &reflection);

        let (mut loads, mut missing) = (Vec::new(), BTreeSet::new());
        for (site, op) in program.ops() {
            let callee = callee_of(op);
            if let Some(callee) = callee.filter(|callee| is_load(&program, callee)) {
                loads.extend(scanner.loads_at(site, callee, &mut tracer));
            } else if is_own(program.code(site).class.assembly) {
                loads.extend(scanner.bypass_at(site));
                missing.extend(callee.and_then(|callee| callee.owner.missing_assembly()).map(str::to_owned));
            }
        }
        missing.retain(|name| !SYSTEM_ASSEMBLIES.iter().any(|start| name.starts_with(start)));
        for load in loads.iter_mut().filter(|load| !is_own(program.code(load.origin.site).class.assembly)) {
            load.certainty = Certainty::Guess;
        }
        Scan { loads, other_strings: other_strings(&tracer), missing, errors: program.errors.clone() }
    }
}

fn is_load(program: &Program, callee: &Callee) -> bool {
    LOADING.contains(&&*callee.name)
        && callee.type_arguments.len() == 1
        && !callee.signature.parameters.is_empty()
        && (callee.owner.library_path() == MANAGER || managers::is_interface_of_one(program, &callee.owner))
}

/// A generated constant's name is no sign that the asset is used, so those are left out.
fn other_strings(tracer: &Tracer) -> BTreeSet<String> {
    let program = tracer.program;
    let is_wrapped = |site: Site| match program.code(site).flow.body.ops.get(site.position + 1) {
        Some(Op::New(callee)) => program.is_name_wrapper(&callee.owner),
        _ => false,
    };
    let text = |(site, op): (Site, &Op)| match op {
        Op::Text(text) if !tracer.literals.contains(&site) && !is_wrapped(site) => Some(text.to_string()),
        _ => None,
    };
    program.ops().filter_map(text).collect()
}

struct Scanner<'a> {
    program: &'a Program<'a>,
    /// Of each assembly.
    symbols: &'a [Option<Symbols>],
    reachable: HashSet<usize>,
}

impl Scanner<'_> {
    fn loads_at(&self, site: Site, callee: &Callee, tracer: &mut Tracer) -> Vec<Load> {
        let (program, count) = (self.program, callee.signature.parameters.len());
        // Its callers are calls on a manager themselves.
        if managers::passes_name_on(program, site.method) && matches!(program.op(site), Op::Call(_)) {
            return Vec::new();
        }
        let found = tracer.in_each_scope(site, |tracer, scope| {
            let names =
                if program.makes_delegate(site) { Texts::unknown() } else { tracer.operand(site, count - 1, scope)? };
            Ok((names, tracer.closed_type(&callee.type_arguments[0], site, scope)?))
        });
        let (call, mut loads) = (self.spot(site), Vec::new());
        for (scope, (names, ty)) in found {
            let roots = tracer.roots_at(site, count, &scope);
            let ty = ty.map(|ty| program.assemblies.name_of(&ty));
            let Texts(mut names) = names.at_most(self.certainty_of(site, &scope));
            names.sort();
            names.dedup();
            for Text { pattern: name, certainty, origin } in
                names.into_iter().filter(|name| name.pattern.exact() != Some(""))
            {
                let origin = self.spot(origin.or(scope.callers.first().copied()).unwrap_or(site));
                let (roots, ty, call, is_localized) =
                    (roots.clone(), ty.clone(), call.clone(), callee.name == "LoadLocalized");
                let is_reached = [&call, &origin].iter().all(|spot| self.reachable.contains(&spot.site.method));
                loads.push(Load { name, roots, ty, is_localized, certainty, is_reached, call, origin });
            }
        }
        loads
    }

    /// How sure it is that the outermost call of `scope` fails if the load at `site` does.
    fn certainty_of(&self, site: Site, scope: &Scope) -> Certainty {
        let program = self.program;
        let chain = [&scope.callers[..], &[site]].concat();
        let is_handled = |&site: &Site| {
            let asks_first =
                |op| callee_of(op).is_some_and(|it| it.owner.library_path() == "System.IO.File" && it.name == "Exists");
            program.code(site).flow.recovers_from(site.position)
                || program.ops_of(site.method).any(|(_, op)| asks_first(op))
        };
        let is_conditional = |site: &&Site| program.code(**site).flow.may_skip(site.position);
        // Some name, such as "none", may stand for no asset.
        let tests_name = |site: &Site| {
            let calls = program.ops_of(site.method).filter_map(|(_, op)| callee_of(op));
            calls.filter(|callee| callee.owner.is_string()).any(|callee| STRING_TESTS.contains(&&*callee.name))
        };
        if chain.iter().any(is_handled) || chain[1..].iter().filter(is_conditional).any(tests_name) {
            Certainty::Possible
        } else if chain[1..].iter().any(|site| is_conditional(&site))
            || scope.callers.iter().any(|&call| program.targets(call).len() > 1)
        {
            Certainty::Likely
        } else {
            Certainty::Certain
        }
    }

    /// The load of any name that stands for an operation which gets at assets with no call to `Load`.
    fn bypass_at(&self, site: Site) -> Option<Load> {
        let names_load = |(_, op): (Site, &Op)| matches!(op, Op::Text(text) if LOADING.contains(&&**text));
        let ty = match self.program.op(site) {
            Op::Text(text) if text.strip_suffix(".xnb").is_some_and(|stem| stem.is_empty() || stem.ends_with('}')) => {
                None
            }
            op => match callee_of(op).map(|callee| (callee, &*callee.name))? {
                (callee, "FromUri" | "FromUriEXT") => Some(self.program.assemblies.name_of(&callee.owner)),
                (_, "GetMethod" | "GetMethods" | "InvokeMember")
                    if self.program.ops_of(site.method).any(names_load) =>
                {
                    None
                }
                _ => return None,
            },
        };
        let (name, roots, call) = (Pattern::any(), vec![Pattern::any()], self.spot(site));
        let (origin, certainty) = (call.clone(), Certainty::Guess);
        Some(Load { name, roots, ty, is_localized: false, certainty, is_reached: true, call, origin })
    }

    fn spot(&self, site: Site) -> Spot {
        let code = self.program.code(site);
        let symbols = self.symbols[code.class.assembly].as_ref();
        Spot {
            assembly: self.program.assemblies.loaded[code.class.assembly].path.clone(),
            method: method_name(&code.owner.to_string(), &code.method.name),
            statement: symbols
                .and_then(|symbols| symbols.statement(code.method, code.flow.body.offsets[site.position])),
            site,
        }
    }
}

/// The compiler puts the name of the method that a lambda or a state machine is in between angle brackets.
fn method_name(owner: &str, method: &str) -> String {
    let (class, made_up) = owner.split_once("+<").unwrap_or((owner, ""));
    let written = |name: &'_ str| {
        Some(name.trim_start_matches('<').split_once('>')?.0.to_owned()).filter(|name| !name.is_empty())
    };
    let method = written(method).or_else(|| written(made_up)).unwrap_or_else(|| method.to_owned());
    let class = class.replace('+', ".");
    if method.ends_with("ctor") && method.starts_with('.') {
        format!("new {class}")
    } else {
        format!("{class}.{method}")
    }
}
