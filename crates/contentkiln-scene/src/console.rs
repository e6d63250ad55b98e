//! A command line inside a game. The game draws it and passes it the keys.

use std::collections::{BTreeMap, VecDeque};
use std::error::Error;
use std::{fmt, mem};

use contentkiln_support::text;

const MAX_LOG_LINES: usize = 1000;
const MAX_HISTORY: usize = 100;

type Reply = Result<String, Box<dyn Error>>;
type Handler<C> = Box<dyn FnMut(&mut C, &[&str]) -> Reply>;

enum Action<C> {
    Help,
    Clear,
    Call(Handler<C>),
}

/// One line of a console's log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogLine {
    /// Where it came from.
    pub kind: LineKind,
    /// The text, without a line end.
    pub text: String,
}

/// Where a [`LogLine`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineKind {
    /// A command that was run.
    Input,
    /// An answer or a message.
    Output,
    /// A failure.
    Error,
}

/// Commands that act on a `C`, a history and a log. `help` and `clear` are built in.
///
/// ```
/// let mut console = contentkiln_scene::Console::new();
/// console.add_command("gold", "AMOUNT: adds gold", |gold: &mut u32, arguments| {
///     let [amount] = arguments else { return Err("give one amount".into()) };
///     *gold += amount.parse::<u32>()?;
///     Ok(format!("you have {gold}"))
/// });
///
/// let mut gold = 5;
/// console.input.push_str("gold 20");
/// console.submit(&mut gold);
/// assert_eq!(console.lines().last().unwrap().text, "you have 25");
/// ```
pub struct Console<C> {
    /// The line that is being typed.
    pub input: String,
    commands: BTreeMap<String, (String, Action<C>)>,
    log: VecDeque<LogLine>,
    history: VecDeque<String>,
    /// The entry of the history that is shown, and what had been typed before.
    recalled: Option<(usize, String)>,
}

impl<C> Console<C> {
    /// A console with only the built-in commands.
    pub fn new() -> Self {
        let built_in = [("help", "lists the commands", Action::Help), ("clear", "empties the log", Action::Clear)];
        let commands = built_in.map(|(name, help, action)| (name.to_owned(), (help.to_owned(), action))).into();
        Self { input: String::new(), commands, log: VecDeque::new(), history: VecDeque::new(), recalled: None }
    }

    /// Adds or replaces a command, whose name is matched in any case. Its answer or error is logged.
    pub fn add_command(
        &mut self,
        name: &str,
        help: &str,
        run: impl FnMut(&mut C, &[&str]) -> Result<String, Box<dyn Error>> + 'static,
    ) -> &mut Self {
        self.commands.insert(name.to_lowercase(), (help.to_owned(), Action::Call(Box::new(run))));
        self
    }

    /// Runs [`input`](Self::input), adds it to the history and empties it.
    pub fn submit(&mut self, context: &mut C) {
        let line = mem::take(&mut self.input);
        self.recalled = None;
        if !line.trim().is_empty() && self.history.back() != Some(&line) {
            push_within(&mut self.history, line.clone(), MAX_HISTORY);
        }
        self.run(&line, context);
    }

    /// Runs a line. Spaces part its words, except within double quotes.
    pub fn run(&mut self, line: &str, context: &mut C) {
        if line.trim().is_empty() {
            return;
        }
        self.log(LineKind::Input, line);
        match self.dispatch(line, context) {
            Ok(answer) => self.log(LineKind::Output, answer),
            Err(error) => self.log(LineKind::Error, error),
        }
    }

    fn dispatch(&mut self, line: &str, context: &mut C) -> Reply {
        let words = words(line)?;
        let Some((name, arguments)) = words.split_first() else { return Ok(String::new()) };
        match self.commands.get_mut(&name.to_lowercase()) {
            Some((_, Action::Call(run))) => run(context, arguments),
            Some((_, Action::Help)) => {
                let lines: Vec<_> = self.commands.iter().map(|(name, (help, _))| format!("{name} - {help}")).collect();
                Ok(lines.join("\n"))
            }
            Some((_, Action::Clear)) => {
                self.log.clear();
                Ok(String::new())
            }
            None => {
                let hint = text::did_you_mean(name, self.commands.keys()).unwrap_or_else(|| "try `help`".to_owned());
                Err(format!("there is no command `{}`; {hint}", text::clip(name)).into())
            }
        }
    }

    /// Puts the previous line of the history in the input.
    pub fn recall_older(&mut self) {
        let shown = self.recalled.as_ref().map_or(self.history.len(), |&(index, _)| index);
        if let Some(older) = shown.checked_sub(1) {
            let typed = mem::replace(&mut self.input, self.history[older].clone());
            self.recalled.get_or_insert((older, typed)).0 = older;
        }
    }

    /// Puts the next line of the history in the input, or after the last, what had been typed.
    pub fn recall_newer(&mut self) {
        let Some((shown, typed)) = self.recalled.take() else { return };
        match self.history.get(shown + 1) {
            Some(line) => (self.input, self.recalled) = (line.clone(), Some((shown + 1, typed))),
            None => self.input = typed,
        }
    }

    /// Completes the input if one command starts with it, and logs their names if several do.
    pub fn complete(&mut self) {
        let typed = self.input.trim_start().to_lowercase();
        let names: Vec<_> = self.commands.keys().map(String::as_str).filter(|name| name.starts_with(&typed)).collect();
        match names[..] {
            [name] => self.input = format!("{name} "),
            _ => self.log(LineKind::Output, names.join(" ")),
        }
    }

    /// Adds each line of `message` to the log, which keeps the latest 1,000.
    pub fn log(&mut self, kind: LineKind, message: impl fmt::Display) {
        for line in text::lines(&message.to_string()) {
            push_within(&mut self.log, LogLine { kind, text: line.to_owned() }, MAX_LOG_LINES);
        }
    }

    /// The log, oldest first.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &LogLine> + ExactSizeIterator {
        self.log.iter()
    }

    /// The latest 100 lines that were submitted, oldest first.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.history.iter().map(String::as_str)
    }
}

impl<C> Default for Console<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> fmt::Debug for Console<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Console({} commands, {} lines)", self.commands.len(), self.log.len())
    }
}

fn push_within<T>(items: &mut VecDeque<T>, item: T, limit: usize) {
    if items.len() == limit {
        items.pop_front();
    }
    items.push_back(item);
}

fn words(mut line: &str) -> Result<Vec<&str>, &'static str> {
    let mut words = Vec::new();
    while let rest = line.trim_start()
        && !rest.is_empty()
    {
        let word;
        (word, line) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("a quote is not closed")?,
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        words.push(word);
    }
    Ok(words)
}
