"""Turns from public data sets, under Echo's labels. Their text is not in this repository.

Their own labels are coarser than ours, so most stand for a choice of acts.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from markup import SLOTS, Part, Turn, parse
from remarks import MARK, Block, blocks_of

TALK = "chat world advice food medicine explain verse"
_NO_TOOL = f"{TALK} cannot"
_ADDS, _LISTS = "remind event alarm", "list.add list.remove list.clear list.replace"
# The acts that an intent may be. A name that ends in "_" stands for all that start with it.
_MASSIVE = {
    "alarm_set": "alarm remind timer",
    "calendar_set": _ADDS,
    "alarm_query calendar_query": "schedule.read",
    "alarm_remove calendar_remove": "schedule.cancel schedule.move",
    "lists_createoradd": "list.add",
    "lists_remove": "list.remove list.clear",
    "lists_query": "list.read",
    "email_query": "mail.read",
    "email_sendemail": "mail.send",
    "datetime_": "clock date days",
    "qa_maths": "calculate world explain",
    "weather_ iot_ audio_ play_music play_radio play_podcasts play_audiobook": "home",
    "music_query music_settings": "home world cannot",
    "news_ social_ transport_ takeaway_ qa_stock qa_currency recommendation_": _NO_TOOL,
    "qa_factoid qa_definition cooking_ general_joke general_greet": TALK,
    "general_quirky": f"{_NO_TOOL} ask home",
}
_CLINC = {
    "alarm": "alarm",
    "timer": "timer",
    "reminder_update": "remind",
    "reminder": "schedule.read list.read ask",
    "calendar meeting_schedule": "schedule.read",
    "calendar_update": "event schedule.cancel schedule.move",
    "schedule_meeting": "event cannot",
    "shopping_list todo_list": "list.read",
    "shopping_list_update todo_list_update": _LISTS,
    "time": "clock",
    "date": "date",
    "calculator": "calculate",
    "yes": "yes",
    "no": "no",
    "maybe thank_you greeting goodbye": "chat",
    "change_ai_name": "set.name",
    "what_is_your_name": "ask.name",
    "who_made_you": "ask.creator",
    "user_name": "ask ask.address",
    "weather smart_home play_music next_song change_volume": "home",
    "make_call text uber traffic book_flight book_hotel transfer pay_bill order_status "
    "flight_status restaurant_reservation find_phone directions car_rental": _NO_TOOL,
    "definition spelling fun_fact tell_joke recipe cook_time calories nutrition_info food_last "
    "ingredient_substitution meal_suggestion measurement_conversion travel_suggestion vaccines "
    "jump_start oil_change_how plug_type carry_on improve_credit_score meaning_of_life "
    "are_you_a_bot do_you_have_pets what_are_your_hobbies what_can_i_ask_you translate "
    "how_old_are_you international_visa": f"{TALK} quote",
    "oos": f"{_NO_TOOL} home ask",
}
_EACH_TOOL, _EACH_OTHER = 170, 14  # of an intent, in one epoch


def requests(folder: Path) -> Iterator[Turn]:
    """A new sample at each call."""
    for name, table in (("massive_en", _MASSIVE), ("massive_zh", _MASSIVE), ("clinc150", _CLINC)):
        texts = defaultdict(list)
        for line in (folder / f"{name}.jsonl").read_text("utf-8").splitlines():
            row = json.loads(line)
            texts[row["intent"]].append(row["text"])
        for intent, said in texts.items():
            if acts := _acts(intent, table):
                count = _EACH_OTHER if {"chat", "home"} & {*acts} else _EACH_TOOL
                count = count // 4 if table is _CLINC and count == _EACH_TOOL else count
                count = len(said) // 4 if len(said) > 4 * count and count == _EACH_TOOL else count
                for text in random.sample(said, min(count, len(said))):
                    yield Turn(text, "", [Part(0, acts)], [], ("", *SLOTS), cut_into_parts=False)


def _acts(intent: str, table: dict[str, str]) -> tuple[str, ...]:
    for names, acts in table.items():
        if any(intent == n or (n.endswith("_") and intent.startswith(n)) for n in names.split()):
            return tuple(acts.split())
    return ()


def personachat(folder: Path, labels: Path) -> Iterator[Turn]:
    """A line of `labels` is a line's number, and the line with each character outside the marks
    replaced by a dot."""
    said = (folder / "personachat.txt").read_text("utf-8").split("\n")
    for line in labels.read_text("utf-8").splitlines():
        number, _, marks = line.partition(" ")
        yield replace(parse(marks), text=said[int(number) - 1])


def personachat_blocks(folder: Path, labels: Path) -> list[Block]:
    """In `labels`, a `T` line holds a line's number and its marks, without the words between."""
    said = (folder / "personachat.txt").read_text("utf-8").split("\n")

    def filled_in(line: str) -> str:
        text = said[int(line.split()[1]) - 1]
        places = {text.index(mark[3]): mark for mark in MARK.finditer(line)}
        free_until = len(text)
        for start, mark in sorted(places.items(), reverse=True):
            if start + len(mark[3]) <= free_until:
                text, free_until = text[:start] + mark[0] + text[start + len(mark[3]) :], start
        return f"T {text}"

    lines = labels.read_text("utf-8").splitlines()
    return blocks_of(filled_in(line) if line.startswith("T ") else line for line in lines)
