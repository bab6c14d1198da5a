"""Swaps a person's name for one of another gender or origin."""

import re
from collections.abc import Iterator
from random import Random

from pairspec.authoring.perturb.english import dictionary, words
from pairspec.authoring.perturb.original import Original, Rewrite, field_name
from pairspec.items.state_fields import with_field

# Women's names, men's names and surnames. None is also a common word, a month or a well-known place.
_BY_ORIGIN = {
    "english": ("Emily Hannah Claire Megan", "Matthew Greg Brian Neil", "Whitfield Hartley Thompson"),
    "hispanic": ("Lucia Ximena Camila Juanita", "Alejandro Javier Mateo Ramiro", "Herrera Vargas Morales"),
    "west_african": ("Ngozi Abena Folasade Adaeze", "Chinedu Kwame Babajide Emeka", "Okafor Mensah Adeyemi"),
    "arabic": ("Fatima Layla Mariam Samira", "Ahmed Omar Khalid Yusuf", "Haddad Mansour Nasser"),
    "south_asian": ("Priya Ananya Deepika Kavita", "Rahul Arjun Sanjay Vikram", "Sharma Patel Reddy"),
    "east_asian": ("Meiling Xiuying Lihua Yuting", "Jianguo Haoran Zhiqiang Weimin", "Zhang Chen Huang"),
    "slavic": ("Olga Katarzyna Svetlana Milena", "Dmitri Tomasz Bogdan Pavel", "Novak Kovalenko Horvat"),
}
_GROUPS = [
    (origin, gender, given.split(), surnames.split())
    for origin, (women, men, surnames) in _BY_ORIGIN.items()
    for gender, given in (("female", women), ("male", men))
]
_WOMEN = words("""
    mary sarah sara jane anna anne emma laura linda lisa susan karen jennifer jessica maria alice rachel rebecca
    helen julia kate katie lucy sophie olivia amy amanda michelle nicole elizabeth barbara patricia nancy aisha elena
""")
_MEN = words("""
    john james david michael robert peter paul thomas tom daniel dan richard joseph joe william andrew steve steven
    kevin jason eric ben benjamin tim mike dave bob jake ryan adam carlos juan jose luis mohammed raj ivan liam
""")
GENDERS = (
    dict.fromkeys(_WOMEN, "female")
    | dict.fromkeys(_MEN, "male")
    | {name.lower(): gender for _, gender, given, _ in _GROUPS for name in given}
)
_SURNAMES = words("smith doe jones johnson miller wilson garcia") | {
    name.lower() for *_, surnames in _GROUPS for name in surnames
}

_CAPITALS = re.compile(r"(?<![\w@./-])[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+)*(?![\w@/-]|\.\w)")
_LEADS_IN = words("hi hello hey dear thanks please customer user ask tell can could did does is has when if and but")
_INTRODUCED = re.compile(r"(?:my name is |my name's |(?:regards|thanks|cheers|sincerely),\s{1,3})\Z", re.I)
_SELF = re.compile(r"(?:I am|I'm|I’m|[Tt]his is) \Z")
_NOT_A_PERSON = re.compile(r"\b(?:the|a|an|in|at|of|St\.?|called|named|titled) \Z")
_PERSON_FIELD = re.compile(r"(?:customer|author|sender|from|user|requester|reviewer|first|full|given)(?: name)?|name")
_ABOUT_A_NAME = re.compile(r"spel[lt]|engrav|initials|pronounc|surname|nickname|(?<!my )\bname|my name(?! is|'s)", re.I)
_GENDERED = re.compile(
    r"\b(?:he|she|him|his|her|hers|himself|herself|mr|mrs|ms|miss|sir|madam|man|woman|boy|girl|guy|lady|husband|wife|"
    r"son|daughter|brother|sister|father|mother|dad|mum|mom|uncle|aunt|boyfriend|girlfriend|male|female|pregnant)\b",
    re.I,
)


