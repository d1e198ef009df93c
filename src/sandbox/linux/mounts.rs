//! Namespaces, and the file tree that a run takes for `/`.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process;
use rustix::thread::UnshareFlags;

use super::layout::{Layout, PathAccess};
use super::scratch::SMALLEST_ENTRY;

const STREAM_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// Root needs no user namespace: its runs become an unprivileged user of the host instead.
#[allow(unsafe_code)]
pub fn enter_namespaces() -> anyhow::Result<()> {
    let user = process::geteuid();
    let group = process::getegid().as_raw();
    let mut namespaces =
        UnshareFlags::NEWNS | UnshareFlags::NEWPID | UnshareFlags::NEWNET | UnshareFlags::NEWIPC | UnshareFlags::NEWUTS;
    namespaces.set(UnshareFlags::NEWUSER, !user.is_root());
    // SAFETY: the hazard is unsharing the descriptor table between threads, which these flags do not do.
    unsafe { rustix::thread::unshare_unsafe(namespaces) }.context("making namespaces")?;
    if !user.is_root() {
        let user = user.as_raw();
        fs::write("/proc/self/setgroups", "deny")
            .and_then(|()| fs::write("/proc/self/uid_map", format!("{user} {user} 1")))
            .and_then(|()| fs::write("/proc/self/gid_map", format!("{group} {group} 1")))
            .context("mapping the user")?;
    }
    // From here on, no mount of ours reaches the host.
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .context("making mounts private")?;
    rustix::system::sethostname(b"sandbox").context("setting the host name")
}

/// Shows a process only those that it could trace, and nothing of the kernel's.
pub fn mount_own_proc() -> anyhow::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    mount::mount("proc", "/proc", "proc", flags, c"hidepid=ptraceable,subset=pid").context("mounting /proc")
}

/// A read-only tree that holds only a layout and a working directory. Unmounted on drop.
pub struct Root(PathBuf);

impl Root {
    /// With `fresh_bytes`, the working directory is a new file system in memory and not the host's folder.
    pub fn build(path: PathBuf, layout: &Layout, work: &Path, fresh_bytes: Option<u64>) -> anyhow::Result<Root> {
        fs::create_dir_all(&path)?;
        mount_memory(&path, "mode=755")?;
        let root = Root(path);
        for folder in [Path::new("/tmp"), work] {
            fs::create_dir_all(root.locate(folder))?;
        }
        let proc = (&PathBuf::from("/proc"), &PathAccess::ReadFolder);
        for (place, &access) in layout.places.iter().chain([proc]) {
            root.bind(place, access).with_context(|| place.display().to_string())?;
        }
        let links = layout.links.iter().map(|(name, target)| (name.as_path(), target.as_path()));
        let streams = STREAM_LINKS.into_iter().map(|(name, target)| (Path::new(name), Path::new(target)));
        for (name, target) in links.chain(streams) {
            root.link(name, target, layout).with_context(|| name.display().to_string())?;
        }
        make_read_only(&root.0)?;
        match fresh_bytes {
            None => mount::mount_bind(work, root.locate(work))?,
            Some(bytes) => {
                // A little more than the limit, so that passing it can be told from reaching it.
                let size = bytes.saturating_add(16 * SMALLEST_ENTRY);
                mount_memory(&root.locate(work), &format!("mode=700,size={size},nr_inodes={}", size / SMALLEST_ENTRY))?;
            }
        }
        Ok(root)
    }

    /// Where the supervisor finds what a run calls `path`.
    pub fn locate(&self, path: &Path) -> PathBuf {
        self.0.join(path.strip_prefix("/").unwrap_or(path))
    }

    /// A mount namespace for each run would cost a wait in the kernel when it ends. `chroot` is as tight here: the
    /// run keeps no folder open outside, loses the right to call it again, and is under Landlock besides.
    pub fn enter(&self) -> io::Result<()> {
        std::os::unix::fs::chroot(&self.0)
    }

    fn bind(&self, place: &Path, access: PathAccess) -> io::Result<()> {
        let target = self.locate(place);
        if access == PathAccess::ReadFolder {
            fs::create_dir_all(&target)?;
        } else {
            fs::create_dir_all(target.parent().unwrap_or(&self.0))?;
            File::create(&target)?;
        }
        Ok(mount::mount_bind_recursive(place, &target)?)
    }

    fn link(&self, name: &Path, target: &Path, layout: &Layout) -> io::Result<()> {
        // Under a bound folder or another link the name is there already, and making it would write to the host.
        let leads_to_host =
            |ancestor: &Path| layout.places.contains_key(ancestor) || layout.links.contains_key(ancestor);
        let climbs = name.components().any(|part| part == std::path::Component::ParentDir);
        let link = self.locate(name);
        if climbs || name.ancestors().skip(1).any(leads_to_host) || link.symlink_metadata().is_ok() {
            return Ok(());
        }
        fs::create_dir_all(link.parent().unwrap_or(&self.0))?;
        std::os::unix::fs::symlink(target, link)
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        let _ = mount::unmount(&self.0, UnmountFlags::DETACH);
    }
}

fn mount_memory(target: &Path, options: &str) -> io::Result<()> {
    let options = CString::new(options)?;
    Ok(mount::mount("tmpfs", target, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, options.as_c_str())?)
}

/// Unlike a remount, this reaches every mount below `tree` and leaves their other flags alone.
#[allow(unsafe_code)]
fn make_read_only(tree: &Path) -> io::Result<()> {
    let path = CString::new(tree.as_os_str().as_bytes())?;
    let attr_set = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    let change = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let size = size_of_val(&change);
    // SAFETY: both pointers outlive the call, which only reads them.
    let status = unsafe {
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, path.as_ptr(), libc::AT_RECURSIVE, &change, size)
    };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
