"""The system calls that graded code may make. Everything else fails with "not permitted"."""

import ctypes
import errno
import fcntl
import os
import tempfile
import termios

FREE = """
    read readv pread64 write writev pwrite64 close lseek fsync fdatasync ftruncate
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir dup dup2 dup3
    brk mmap munmap mremap mprotect madvise mbind
    futex rseq set_robust_list set_tid_address membarrier sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep poll ppoll select pselect6
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups exit exit_group
"""
CHANGING_FOLDERS = "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2"
CLONE_THREAD = 0x10000
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
INSTRUCTION_BYTES = 8

_libc = ctypes.CDLL(None, use_errno=True)


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))


def prctl(option: int, *arguments: int) -> None:
    if _libc.prctl(option, *map(ctypes.c_ulong, [*arguments, 0, 0, 0, 0][:4])):
        raise OSError(ctypes.get_errno(), f"prctl {option} failed")


def compile_filter(may_write: bool) -> bytes:
    """Done once in the template, because compiling takes longer than grading a submission.

    Writing is allowed where Landlock keeps it to the scratch folder. For the rest, see writing.py.
    """
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: object, action: int = seccomp.ALLOW) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:  # an old libseccomp lacks it
            rules.add_rule(action, name, *conditions)

    for name in f"{FREE} {CHANGING_FOLDERS if may_write else 'recvmsg'}".split():
        allow(name)
    # Threads, not processes. The newer calls hide their flags, so make libc use the older ones.
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    for name in ("clone3", "openat2"):
        allow(name, action=seccomp.ERRNO(errno.ENOSYS))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open truncate a file.
        barred = os.O_TRUNC if may_write else os.O_TRUNC | os.O_CREAT | os.O_ACCMODE
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, barred, 0))
        for mode in (os.O_WRONLY, os.O_RDWR) if may_write else ():
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # reading
    for command in ("F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_DUPFD_CLOEXEC"):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, getattr(fcntl, command)))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    with tempfile.TemporaryFile() as exported:
        rules.export_bpf(exported)
        exported.seek(0)
        return exported.read()


def install_filter(code: bytes) -> None:
    program = _Program(len(code) // INSTRUCTION_BYTES, code)
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))
