"""Made-up names, addresses and ids. The lists are fixed: changing one would change what every seed gives."""

from collections.abc import Callable, Sequence
from math import prod
from string import ascii_uppercase, digits

_FIRST = """Aaliyah Abel Adaeze Aditi Agnes Ahmed Aiko Alba Amara Anders Anika Arjun Astrid Aylin Beatriz Bilal Bruno
Camille Carmen Chidi Chloe Dalia Daniel Darius Deepa Diego Dmitri Edith Elena Elif Emeka Erin Esther Farah Felix Fiona
Gabriel Giulia Goran Greta Hana Hassan Helen Hugo Ibrahim Imani Ines Irina Isaac Ivan Jamal Jasmine Javier Joanna Jonas
Julia Kamal Karin Keiko Kenji Kofi Lars Laura Leila Liam Lucia Magda Malik Marco Marta Mateo Mei Miriam Nadia Naomi
Nikhil Nora Olga Omar Oscar Pablo Petra Priya Rafael Rania Ravi Rosa Ruth Samir Sanna Simon Sofia Tariq Tessa Thabo
Tomas Uma Victor Wanjiru Wei Ximena Yara Yusuf Zainab Zoltan""".split()  # noqa: SIM905
_LAST = """Abara Almeida Andersen Baptiste Barros Bauer Bianchi Brennan Castillo Chaudhry Cheng Costa Dang Demir Diallo
Dubois Eriksen Farouk Fischer Fontaine Gallagher Greer Haddad Hoang Horvat Ibarra Ito Iyer Jansen Kaplan Kariuki Keane
Kowalski Kruger Larsen Lindqvist Marsh Mehta Mensah Molina Moreau Nakamura Navarro Novak Nwosu Okafor Olsen Park Pereira
Petrov Quinn Rahman Reyes Rossi Sandhu Sato Silva Tanaka Torres Varga Vega Walsh Yilmaz Zielinski""".split()  # noqa: SIM905
_STEMS = """Alderway Ashgrove Birchmont Bluefen Brackwater Cedarline Copperleaf Dunmarsh Eastmere Elmstead Fernhollow
Foxmoor Glenharrow Greywick Harrowgate Hazelmere Ironvale Juniperhill Kestrelby Larkfield Marlowick Mossbank Northfen
Oakhollow Pinecombe Quarrydale Redmarsh Rookhaven Saltmere Stonewick Thornlea Umberfield Wrenfield Yarrowby
""".split()  # noqa: SIM905
_TRADES = "Analytics Builders Dental Engineering Foods Freight Labs Media Print Studios Supplies Textiles".split()  # noqa: SIM905
_CITIES = """Accra Adelaide Antwerp Austin Bergen Bologna Bristol Busan Calgary Cork Curitiba Denver Durban Gdansk Graz
Izmir Leeds Leipzig Lyon Malmo Monterrey Nagoya Nantes Ottawa Penang Porto Pune Tampere Utrecht Valencia""".split()  # noqa: SIM905
_ROADS = ("Street", "Road", "Lane", "Avenue", "Close", "Way")

Parts = Sequence[Sequence[str]]

# The first list of each kind is divided among a template's variables, so that no two get the same value.
KINDS: dict[str, tuple[Parts, Callable[..., str]]] = {
    "first_name": ([_FIRST], str),
    "name": ([_FIRST, _LAST], "{} {}".format),
    "username": ([_FIRST, _LAST], lambda first, last: f"{first}.{last}".lower()),
    "email": ([_FIRST, _LAST, _STEMS], lambda first, last, stem: f"{first}.{last}@{stem}.example".lower()),
    "company": ([_STEMS, _TRADES], "{} {}".format),
    "city": ([_CITIES], str),
    "address": ([_STEMS, list(map(str, range(1, 200))), _ROADS, _CITIES], "{1} {0} {2}, {3}".format),
}
_MARKS = {"#": digits, "?": ascii_uppercase.replace("I", "").replace("O", ""), "%": "0123456789abcdef"}


def stock(kind: str) -> str:
    """Identifies a kind's first list. Kinds that use the same list must divide it between them."""
    return KINDS[kind][0][0][0]


def invented(kind: str, place: int, among: int) -> tuple[int, Callable[[int], str]]:
    """The number of values and a look-up by index, for variable number `place` of `among` that share a list."""
    (first, *rest), join = KINDS[kind]
    if among > len(first):
        raise ValueError(f"is one of {among} made-up values of its kind, over the limit of {len(first)}. Use fewer.")
    parts = [first[place::among], *rest]
    return prod(map(len, parts)), lambda index: join(*_picked(parts, index))


def patterned(pattern: str, place: int, among: int) -> tuple[int, Callable[[int], str]]:
    """Like `invented`, for variable number `place` of `among` that share this pattern."""
    parts = [_MARKS.get(mark, mark) for mark in pattern]
    total = prod(map(len, parts))
    if not among <= total < 10**18:
        raise ValueError(f"needs a pattern that gives from {among} to 10^18 values. Add or remove `#`, `?` or `%`.")
    return total // among, lambda index: "".join(_picked(parts, index * among + place))


def _picked(parts: Parts, index: int) -> list[str]:
    picked = []
    for part in parts:
        index, at = divmod(index, len(part))
        picked.append(part[at])
    return picked
