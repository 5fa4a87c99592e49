//! What a file has besides its content: permissions, owner, extended attributes and links.

use std::fs::File;
use std::io;
use std::path::Path;

pub use platform::{can_swap, mode_of, set_mode};

/// A file with no write permission at all is refused even for the superuser.
pub fn check_writable(path: &Path) -> Result<(), &'static str> {
    let is_read_only =
        path.metadata().is_ok_and(|metadata| metadata.permissions().readonly() || !platform::may_write(path));
    if is_read_only { Err("it is read-only") } else { Ok(()) }
}

/// Gives `new` all the metadata of the file at `old`.
pub fn copy(old: &Path, new: &File) -> io::Result<()> {
    let metadata = old.metadata()?;
    // A change of owner clears set-id bits and capabilities, so it comes first.
    platform::copy_owner_and_attributes(old, &metadata, new)?;
    new.set_permissions(metadata.permissions())
}

#[cfg(unix)]
mod platform {
    use std::fs::{File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    use std::path::Path;

    use rustix::fs::{Access, AtFlags, CWD, accessat};
    use xattr::FileExt;

    pub fn may_write(path: &Path) -> bool {
        accessat(CWD, path, Access::WRITE_OK, AtFlags::EACCESS).is_ok()
    }

    /// A rename would part a file from its hard links.
    pub fn can_swap(path: &Path) -> bool {
        !path.metadata().is_ok_and(|file| file.nlink() > 1)
    }

    pub fn mode_of(path: &Path) -> Option<u32> {
        path.metadata().ok().map(|metadata| metadata.mode() & 0o7777)
    }

    pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
        file.set_permissions(Permissions::from_mode(mode))
    }

    pub fn copy_owner_and_attributes(old: &Path, metadata: &Metadata, new: &File) -> io::Result<()> {
        let fresh = new.metadata()?;
        if (fresh.uid(), fresh.gid()) != (metadata.uid(), metadata.gid()) {
            fchown(new, Some(metadata.uid()), Some(metadata.gid()))?;
        }
        let names: Vec<_> = match xattr::list(old) {
            Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
            names => names?.collect(),
        };
        // A folder's default access list gives a new file attributes that the old one may lack.
        new.list_xattr()?.filter(|name| !names.contains(name)).try_for_each(|name| new.remove_xattr(name))?;
        for name in names {
            let value = xattr::get(old, &name)?;
            if let Some(value) = value.filter(|value| new.get_xattr(&name).ok().flatten().as_ref() != Some(value)) {
                new.set_xattr(&name, &value)?;
            }
        }
        Ok(())
    }
}

#[cfg(not(unix))]
mod platform {
    use std::fs::{File, Metadata};
    use std::io;
    use std::path::Path;

    pub fn may_write(_: &Path) -> bool {
        true
    }

    /// Writing in place is what keeps a file's access list, streams and links here.
    pub fn can_swap(_: &Path) -> bool {
        false
    }

    pub fn mode_of(_: &Path) -> Option<u32> {
        None
    }

    pub fn set_mode(_: &File, _: u32) -> io::Result<()> {
        Ok(())
    }

    pub fn copy_owner_and_attributes(_: &Path, _: &Metadata, _: &File) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
