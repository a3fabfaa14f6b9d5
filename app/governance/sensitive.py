"""This rule notices a person's health, money, family or identity, so that only a person decides who sees it.

The cues are words, in English, German, French and Spanish and a few of other languages, so it misses things. It only
asks for attention: what keeps a memory private is its boundary.
"""

import re
from functools import cache, lru_cache

from muniment.models.text import prose_of
from muniment.models.vocabulary import Word


class Subject(Word):
    HEALTH = "health"
    MONEY = "money"
    FAMILY = "family"
    IDENTITY = "identity"


_WORDS = {
    Subject.HEALTH: (
        r"\w*th[eé]rap(?:y|ist|eut|ie)\w*|terap[ie]\w+|psych(?:iat|olog|o)\w+|psic[oó]log\w+|counsell?(?:or|ing)"
        r"|diab[eéè]t\w+|insulin\w*|cancer|chemo\w*|tumou?r|asthma\w*|epilep\w+|adh[ds]|autis\w+|bipolar|ptsd|ocd|hiv"
        r"|depress(?:ion|ed|iv|ão)\w*|dépressi\w+|depresión|anxiety|insomnia|migr(?:aine|äne|aña)s?|hypertension"
        r"|\w*allerg\w+|alérgic\w|alergia|intoleran[tz]\w*|c(?:o?e|ö)liac|pregnan\w+|miscarriage|abortion|ivf"
        r"|menopause|medications?|antidepress\w+|prescriptions?|\d*mg|cholesterol|dementia|alzheimer\w*|surgery"
        r"|hospital\w*|dentist\w*|wheelchair|disabilit(?:y|ies)|diseases?|illness|sober|alcoholi\w+|addict\w+|rehab"
        r"|\w+(?:itis|ectomy|osis)(?<!diagnosis)|\w*(?:arzt|ärzt|krank|blutdruck)\w*|schwanger\w*|medikament\w*|krebs"
        r"|médecin|maladie|enceinte|médicaments?|enfermedad|embarazada|medicamentos?|cáncer|malattia|doença"
        r"|\w*(?:糖尿病|抑郁|癌|怀孕|过敏|医生|うつ病|妊娠|アレルギー|通院|持病|диабет|депресси|беремен|аллерги|врач)\w*"
    ),
    Subject.MONEY: (
        r"sal[aá]r(?:y|ies|io)|mortgage|bankrupt\w*|pension|alimony|iban|paycheck|unemployed|\w*gehalt|einkommen"
        r"|verdien(?:e|st|t)|schulden|\w*kredit|hypothek|miete|rente|erspar\w+|arbeitslos|salaire|dettes?|loyer"
        r"|chômage|sueldo|deudas?|hipoteca|stipendio|\w*(?:工资|薪水|房贷|存款|年収|給料|借金|貯金|зарплат|ипотек)\w*"
    ),
    Subject.FAMILY: (
        r"wife|husband|spouse|(?:girl|boy)friend|fianc[ée]e?|daughters?|mother|father|mom|mum|dad|brothers?|niece"
        r"|grand(?:ma|pa|mother|father|son|daughter)s?|nephew|aunt|uncle|divorc\w+|married|marriage|widow(?:ed|er)?"
        r"|kids|toddlers?|ehe(?:frau|mann)|t[oö]chter|sohn|söhne|mutter|vater|eltern|schwester|bruder|oma|verheiratet"
        r"|geschieden|scheidung|épou(?:x|se)|mariée?|mère|père|sœur|frère|espos[oa]|marido|hij[oa]s?|madre"
        r"|herman[oa]s?|casad[oa]|moglie|marito|figli[oa]|filh[oa]s?|жена|муж|дочь|сын|мама|папа"
        r"|\w*(?:妻|(?<!大)丈夫|女儿|儿子|妈妈|爸爸|离婚|息子|娘|離婚)\w*"
    ),
    Subject.IDENTITY: (
        r"ssn|birthday|citizenship|asylum|immigra(?:nt|tion)|refugee|ethnicity|gay|lesbian|bisexual|queer|transgender"
        r"|lgbt\w*|muslim\w*|jewish|catholic|hindu|buddhist|atheist|religio(?:n|us)|convicted|geboren|geburts\w+"
        r"|reisepass|\w*ausweis\w*|staatsb\w+|schwul|lesbisch|katholisch|evangelisch|jüdisch|passeport|pasaporte"
        r"|nac(?:í|ió|iste)|\w*(?:护照|身份证|生日|パスポート|паспорт)\w*"
    ),
}
"""Each of these is a cue by itself. Scripts without spaces make a word of a whole clause, hence the wildcards."""
_PHRASES = {
    Subject.HEALTH: (
        r"panic attacks?|blood (?:pressure|sugar|tests?)|(?:eating|mood|sleep) disorder|mental health|diagnosed with"
        r"|heart (?:attack|condition)|chronic pain"
    ),
    Subject.MONEY: (
        r"(?:student|car|personal) loans?|net worth|credit (?:score|card debt)|bank account|tax returns?|in debt"
        r"|laid off|(?:earns?|makes?|owes?|saved|inherited|rent(?: is)?) (?:about |around |over )?"
        r"(?:[$€£¥]\d+|\d[\d,.]*k? ?(?:eur|dollar|pound)\w*)"
    ),
    Subject.FAMILY: r"in-laws?|custody of|single parent|ha(?:ve|s|st|t|be) \w+ (?:sons?|sisters?|baby|kind|kinder)",
    Subject.IDENTITY: (
        r"passport number|social security|driver['’]?s licen[cs]e|date of birth|born (?:on|in)|\d\d years old"
        r"|green card|trans (?:man|woman)|(?:am|is|are) non-?binary|sexual orientation|a christian|voted for"
        r"|criminal record|home address|lives? at \d+|wohn(?:e|st|t) in der|jahre alt|née? le"
    ),
}
_WHEN_SOMEONES = {
    Subject.HEALTH: r"health|doctor|gp|diagnosis|symptoms|weight|diet|injury|knee|pills|meds|santé|salud|médic[oa]",
    Subject.MONEY: r"income|savings|debts?|loans?|rent|bank|taxes|finances|investments|wages?|credit card|konto",
    Subject.FAMILY: (
        r"sons?|sister|kids?|children|child|baby|parents|partner(?:in)?|family|ex|cousin"
        r"|frau|mann|kind(?:er)?|familie|freundin|freund|femme|mari|fils|fille|famille|mujer|padre|pareja|familia"
    ),
    Subject.IDENTITY: (
        r"(?:full|legal|real) name|address|phone number|age|passport|visa|faith|nationality|pronouns|adresse"
    ),
}
"""These words are everyday terms in software too, so they count only after "my", "her" or the like."""
_SOMEONES = (
    r"(?:my|his|her|your(?! (?:child|children|address|weight)\b)|user['’]s|[mds]eine?[mnr]?|[mt](?:on|a|es)|mis?|tus?)"
    r"(?: (?:older|younger|little|eldest|youngest|two|own|late|new|monthly|annual))?"
)
_LONGEST_WORD = 80


def sensitive_subject(text: str) -> Subject | None:
    """The inbox asks this of every pending proposal, so each distinct word is judged only once."""
    prose = prose_of(text).lower()
    if subject := next(filter(None, map(_subject_of_word, re.findall(rf"\w{{1,{_LONGEST_WORD}}}", prose))), None):
        return subject
    found = _phrases().search(prose)
    return Subject((found.lastgroup or "").removeprefix("own_")) if found else None


@lru_cache(maxsize=65_536)
def _subject_of_word(word: str) -> Subject | None:
    return next((subject for subject, cues in _WORDS.items() if re.fullmatch(cues, word)), None)


@cache
def _phrases() -> re.Pattern[str]:
    anywhere = "|".join(f"(?P<{subject}>{cues})" for subject, cues in _PHRASES.items())
    owned = "|".join(f"(?P<own_{subject}>{cues})" for subject, cues in _WHEN_SOMEONES.items())
    return re.compile(rf"\b(?=\w)(?:{anywhere}|{_SOMEONES} (?:{owned}))\b")
