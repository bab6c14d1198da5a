"""Text that looks like a secret or like real personal data."""

import re
import string
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pairspec.core.secrets import KEY_SHAPES

_PASSWORD_HINTS = ("passw", "secret", "token", "api", "bearer")
_PLACEHOLDER = re.compile(
    r"example|redacted|changeme|placeholder|your|dummy|fake|xxxx|\*\*\*|[<{$]|^pass(word)?$", re.I
)
_RESERVED_DOMAIN = re.compile(r"(^|\.)(example\.(com|org|net)|example|test|invalid|localhost|local|internal)$")
_SHARED_MAILBOXES = frozenset(
    re.findall(
        r"\w+",
        "abuse accounts admin alerts all audit billing bot careers compliance contact controller dev eng finance git "
        "hello help hr info legal marketing noreply office oncall ops orders postmaster press privacy qa reply root "
        "sales security service staff support team",
    )
)
_TEST_CARDS = frozenset(
    [
        "4242424242424242",
        "4111111111111111",
        "4012888888881881",
        "5555555555554444",
        "5105105105105100",
        "378282246310005",
    ]
)
_TOKEN_SHAPE = bytes.maketrans(f"{string.ascii_letters}{string.digits}_-".encode(), b"0" * 64)
_DIGIT_SHAPE = bytes.maketrans(b"123456789", b"000000000")


class Sighting(NamedTuple):
    kind: str
    value: str

    @property
    def masked(self) -> str:
        """Only its first characters, because findings end up in logs."""
        return self.value[: min(4, len(self.value) // 4)] + "***"


# Most sets never need the patterns below, so each is compiled on first use.
_pattern = cache(re.compile)


def secrets_in(text: str) -> Iterator[Sighting]:
    # Looking for a hint first is many times faster than any of the patterns.
    if "PRIVATE KEY-----" in text:
        for key in _pattern(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w+/=\s\\]*").findall(text):
            yield Sighting("a private key", key)
    if b"0" * 15 in text.encode(errors="replace").translate(_TOKEN_SHAPE):
        for key in _pattern(rf"(?<![\w-])(?:{'|'.join(KEY_SHAPES)})").findall(text):
            if key != key.lower() or _mixes_letters_and_digits(key):
                yield from _unless_placeholder("an API key", key)
    if "://" in text:
        for password in _pattern(r"://[^\s:/@]{0,64}:([^\s/@]{4,128})@").findall(text):
            yield from _unless_placeholder("a password", password)
    if any(map(text.lower().__contains__, _PASSWORD_HINTS)):
        assigned = r"""(?i)(?:(?:passw(?:or)?d|secret|token|api[ _-]?key)["']? ?[=:]|bearer) ?["']?([^\s"',;]{8,})"""
        for password in _pattern(assigned).findall(text):
            if _mixes_letters_and_digits(password):
                yield from _unless_placeholder("a password or token", password)


def personal_data_in(text: str) -> Iterator[Sighting]:
    if "@" in text:
        for found in _pattern(r"(?<![\w.+/:-])([\w.+-]{1,64})@((?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,})\b").finditer(text):
            shared = not _SHARED_MAILBOXES.isdisjoint(re.split(r"[._+-]", found[1].lower()))
            if not shared and not _RESERVED_DOMAIN.search(found[2].lower()):
                yield Sighting("an email address", found[0])
    if b"0" * 9 in text.encode(errors="replace").translate(_DIGIT_SHAPE, b" ().-"):
        yield from _numbers_in(text)


def quotable(text: str) -> bool:
    """Whether a finding may quote from the text."""
    return not any(secrets_in(text)) and not any(personal_data_in(text))


def _numbers_in(text: str) -> Iterator[Sighting]:
    card = r"(?<![\w.-])(?:4\d{3}|5[1-5]\d\d|6011)([ -]?)\d{4}\1\d{4}\1\d{4}\b|\b3[47]\d\d[ -]?\d{6}[ -]?\d{5}\b"
    for found in _pattern(card).finditer(text):
        if _passes_luhn(digits := re.sub(r"\D", "", found[0])) and digits not in _TEST_CARDS:
            yield Sighting("a card number", found[0])
    for number in _pattern(r"(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])").findall(text):
        yield Sighting("a US social security number", number)
    for number in _pattern(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?\b").findall(text):
        compact = number.replace(" ", "")
        if int("".join(str(int(char, 36)) for char in compact[4:] + compact[:4])) % 97 == 1:
            yield Sighting("an IBAN", number)
    phone = (
        r"(?<![\w+-])(?:\+[1-9](?:[ ().-]{0,2}\d){9,13}|(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])[2-9]\d\d[.-]\d{4})(?![\w-])"
    )
    for number in _pattern(phone).findall(text):
        # North America keeps 555 for fiction, and Britain 07700 900 and 020 7946 0.
        if not re.match(r"1?(\d{3})?555|447700900|442079460", re.sub(r"\D", "", number)):
            yield Sighting("a phone number", number)


def _unless_placeholder(kind: str, value: str) -> Iterator[Sighting]:
    if not _PLACEHOLDER.search(value):
        yield Sighting(kind, value)


def _mixes_letters_and_digits(text: str) -> bool:
    return any(map(str.isdigit, text)) and any(map(str.isalpha, text))


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(digits[::-1])) % 10 == 0
