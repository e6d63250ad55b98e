//! Saves on disk.

use std::fs;
use std::path::Path;

use contentkiln::save::{Encoding, FileError, Format};
use contentkiln::{Content, Error, Proxy, Result};

use crate::ENCODINGS;

fn cut_short(path: &Path) {
    let file = fs::read(path).unwrap();
    fs::write(path, &file[..file.len() - 3]).unwrap();
}

pub(crate) fn names_in(folder: &Path) -> Vec<String> {
    let files = test_support::files_under(folder, "");
    files.iter().map(|file| file.file_name().unwrap().to_string_lossy().into_owned()).collect()
}

#[test]
fn the_previous_good_save_is_recovered() {
    for encoding in ENCODINGS {
        let folder = tempfile::tempdir().unwrap();
        let (format, path) = (Format::new(1), folder.path().join("new folder/slot.save"));
        let load = || format.load(&path).map(|loaded| (loaded.value, loaded.damage.is_some()));
        assert!(load().unwrap_err().is_not_found());

        format.save(&path, &1, encoding).unwrap();
        format.save(&path, &2, encoding).unwrap();
        assert_eq!(load().unwrap(), (2, false));
        cut_short(&path);
        assert_eq!(load().unwrap(), (1, true));

        // The damaged one must not push the good one out.
        format.save(&path, &3, encoding).unwrap();
        fs::write(&path, []).unwrap();
        assert_eq!(load().unwrap(), (1, true));

        cut_short(&path.with_added_extension("bak"));
        assert!(matches!(load(), Err(FileError::Damaged(..))));
        assert_eq!(names_in(folder.path()), ["slot.save", "slot.save.bak"]);
    }
}

#[test]
fn a_newer_save_is_not_mistaken_for_a_damaged_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot");
    Format::new(1).save(&path, &1, Encoding::Binary).unwrap();
    Format::new(2).save(&path, &2, Encoding::Binary).unwrap();
    assert!(matches!(Format::<i32>::new(1).load(&path), Err(FileError::Content(..))));
}

#[test]
fn a_value_that_cannot_be_saved_leaves_the_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (format, path) = (Format::new(1), folder.path().join("slot"));
    format.save(&path, &std::time::Duration::ZERO, Encoding::Xml).unwrap();
    assert!(format.save(&path, &std::time::Duration::MAX, Encoding::Xml).is_err());
    assert!(format.load(&path).unwrap().value.is_zero());
    assert_eq!(names_in(folder.path()), ["slot"]);
}

#[test]
fn an_older_release_does_not_replace_a_newer_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot");
    Format::new(2).save(&path, &2, Encoding::Binary).unwrap();
    assert!(matches!(Format::new(1).save(&path, &1, Encoding::Binary), Err(FileError::Content(..))));
    assert_eq!(Format::<i32>::new(2).load(&path).unwrap().value, 2);
}

#[test]
fn a_save_that_would_not_load_leaves_the_file_alone() {
    #[derive(Content)]
    #[content(proxy = Number)]
    struct Percent(u8);

    #[derive(Content)]
    struct Number(u8);

    impl Proxy<Percent> for Number {
        fn store(percent: &Percent) -> Result<Self> {
            Ok(Self(percent.0))
        }

        fn load(self) -> Result<Percent> {
            if self.0 <= 100 { Ok(Percent(self.0)) } else { Err(Error::new("more than all")) }
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let (format, path) = (Format::new(1), folder.path().join("slot"));
    for encoding in ENCODINGS {
        format.save(&path, &Percent(100), encoding).unwrap();
        assert!(format.save(&path, &Percent(101), encoding).unwrap_err().to_string().contains("more than all"));
        assert_eq!(format.load(&path).unwrap().value.0, 100);
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (format, real, link) = (Format::new(1), folder.path().join("real"), folder.path().join("link"));
    format.save(&real, &1, Encoding::Binary).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    format.save(&link, &2, Encoding::Binary).unwrap();
    assert_eq!(format.load(&real).unwrap().value, 2);
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);
}
