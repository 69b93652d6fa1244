from lumen_memory.forget import erase, plan_for_text
from lumen_memory.store import SECRET, USER, Claim, Lexicon, add_fact, append, read_lexicon


def tell(store, text, subject, topic, value, after=None, **data):
    entry = append(store, "talk", None, "user", text, data=data)
    return add_fact(store, Claim(subject, topic, value, text, topic), entry, after=after)


def test_names_come_from_the_current_facts_with_people_first(store):
    misheard = tell(store, "My son is Ali.", "son", "name", "Ali")
    tell(store, "He is Ollie.", "son", "name", "Ollie", after=misheard)
    tell(store, "Remember his EpiPen is in the hall.", "son", "place", "in the hall")
    tell(store, "I take apixaban.", USER, "medication", "apixaban")
    tell(store, "我住在苏州。", USER, "home", "苏州")
    assert read_lexicon(store) == Lexicon(("Ollie", "苏州", "apixaban", "EpiPen"), ("我住在苏州",))


def test_secrets_codes_and_forgotten_words_are_left_out(store):
    tell(store, "我的对象叫蒋岚。", "对象", "name", "蒋岚", **{SECRET: True})
    tell(store, "The password is Marzipan.", USER, "code", "Marzipan")
    tell(store, "我叫邱芷涵", USER, "name", "邱芷涵")
    assert read_lexicon(store) == Lexicon(("邱芷涵",), ("我叫邱芷涵",))
    erase(store, plan_for_text(store, "邱芷涵"))
    assert read_lexicon(store) == Lexicon()
