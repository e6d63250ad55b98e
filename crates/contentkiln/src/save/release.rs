//! Checking, in a test, that today's types still read the saves of a release.

use std::path::Path;

use super::Format;
use crate::schema::file::changes_in_saves;
use crate::schema::{Schema, SchemaFile};
use crate::{Asset, Error, Result};

impl<A: Asset> Format<A> {
    /// The types of these saves. Keep the file of each release, for [`Format::assert_reads_saves_of`].
    pub fn schema_file(&self) -> Result<SchemaFile> {
        SchemaFile::of(self.registry.clone().add::<A::Root>())
    }

    /// Each way in which a save of the `release` could lose a member (`save-member-dropped`), get a default for one
    /// (`save-member-defaulted`), or have a value that no longer fits (`save-value-refused`).
    ///
    /// The migration is not asked, since a schema file has no version.
    pub fn changes_since(&self, release: &SchemaFile) -> Result<Vec<Error>> {
        let schema = Schema::new(&self.registry);
        changes_in_saves(release, &self.schema_file()?, schema.name(schema.of::<A::Root>()))
    }

    /// A test of the saves of the release whose schema file is at `path`.
    ///
    /// # Panics
    /// With a list of the [changes](Format::changes_since), if there are any, or if the file cannot be read.
    #[track_caller]
    pub fn assert_reads_saves_of(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let changes = match SchemaFile::read(path).and_then(|release| self.changes_since(&release)) {
            Ok(changes) => changes,
            Err(error) => panic!("{}", error.in_file(path)),
        };
        let lines: String = changes.iter().map(|change| format!("\n  {change}")).collect();
        assert!(changes.is_empty(), "saves of {} would not load as they were:{lines}", path.display());
    }
}
