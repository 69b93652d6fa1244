/* Stands between a program and the C library (LD_PRELOAD), for the files under $DISK_ROOT.
 *
 * With $DISK_LOG, each change and sync is added to that file: a line of "kind a b c size", then
 * `size` bytes. With $DISK_SIZE, that file holds the disk's size, and what won't fit gets ENOSPC.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define BLOCK 4096L
#define MOST_FILES 128
#define ALSO(alias_name, name) extern __typeof(alias_name) alias_name __attribute__((alias(#name)))

static int is_watched(int fd) {
    char link[32], path[PATH_MAX];
    const char *root = getenv("DISK_ROOT");
    if (!root) return 0;
    int before = errno;
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(link, path, sizeof path), n = strlen(root);
    errno = before;
    return length >= n && !memcmp(path, root, n) && (length == n || path[n] == '/');
}

static struct stat status(int at, const char *path) {
    struct stat found = {0};
    int before = errno;
    fstatat(at, path, &found, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW);
    errno = before;
    return found;
}

static const char *name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The inode of the folder that holds the path, or 0 if it is not watched. */
static long folder_of(int at, const char *path) {
    char folder[PATH_MAX];
    int before = errno;
    snprintf(folder, sizeof folder, "%.*s.", (int)(name_of(path) - path), path);
    int fd = syscall(SYS_openat, at, folder, O_PATH | O_CLOEXEC);
    long inode = fd >= 0 && is_watched(fd) ? status(fd, "").st_ino : 0;
    if (fd >= 0) close(fd);
    errno = before;
    return inode;
}

