import pytest

from lumen_memory.search.query import read_query


def test_whose_words_are_asked_for(store, search, talk):
    mine, echos = talk(store, "I recommend the novel Stoner.", "I recommend the novel Kim.")
    assert search("Which novel did you recommend?")[0].ref == echos.id
    assert search("Which novel did I recommend to you?")[0].ref == mine.id


@pytest.mark.parametrize(
    ("query", "role"),
    [
        ("what was your advice on sleep", "assistant"),
        ("the stretch you showed me", "assistant"),
        ("do you remember what I planted", "user"),
        ("did you know my shoe size", "user"),
        ("你上次给我介绍的那家店叫什么", "assistant"),
        ("你还记得我说的那家店吗", "user"),
        ("我跟你说的那家店", "user"),
        ("boiler pressure", None),
    ],
)
def test_role_cues(store, query, role):
    assert read_query(query, store.clock.now(), []).role == role


def test_a_speaker_is_found_by_their_own_words_and_by_the_users(store, search, talk):
    ines, _ = talk(store, "I play the oboe.", "I play the tuba, Ines.", speakers=("Ines", "Kofi"))
    (told,) = talk(store, "Ines works at the harbour.")
    talk(store, "My uncle works at the mill.")
    assert search("What does Ines play?")[0].ref == ines.id
    assert search("Where does ines work?")[0].ref == told.id


def test_an_answer_is_found_by_its_question(store, search, talk, small_talk):
    talk(store, *small_talk)
    told = talk(store, "Hello.", "Which instrument did you learn as a child?", "The bassoon.")
    assert told[2].id in [hit.ref for hit in search("Which instrument did I learn?", limit=2)]


@pytest.mark.parametrize(
    ("statement", "question", "answer"),
    [
        ("We named the axolotl Gladstone.", "What is my axolotl called?", "It is Gladstone."),
        (
            "the spare key lives in the shed",
            "where is my spare key",
            "Your spare key is in the shed.",
        ),
        ("我把印章放在书房抽屉里了。", "我的印章在哪里？", "你的印章在书房抽屉里。"),
    ],
)
def test_asking_again_does_not_bury_the_statement(
    store, search, statement, question, answer, talk, small_talk
):
    (told,) = talk(store, statement, days_ago=60)
    for days_ago in range(1, 7):
        talk(store, *small_talk[:2], question, answer, *small_talk[2:4], days_ago=days_ago)
    assert search(question)[0].ref == told.id
