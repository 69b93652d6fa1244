import json
from pathlib import Path

import pytest

from lumen_memory.search import update_index
from lumen_memory.search.tables import rebuild

EVALS = Path(__file__).parents[2] / "evals"


def test_the_benchmark_scores_locomo_as_published(run, tmp_path):
    session = [
        {"speaker": "Ines", "dia_id": "D1:1", "text": "I took up the oboe."},
        {"speaker": "Kofi", "dia_id": "D1:2", "text": "Look!", "blip_caption": "a photo of a kiln"},
    ]
    qa = [
        {"question": "What did Ines take up?", "evidence": ["D1:1; D9:9"], "category": 4},
        {"question": "Who has a kiln?", "evidence": ["D1:2"], "category": 4},
        {"question": "What did Kofi take up?", "evidence": ["D1:1"], "category": 5},
    ]
    talk = {"session_1": session, "session_1_date_time": "9:05 pm on 2 March, 2024"}
    path = tmp_path / "locomo.json"
    path.write_text(json.dumps([{"sample_id": "one", "conversation": talk, "qa": qa}]))
    shown = run("python", EVALS, "search_recall", path, "--words-alone").stdout
    assert shown.endswith("All: recall@1 1.000, @3 1.000, @5 1.000, @10 1.000 (2 questions)\n")


def test_the_benchmark_shows_hits_where_there_are_no_labels(run, tmp_path):
    history = {"2024-03-02": [{"query": "我在学吹笛子。", "response": "真好。"}]}
    bank, questions = tmp_path / "bank.json", tmp_path / "questions.jsonl"
    bank.write_text(json.dumps({"小满": {"history": history}}))
    questions.write_text(json.dumps({"小满": ["我在学什么？"]}) + "\n")
    options = ("--questions", questions, "--words-alone")
    lines = run("python", EVALS, "search_recall", bank, *options).stdout.splitlines()
    assert lines[1] == "    2024-03-02/0/q  我在学吹笛子。"
    assert lines[-1] == "No evidence labels, so no recall figure."


@pytest.mark.parametrize(
    ("reply", "answer", "category", "points"),
    [
        ("The oboes.", "an oboe", 4, 1),
        ("oboe and kiln", "oboe", 4, 2 / 3),
        ("oboe, flute", "kiln, oboe", 1, 0.5),
        ("yes", "Yes; she plays daily", 3, 1),
    ],
)
def test_answers_are_scored_by_the_papers_rules(reply, answer, category, points):
    from locomo_answers import score
    from support.recall_data import Question

    assert score(reply, Question("", frozenset(), answer, category)) == pytest.approx(points)


def test_the_scale_benchmark_finds_what_it_planted(run):
    shown = run("python", EVALS / "large_memory.py", "--turns", 100, "--rounds", 1)
    assert "found 20 times in 20\n" in shown.stdout, shown.stderr
    assert shown.stdout.endswith("the median of 1\n")


def test_the_short_cut_makes_the_very_index_that_echo_would(tmp_path):
    from support.synthetic_index import SyntheticEmbedder, index_in_bulk
    from support.synthetic_life import add_cards, add_turns, in_a_hurry

    embedder, made = SyntheticEmbedder("synthetic", 64), []
    with in_a_hurry(tmp_path) as store:
        add_turns(store, 0, 200)
        add_cards(store)
        for index in (index_in_bulk, update_index):
            rebuild(store)
            index(store, embedder)
            rows = store.query("select * from passages join passage_vectors using (n) order by ref")
            made.append([store.local("index_size"), *(row[1:] for row in rows)])
    assert made[0] == made[1]


def test_the_evals_are_listed_and_an_unknown_one_is_refused(run):
    assert "\nwake_phrase " in run("python", EVALS).stdout
    refused = run("python", EVALS, "speed")
    assert (refused.returncode, "no eval 'speed'" in refused.stderr) == (1, True)
