"""English word lists: words that edits must not touch, and words that they may swap."""

from collections.abc import Container
from functools import cache


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@cache
def dictionary() -> Container[str]:
    """In lower case. An edit changes only words that are here, and a typo never gives one."""
    from spellchecker import SpellChecker

    return {*SpellChecker().word_frequency.dictionary, *SPELLINGS, *ACCENTS, "app", "apps", "ok"}


NUMBERS = words("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion
    hundreds thousands millions billions dozen dozens half quarter couple once twice single double triple first second
    third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth
    seventeenth eighteenth nineteenth twentieth thirtieth
""")
_TIMES = words("""
    january february march april may june july august september october november december jan feb mar apr jun jul aug
    sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri
    today tomorrow yesterday tonight noon midnight morning afternoon evening night weekend weekday fortnight ago last
    next seconds minute minutes hour hours day days week weeks month months year years decade decades century
    centuries hourly daily weekly monthly quarterly yearly annual annually
""")
_AMOUNTS = words("""
    dollar dollars euro euros pound pounds cent cents pence yen rupee rupees franc francs bucks quid percent
    above below under over before after within until since least most more less fewer than exactly only all every
""")
_NEGATIONS = words("""
    no not never none nothing nobody nowhere neither nor without cannot hardly barely scarcely rarely seldom except
    unless lack lacks lacking nope dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt wont wouldnt cant
    couldnt shouldnt mustnt aint
""")
GUARDED = NUMBERS | _TIMES | _AMOUNTS | _NEGATIONS

QUESTION_OPENERS = words("""
    who what when where why which how is are was were am do does did can could will would should has have
""")
COMMON = QUESTION_OPENERS | words("""
    a an the this that these those i you he she it we they me him her them my your his its our their there here and
    but or so if as at by for from in into of on to with about also then please thanks hi hello just some any be been
    i'm i've i'll i'd it's we're we've you're they're that's there's what's however although because while
""")
# Common in other Latin-script languages and rare in English, although the word list has some of them.
FOREIGN = words("""
    le les des du une est et je pas pour mon ma ne ce vous el los las que por para una mi es y en con del se de la
    der das und ist ich nicht ein mein il di che non um uma com meu het een niet ik och att jag
""")

CONTRACTIONS = {
    "i am": "i'm",
    **{f"{who} are": f"{who}'re" for who in ("you", "we", "they")},
    **{f"{who} have": f"{who}'ve" for who in ("i", "you", "we", "they")},
    **{f"{who} will": f"{who}'ll" for who in ("i", "you", "we", "they", "he", "she", "it")},
    **{f"{who} is": f"{who}'s" for who in ("it", "that", "there", "what", "he", "she")},
    **{f"{who} would": f"{who}'d" for who in ("i", "we")},
}


def _forms(stems: str, us: str, uk: str, endings: str) -> dict[str, str]:
    return {stem + us + end: stem + uk + end for stem in stems.split() for end in endings.split(",")}


def _both_ways(pairs: dict[str, str]) -> dict[str, str]:
    return pairs | {second: first for first, second in pairs.items()}


def _listed(text: str) -> dict[str, str]:
    return {first: second for first, _, second in (entry.partition("/") for entry in text.split())}


# Words where one spelling has a second meaning are left out: check, tire, program, license, meter, story.
SPELLINGS = _both_ways(
    _forms("col fav flav hon hum lab neighb rum harb endeav sav arm", "or", "our", ",s,ed,ing")
    | _forms("behavi od vap vig rig splend cand", "or", "our", ",s")
    | _forms("cent theat fib lit calib", "er", "re", ",s")
    | _forms(
        "organ real recogn apolog author custom priorit summar final optim minim maxim categor critic emphas special "
        "standard util person personal synchron memor character visual initial normal sympath civil capital modern",
        "iz",
        "is",
        "e,ed,ing,ation,ations",
    )
    | _forms("anal paral", "yz", "ys", "e,ed,ing")
    | _forms("cancel travel label model fuel signal level total dial", "", "l", "ed,ing")
    | _listed("""
        favorite/favourite favorites/favourites favorable/favourable colorful/colourful neighborhood/neighbourhood
        behavioral/behavioural gray/grey catalog/catalogue catalogs/catalogues defense/defence offense/offence
        jewelry/jewellery aluminum/aluminium pajamas/pyjamas cozy/cosy skeptical/sceptical mustache/moustache
        traveler/traveller travelers/travellers marvelous/marvellous fulfill/fulfil fulfillment/fulfilment
        enrollment/enrolment installment/instalment installments/instalments airplane/aeroplane aging/ageing
        artifact/artefact artifacts/artefacts maneuver/manoeuvre pediatric/paediatric somber/sombre
    """)
)
ACCENTS = _both_ways(
    _listed("""
        cafe/café cafes/cafés naive/naïve naively/naïvely cliche/cliché cliches/clichés cliched/clichéd fiance/fiancé
        fiancee/fiancée facade/façade decor/décor entree/entrée entrees/entrées debut/début premiere/première
        protege/protégé matinee/matinée saute/sauté sauteed/sautéed puree/purée souffle/soufflé jalapeno/jalapeño
        creme/crème crepe/crêpe crepes/crêpes deja/déjà soiree/soirée regime/régime elite/élite risque/risqué
        blase/blasé seance/séance melee/mêlée denouement/dénouement chateau/château naivete/naïveté
    """)
) | _listed("résumé/resume résumés/resumes")