static void record(const char *kind, long a, long b, long c, const void *bytes, size_t size) {
    char line[128];
    const char *log = getenv("DISK_LOG");
    if (!log) return;
    int length = snprintf(line, sizeof line, "%s %ld %ld %ld %zu\n", kind, a, b, c, size);
    int fd = syscall(SYS_openat, AT_FDCWD, log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    struct iovec parts[] = {{line, length}, {(void *)bytes, size}};
    if (writev(fd, parts, 2) < 0) abort();
    close(fd);
}

static void record_name(const char *kind, long inode, long folder, const char *path) {
    if (folder) record(kind, inode, folder, 0, name_of(path), strlen(name_of(path)));
}

static long blocks(long bytes) { return (bytes + BLOCK - 1) / BLOCK; }

static long blocks_under(int at, const char *path) {
    struct stat found = status(at, path);
    if (!S_ISDIR(found.st_mode)) return blocks(found.st_size);
    long sum = 1;
    DIR *folder = fdopendir(syscall(SYS_openat, at, path, O_RDONLY | O_CLOEXEC));
    if (!folder) return sum;
    for (struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
            sum += blocks_under(dirfd(folder), entry->d_name);
    closedir(folder);
    return sum;
}

/* Counted anew each time, so that several programs can share the disk. */
static long free_blocks(void) {
    char size[32] = {0};
    int fd = syscall(SYS_openat, AT_FDCWD, getenv("DISK_SIZE"), O_RDONLY | O_CLOEXEC);
    if (read(fd, size, sizeof size - 1) < 0) abort();
    close(fd);
    long left = blocks(atol(size)) - blocks_under(AT_FDCWD, getenv("DISK_ROOT"));
    for (fd = 0; fd < MOST_FILES; fd++) { /* SQLite's temporary files have no name */
        struct stat found = status(fd, "");
        if (found.st_size && !found.st_nlink && is_watched(fd)) left -= blocks(found.st_size);
    }
    return left > 0 ? left : 0;
}

static int lacks(long needed) {
    if (!getenv("DISK_SIZE") || needed <= 0 || needed <= free_blocks()) return 0;
    errno = ENOSPC;
    return 1;
}

static int cannot_reach(int fd, long end) {
    return lacks(blocks(end) - blocks(status(fd, "").st_size));
}

static int open_at(int at, const char *path, int flags, mode_t mode) {
    long folder = flags & (O_CREAT | O_TRUNC) ? folder_of(at, path) : 0;
    int existed = folder && status(at, path).st_ino;
    int fd = syscall(SYS_openat, at, path, flags, mode);
    if (fd >= 0 && folder && !existed) record_name("create", status(fd, "").st_ino, folder, path);
    if (fd >= 0 && existed && flags & O_TRUNC) record("resize", status(fd, "").st_ino, 0, 0, "", 0);
    return fd;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    return open_at(AT_FDCWD, path, flags, mode);
}

ssize_t pwrite(int fd, const void *bytes, size_t size, off_t at) {
    int watched = is_watched(fd);
    if (watched && cannot_reach(fd, at + size)) return -1;
    ssize_t done = syscall(SYS_pwrite64, fd, bytes, size, at);
    if (watched && done > 0) record("write", status(fd, "").st_ino, at, 0, bytes, done);
    return done;
}

ssize_t write(int fd, const void *bytes, size_t size) {
    if (!is_watched(fd)) return syscall(SYS_write, fd, bytes, size);
    off_t at = lseek(fd, 0, fcntl(fd, F_GETFL) & O_APPEND ? SEEK_END : SEEK_CUR);
    ssize_t done = pwrite(fd, bytes, size, at);
    if (done > 0) lseek(fd, at + done, SEEK_SET);
    return done;
}

int ftruncate(int fd, off_t size) {
    int watched = is_watched(fd);
    if ((watched && cannot_reach(fd, size)) || syscall(SYS_ftruncate, fd, size)) return -1;
    if (watched) record("resize", status(fd, "").st_ino, size, 0, "", 0);
    return 0;
}

int posix_fallocate(int fd, off_t at, off_t size) {
    return at + size > status(fd, "").st_size && ftruncate(fd, at + size) ? errno : 0;
}

/* Nothing here has to outlast a real power cut, so a watched file's sync is only recorded. */
int fsync(int fd) {
    if (!is_watched(fd)) return syscall(SYS_fsync, fd);
    record("sync", status(fd, "").st_ino, 0, 0, "", 0);
    return 0;
}

int mkdir(const char *path, mode_t mode) {
    long folder = folder_of(AT_FDCWD, path);
    if (folder && !status(AT_FDCWD, path).st_ino && lacks(1)) return -1;
    if (syscall(SYS_mkdirat, AT_FDCWD, path, mode)) return -1;
    record_name("mkdir", status(AT_FDCWD, path).st_ino, folder, path);
    return 0;
}

int unlinkat(int at, const char *path, int flags) {
    long folder = folder_of(at, path), inode = status(at, path).st_ino;
    if (syscall(SYS_unlinkat, at, path, flags)) return -1;
    record_name("unlink", inode, folder, path);
    return 0;
}

int unlink(const char *path) { return unlinkat(AT_FDCWD, path, 0); }
int rmdir(const char *path) { return unlinkat(AT_FDCWD, path, AT_REMOVEDIR); }

int rename(const char *from, const char *to) {
    char names[2 * NAME_MAX + 2];
    long source = folder_of(AT_FDCWD, from), target = folder_of(AT_FDCWD, to);
    if (syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0)) return -1;
    int length = snprintf(names, sizeof names, "%s/%s", name_of(from), name_of(to));
    if (target) record("rename", status(AT_FDCWD, to).st_ino, target, source, names, length);
    return 0;
}

int statvfs64(const char *path, struct statvfs64 *found) {
    int fd = syscall(SYS_openat, AT_FDCWD, path, O_PATH | O_CLOEXEC);
    if (fd < 0) return -1;
    int failed = fstatvfs64(fd, found);
    if (!failed && getenv("DISK_SIZE") && is_watched(fd)) {
        found->f_frsize = BLOCK;
        found->f_bfree = found->f_bavail = free_blocks();
    }
    close(fd);
    return failed;
}

ALSO(open64, open);
ALSO(pwrite64, pwrite);
ALSO(ftruncate64, ftruncate);
ALSO(posix_fallocate64, posix_fallocate);
ALSO(fdatasync, fsync);
