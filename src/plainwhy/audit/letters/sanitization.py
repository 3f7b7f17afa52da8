"""Clean up the text and addresses that users put into a letter."""

import re
import unicodedata

from plainwhy.errors import ConfigError

MAX_ADDRESS_LINES, MAX_ADDRESS_LENGTH = 8, 500


def _replace_control_character(match: re.Match[str]) -> str:
    return match[0] if match[0].isprintable() or unicodedata.category(match[0]) == "Zs" else " "


def sanitize_text(text: object) -> str:
    """Return `text` on one line, without control characters that could reorder or hide other text."""
    normalized_text = unicodedata.normalize("NFC", str(text))
    printable_text = re.sub("[^ -~]", _replace_control_character, normalized_text)
    return re.sub(" +", " ", printable_text).strip()


def split_lines(text: str) -> list[str]:
    return list(filter(None, map(sanitize_text, text.splitlines())))


def split_address(addressee: str) -> list[str]:
    """Return the address as lines; raise ConfigError if it does not fit the letterhead."""
    if len(addressee) > MAX_ADDRESS_LENGTH or len(lines := split_lines(addressee)) > MAX_ADDRESS_LINES:
        raise ConfigError(
            f"The address is too long. Keep to {MAX_ADDRESS_LINES} lines, {MAX_ADDRESS_LENGTH} characters."
        )
    return lines
