//! What the system knows of a file beyond its [`Metadata`].

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::Duration;

/// The longest step of a file system's times, which is FAT's.
pub(crate) const COARSE_TICK: Duration = Duration::from_secs(2);

/// A file or a folder at one moment.
pub(crate) struct Details {
    pub(crate) metadata: Metadata,
    /// Tells it from another that had its name before. It is never 0.
    pub(crate) identity: u64,
    /// When anything about it last changed, since 1970. Unlike the time of writing, copying does not keep it.
    pub(crate) changed: Option<Duration>,
}

/// A number that tells the folder at `path` from another that had its name before.
pub fn folder_identity(path: &Path) -> Option<u64> {
    Details::of(path).ok().filter(|about| about.metadata.is_dir()).map(|about| about.identity)
}

#[cfg(not(windows))]
impl Details {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        path.metadata().map(Self::new)
    }

    pub(crate) fn of_open(file: &File) -> io::Result<Self> {
        file.metadata().map(Self::new)
    }

    fn new(metadata: Metadata) -> Self {
        #[cfg(unix)]
        let (inode, changed) = {
            use std::os::unix::fs::MetadataExt;
            let seconds = metadata.ctime().try_into().ok();
            (metadata.ino(), seconds.map(|seconds| Duration::new(seconds, metadata.ctime_nsec() as u32)))
        };
        #[cfg(not(unix))]
        let (inode, changed) = (0_u64, None);
        // A file system gives out the number of a deleted file again.
        let created = metadata.created().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        let identity = (inode.rotate_left(32) ^ created.unwrap_or_default().as_nanos() as u64).max(1);
        Self { metadata, identity, changed }
    }
}

#[cfg(windows)]
impl Details {
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        use std::os::windows::fs::OpenOptionsExt;
        use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_BACKUP_SEMANTICS;
        // With no access asked for, another program's hold on the file is no obstacle. The flag admits folders.
        Self::of_open(&File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?)
    }

    /// The time of creation is no identity here: Windows gives a new file that of one that just had its name.
    #[expect(unsafe_code, reason = "the standard library has neither the index nor the change time")]
    pub(crate) fn of_open(file: &File) -> io::Result<Self> {
        use std::os::windows::io::AsRawHandle;
        use windows_sys::Win32::Storage::FileSystem::{
            BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FileBasicInfo, GetFileInformationByHandle,
            GetFileInformationByHandleEx,
        };
        /// Times count tenths of a microsecond from 1601.
        const UNIX_EPOCH: i64 = 116_444_736_000_000_000;

        let (mut general, mut basic) = (BY_HANDLE_FILE_INFORMATION::default(), FILE_BASIC_INFO::default());
        let (handle, size) = (file.as_raw_handle(), size_of_val(&basic) as u32);
        // SAFETY: the handle is open, and each call gets the structure that it fills. One that fails leaves
        // zeros, as does a file system that lacks the value.
        unsafe {
            GetFileInformationByHandle(handle, &raw mut general);
            GetFileInformationByHandleEx(handle, FileBasicInfo, (&raw mut basic).cast(), size);
        }
        let ticks = u64::try_from(basic.ChangeTime.saturating_sub(UNIX_EPOCH)).ok();
        Ok(Self {
            metadata: file.metadata()?,
            identity: (u64::from(general.nFileIndexHigh) << 32 | u64::from(general.nFileIndexLow)).max(1),
            changed: ticks.map(|ticks| Duration::from_nanos(ticks.saturating_mul(100))),
        })
    }
}
