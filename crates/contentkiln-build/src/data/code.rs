//! The game's code, which is only looked at once an item has named one of its types.

use contentkiln::convert::GameCode;
use contentkiln::schema::{Dynamic, Schema, TypeRef, Value};
use contentkiln::{Error, Result};

use super::game::Game;

pub(super) struct LazyCode<'a> {
    game: &'a Game,
    schema: &'a Schema,
    code: Option<Box<dyn GameCode + 'a>>,
}

impl<'a> LazyCode<'a> {
    pub(super) fn new(game: &'a Game, schema: &'a Schema) -> Self {
        Self { game, schema, code: None }
    }

    fn code(&mut self) -> Option<&mut Box<dyn GameCode + 'a>> {
        if self.code.is_none() {
            self.code = self.game.code(self.schema);
        }
        self.code.as_mut()
    }
}

impl GameCode for LazyCode<'_> {
    fn is_plain(&mut self, class: TypeRef) -> Result<bool> {
        self.code().map_or(Ok(true), |code| code.is_plain(class))
    }

    fn default(&mut self, class: TypeRef, index: usize, is_null: bool) -> Result<Option<Value>> {
        self.code().map_or(Ok(None), |code| code.default(class, index, is_null))
    }

    fn run(&mut self, class: TypeRef, object: &mut Value) -> Result<Vec<Error>> {
        self.code().map_or(Ok(Vec::new()), |code| code.run(class, object))
    }

    fn reaches_shared_objects(&self) -> bool {
        match &self.code {
            Some(code) => code.reaches_shared_objects(),
            None => self.game.code(self.schema).is_some_and(|code| code.reaches_shared_objects()),
        }
    }

    fn run_document(&mut self, document: &mut Dynamic) -> Result<Vec<Error>> {
        self.code().map_or(Ok(Vec::new()), |code| code.run_document(document))
    }
}
