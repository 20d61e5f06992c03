#include "store/local_disk.h"

#if defined(__linux__)

#include <linux/magic.h>
#include <sys/vfs.h>

bool local_disk_holds(const char *path)
{
    struct statfs disk;
    if (statfs(path, &disk) != 0)
        return false;
    switch ((unsigned)disk.f_type) {
    case EXT4_SUPER_MAGIC:
    case XFS_SUPER_MAGIC:
    case BTRFS_SUPER_MAGIC:
    case F2FS_SUPER_MAGIC:
    case TMPFS_MAGIC:
    case OVERLAYFS_SUPER_MAGIC: return true;
    default: return false;
    }
}

#else

#include <sys/mount.h>
#include <sys/param.h>

bool local_disk_holds(const char *path)
{
    struct statfs disk;
    return statfs(path, &disk) == 0 && (disk.f_flags & MNT_LOCAL);
}

#endif
