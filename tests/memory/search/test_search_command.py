import json

import pytest


@pytest.mark.parametrize("program", ["lumen", "lumen-host"])
def test_the_command_answers_programs(store, run, program, talk, small_talk):
    talk(store, *small_talk)
    lines = '{"query": "自行车"}\nnot json\n{"query": 3}\n{"query": "hallway"}\n'
    result = run(
        program, "memory", "search", "--jsonl", "--limit", 1, "--kind", "turn", stdin=lines
    )
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    texts = [[hit["text"] for hit in answer["hits"]] for answer in answers]
    assert texts == [[small_talk[4]], [], [], [small_talk[2]]]
    assert ["error" in answer for answer in answers] == [False, True, True, False]


def test_the_command_answers_people(store, run, talk):
    talk(store, "I repainted the \x1b[2J hallway.")
    shown = run("lumen-host", "memory", "search", "the", "hallway").stdout
    assert shown == "2027-06-16  you\n    I repainted the [2J hallway.\n"
    refused = run("lumen-host", "memory", "search")
    assert refused.returncode == 2
    assert "QUERY" in refused.stderr
