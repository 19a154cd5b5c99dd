"""How large a document may be."""

LARGEST_FILE = 50_000_000  # bytes
LARGEST_UNPACKED = 100_000_000  # bytes
LONGEST_TEXT = 10_000_000  # characters
MOST_PAGES = 2_000
MOST_RTF_CODES = 2_000_000  # control words and groups
LARGEST_ARCHIVE = 2_000_000_000  # bytes, unpacked
MOST_MEMBERS = 10_000  # files in an archive


class Unreadable(Exception):
    """The cause, without the file's name."""


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Unreadable(f"larger than the limit of {LARGEST_FILE // 1_000_000} MB")


def check_unpacked(size: int) -> None:
    if size > LARGEST_UNPACKED:
        raise Unreadable(f"unpacked, it is larger than the limit of {LARGEST_UNPACKED // 1_000_000} MB")


def check_length(characters: int) -> None:
    if characters > LONGEST_TEXT:
        raise Unreadable(f"its text is longer than the limit of {LONGEST_TEXT:,} characters")