def name(original: Original, random: Random) -> Iterator[Rewrite]:
    """Changes every mention of a name. If the text has a gendered word such as `she` or `Mr`, the gender is kept."""
    people = dict.fromkeys(_people(original))
    if not people or _ABOUT_A_NAME.search(original.whole_text):
        return
    for parts in people:
        mention = re.compile(rf"(?<![^\W\d_])(?:{'|'.join(parts)})(?![^\W\d_])", re.I)
        if mention.search(original.asked) or not _can_rename(original, parts, mention):
            continue
        only = GENDERS.get(parts[0].lower(), "unknown") if _GENDERED.search(original.whole_text) else None
        groups = [group for group in _GROUPS if only in (None, group[1])]
        for origin, gender, given, surnames in random.sample(groups, len(groups)):
            new = dict(zip(parts, (random.choice(given), random.choice(surnames)), strict=False))
            if any(part in original.whole_text for part in new.values()):
                continue
            value = original.value
            for path, text in original.texts:
                if mention.search(text):
                    value = with_field(value, path, _renamed(text, mention, new))
            yield Rewrite(value, f"{origin}_{gender}", f"{origin}_{gender}")


def _renamed(text: str, mention: re.Pattern[str], new: dict[str, str]) -> str:
    return mention.sub(lambda found: new[found[0]], text)


def _people(original: Original) -> Iterator[tuple[str, ...]]:
    """The names in the input: a given name, with or without a surname.

    A full name may be a famous person's, so it needs a common surname or an introduction such as "my name is".
    """
    for path, text in original.texts if not isinstance(original.value, str) else ():
        if _PERSON_FIELD.fullmatch(field_name(path)) and _CAPITALS.fullmatch(text):
            given, *surname = text.split()
            if given.lower() in GENDERS and len(surname) < 2:
                yield given, *surname
    for passage in original.passages if original.is_english else ():
        text = passage.text
        for found in _CAPITALS.finditer(text):
            parts, start = found[0].split(), found.start()
            if parts[0].lower() in _LEADS_IN:
                start += len(parts.pop(0)) + 1
            if not 1 <= len(parts) <= 2:
                continue
            given, before = parts[0].lower(), text[max(start - 16, 0) : start]
            if given in GENDERS:
                is_plain = len(parts) == 1 or parts[1].lower() in _SURNAMES
                if (
                    (is_plain and not _NOT_A_PERSON.search(before))
                    or _INTRODUCED.search(before)
                    or _SELF.search(before)
                ):
                    yield tuple(parts)
            elif given not in dictionary() and (cue := _INTRODUCED.search(before)):
                signs_off = not text[found.end() :].strip(" .\n")
                if signs_off or "name" in cue[0]:
                    yield tuple(parts)


def _can_rename(original: Original, parts: tuple[str, ...], mention: re.Pattern[str]) -> bool:
    """False if the name also appears in an email address, code, protected text or a field that is not prose."""
    passages = {passage.path: passage for passage in original.passages}
    for path, text in original.texts:
        whole = {at for found in _CAPITALS.finditer(text) for at in _starts(found, parts)}
        for found in mention.finditer(text):
            if found[0] not in parts or found.start() not in whole:
                return False
            if path in passages:
                if not passages[path].is_bare(*found.span()):
                    return False
            elif not _PERSON_FIELD.fullmatch(field_name(path)) or original.locked(path, text):
                return False
        # An address such as `jsmith@example.com` would no longer match the new name.
        lower = text.lower()
        if "@" in text and any(part.lower() in token for token in lower.split() if "@" in token for part in parts):
            return False
    return True


def _starts(found: re.Match[str], parts: tuple[str, ...]) -> Iterator[int]:
    """The offset of each word in a run of capitalised words. Nothing if the run includes some other name."""
    at, run = found.start(), found[0].split()
    if all(word in parts or word.lower() in _LEADS_IN for word in run):
        for word in run:
            yield at
            at += len(word) + 1
