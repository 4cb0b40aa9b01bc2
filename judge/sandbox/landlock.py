"""Which files a program may read and write, enforced by Landlock."""

import os
import stat
import struct

from judge.sandbox.kernel import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_FOR_VERSION = 1
_PATH_BENEATH = 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES = 1 << 6 | 1 << 11
_TRUNCATE = 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_RIGHTS_KNOWN_TO_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}

# Not /usr as a whole, nor /usr/local/lib: people keep projects and problems there. Not /proc, which
# shows other programs' command lines.
SYSTEM_PATHS = """
    /bin /lib /lib32 /lib64 /usr/bin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/share /usr/include
    /etc/ld.so.cache /etc/localtime /etc/ssl/openssl.cnf /dev/zero /dev/random /dev/urandom
    /etc/mime.types /etc/apache2/mime.types /etc/httpd/conf/mime.types /etc/timezone
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage
"""
_REAL_SYSTEM_PATHS = {os.path.realpath(path) for path in SYSTEM_PATHS.split()}


def version() -> int:
    """Returns 0 where the kernel has no Landlock."""
    try:
        return syscall(_CREATE_RULESET, None, 0, _ASK_FOR_VERSION)
    except OSError:
        return 0


def readable_paths(reads: tuple[str, ...]) -> set[str]:
    return _REAL_SYSTEM_PATHS | {os.path.realpath(path) for path in reads}


def restrict(abi: int, folder: str, reads: tuple[str, ...], hidden: tuple[str, ...]) -> None:
    """Confines this process and its children to the folder, and to reading `reads` less `hidden`."""
    ruleset = new_ruleset(abi, folder, readable_paths(reads), hidden)
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def new_ruleset(abi: int, folder: str, readable: set[str], hidden: tuple[str, ...]) -> int:
    """Allows all in the folder, and reading the `readable` real paths less the `hidden` ones."""
    handled = (1 << _RIGHTS_KNOWN_TO_VERSION.get(abi, 16)) - 1
    tcp = 0b11 if abi >= 4 else 0
    sockets_and_signals = 0b11 if abi >= 6 else 0
    ruleset = syscall(_CREATE_RULESET, struct.pack("3Q", handled, tcp, sockets_and_signals), 24, 0)
    rules = [(folder, ~_MAKE_DEVICES), ("/dev/null", _FILE_RIGHTS)]
    for path in readable:
        rules += _read_rules(path, hidden)
    for path, rights in rules:
        try:
            target = os.open(path, os.O_PATH)
        except OSError:
            continue
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            rights &= _FILE_RIGHTS
        syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights & handled, target), 0)
        os.close(target)
    return ruleset


def _read_rules(path: str, hidden: tuple[str, ...]) -> list[tuple[str, int]]:
    """Landlock can only allow, so a tree with something to hide is allowed branch by branch."""
    if path in hidden:
        return []
    inside = tuple(other for other in hidden if other.startswith(path.rstrip("/") + "/"))
    if not inside:
        return [(path, _READ)]
    if not os.path.isdir(path):
        return []
    # Python has to list site-packages to import from it.
    rules = [(path, _READ_DIR)]
    for entry in os.scandir(path):
        if not entry.is_symlink():
            rules += _read_rules(entry.path, inside)
    return rules
