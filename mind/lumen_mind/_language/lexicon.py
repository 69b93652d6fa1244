"""Closed classes of words, and the commonest members of a few open ones."""

import re

from lumen_memory._words import stem


def either(words: str) -> str:
    """A pattern for any of the words, the longest first. An underscore stands for a space."""
    return "(?:" + "|".join(sorted(words.split(), key=len, reverse=True)).replace("_", " ") + ")"


def cue(english: str, chinese: str = "") -> re.Pattern[str]:
    pattern = rf"\b{either(english)}\b" + (f"|{either(chinese)}" if chinese else "")
    return re.compile(pattern, re.IGNORECASE)


AUXILIARIES = frozenset(
    """am is are was were has have had will would can cannot could shall should must might do does
    did isn't aren't wasn't weren't hasn't haven't hadn't won't wouldn't can't couldn't shouldn't
    don't doesn't didn't dont doesnt didnt cant wont isnt wasnt werent havent hasnt""".split()
)
COPULAS = frozenset("am is are was were be been being".split())
ADVERBS = frozenset(
    """also really just still always never often usually sometimes actually finally recently now
    currently absolutely totally only already even quite kind sort not no longer both mostly
    normally generally basically honestly definitely simply all too once""".split()
)
PREPOSITIONS = frozenset(
    """in at on to for with from of about by as into onto under over behind near beside between
    inside outside off up down out around through across after before since until without""".split()
)
DETERMINERS = frozenset("a an the this that these those some any every each another".split())
POSSESSIVES = frozenset("my our his her their its".split())
SUBJECT_PRONOUNS = frozenset("i we he she they it im ive hes shes theyre".split())
QUESTION_WORDS = frozenset(
    "what whats who whos whom whose where wheres when whens which why how hows".split()
)
SUBORDINATORS = frozenset(
    """that if when whenever where while what who why how because cos since until after before as
    than like unless whether though although think thought know knew guess say says said hope wish
    reckon suppose assume assumes assuming thinks mean bet sure glad so which time""".split()
)
_VERBS = frozenset(
    map(
        stem,
        """adopt adore arrive ask attend avoid bake become begin belong borrow break breed
        bring build buy call catch change choose climb coach collect come commute cook cost
        cycle decide detest die dislike draw drink drive drop earn eat end enjoy expire fall
        feel find finish fix fly get give go goes graduate grow hate hear help hide hold hurt join
        keep knit know learn leave lend like listen live loathe look lose love make manage
        marry meet miss move need open owe own paint park pass pay plan play practise practice
        prefer put quit read rent retire ride run say see sell send share sing sit sleep smoke
        speak spend start stay stop study suffer support swim switch take teach tell think
        train travel try turn use visit volunteer wake walk want watch wear weigh win work
        write wait break fill hang knock mend pick push repair serve sign ski skate spill
        store stash shove stick swap tuck tutor""".split(),
    )
)

# Who a fact can be about. Each line is one kind of being under its other names; a `*` marks
# those of whom one has just one at a time.
_BEINGS = """
*mother mum mom mommy mummy mam 妈妈 母亲 老妈 妈
*father dad daddy papa 爸爸 父亲 老爸 爸
*wife missus 老婆 妻子 太太 媳妇
*husband hubby 老公 丈夫 先生
*partner spouse fiance fiancee fiancé fiancée 对象 爱人
*girlfriend 女朋友 女友
*boyfriend 男朋友 男友
ex 前任 前男友 前女友 前夫 前妻
sister sis 姐姐 姐
妹妹 妹
brother bro 哥哥 哥
弟弟 弟
son boy lad 儿子
daughter girl lass 女儿 闺女
child kid children baby toddler twin 孩子 宝宝 小孩
parent 父母 爸妈
grandmother grandma granny gran nan nana 奶奶
外婆 姥姥
grandfather grandpa grandad granddad 爷爷
外公 姥爷
grandson 孙子 外孙
granddaughter 孙女 外孙女
aunt auntie 阿姨 姑姑 姑妈 姨妈 小姨 婶婶 舅妈
uncle 叔叔 舅舅 伯伯 姑父 姨父
cousin 表哥 表姐 表弟 表妹 堂哥 堂姐 堂弟 堂妹
niece 侄女 外甥女
nephew 侄子 外甥
godson goddaughter godmother godfather stepson stepdaughter stepmother stepfather
mother-in-law 婆婆 岳母
father-in-law 公公 岳父
sister-in-law 嫂子 弟妹 弟媳 小姨子 小姑子
son-in-law 女婿
daughter-in-law 儿媳妇 儿媳
brother-in-law 姐夫 妹夫 小舅子 大舅子 小叔子
friend mate pal buddy 朋友 好友 闺蜜 发小
neighbour neighbor 邻居
colleague coworker co-worker workmate 同事
classmate 同学
flatmate roommate housemate lodger 室友
*boss manager supervisor foreman gaffer 老板 领导 上司 经理
*landlord landlady 房东
*doctor gp physician 医生 大夫
*dentist 牙医
*vet
*therapist counsellor
*optician
*hairdresser barber 理发师
*accountant
*lawyer solicitor 律师
*mechanic
*plumber
physio osteopath podiatrist midwife nanny cleaner gardener builder assistant mentor tenant
*coach trainer instructor 教练
teacher tutor professor 老师 导师 师傅 师父 班主任
dog puppy pup beagle labrador lab collie terrier spaniel poodle retriever greyhound whippet \
dachshund corgi pug bulldog husky shepherd boxer lurcher 狗狗 小狗 狗 柯基 金毛 泰迪 柴犬 边牧
cat kitten kitty tabby siamese 猫咪 小猫 橘猫 猫
rabbit bunny 兔子
hamster 仓鼠
gerbil ferret rat mouse pig goat sheep hen chicken duck donkey canary \
hedgehog chinchilla 龙猫 刺猬 豚鼠
tortoise turtle 乌龟
parrot budgie bird cockatiel 鹦鹉 鸟
fish goldfish 金鱼 鱼
horse pony
snake lizard gecko iguana 蜥蜴 守宫
pet 宠物
"""
_KINDS = [line.split() for line in _BEINGS.strip().split("\n")]
# Words on one line that name different beings are told apart by their own spelling.
_DISTINCT = ("godson", "physio", "gerbil", "snake", "ex")
BEING_KIND = {
    word.lstrip("*"): word if names[0] in _DISTINCT else names[0].lstrip("*")
    for names in _KINDS
    for word in names
}
ONE_AT_A_TIME = frozenset(names[0][1:] for names in _KINDS if names[0].startswith("*"))
_PET_KINDS = _KINDS[[names[0] for names in _KINDS].index("dog") :]
PETS = frozenset(BEING_KIND[word] for names in _PET_KINDS for word in names)
CHINESE_BEING = either(" ".join(word for word in BEING_KIND if word[0] > "\u3400"))

CHINESE_ADVERB = either(
    """也 都 还 就 又 才 刚 刚刚 已经 一直 现在 目前 最近 平时 每天 经常 常常 总是 其实 真的
    自己 特别 非常 很 最 挺 超 比较 从来 从小 以前 原来 曾经 今天 昨天 明天 今年 去年 不再 不
    没有 没 要 会 能 想 正在 终于 如今 再也"""
)
CHINESE_VERB = either(
    """住在 住 搬到 搬去 来自 出生在 喜欢 爱吃 爱喝 爱 讨厌 害怕 怕 叫做 名叫 叫 姓 是 有 养
    买 卖 开 骑 吃 喝 学会 学 练 打 玩 看 读 写 做 当 去 来 在 用 换 戒 欠 丢 放在 领养 收养
    考 教 弹 种 得 毕业于 属"""
)

NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|neither|nor|dont|doesnt|didnt|cant|wont|isnt|wasnt|werent|havent"
    r"|hasnt)\b|n't\b"
    r"|不(?![错过少久仅但])|没",
    re.IGNORECASE,
)
AVERSION = cue(
    "hates? hated dislikes? loathes? detests? despises? sick_of tired_of fed_up gone_off "
    "bored_of bores",
    "讨厌 受不了 腻了 烦透 厌倦 反感",
)
ENDING = cue(
    """any_?more any_longer no_longer sold quit gave_up given_up stopped gone got_rid
    gave_\\w+_away given_away gave_away scrapped cancell?ed died passed_away broke_up split_up
    divorced resigned stepped_down retired laid_off fired dropped_out came_off come_off
    outgrown outgrew stolen not_mine traded packed_\\w+_in gone_off called_it_(?:quits|a_day)
    (?:is|was|it's|its|that's)_over done_with no_more kicked_the knocked_[\\w_]+_on_the_head
    jacked ditched binned threw_\\w+_(?:out|away) rehomed put_to_sleep lapsed expired
    closed_down shut_down thing_of_the_past chucked dumped fell_through called_off went_bust
    bye_bye""",
    "不再 再也不 戒了 戒掉 卖了 卖掉 送人 扔了 扔掉 辞了 辞职 离职 退了 停了 停掉 分手 离婚 "
    "去世 死了 取消 放弃 倒闭 关门 黄了 泡汤 没了 不.{1,4}了",
)
CHANGE = cue(
    """now nowadays these_days changed? changes moved moving switched swapped new instead replaced
    from_now_on as_of rescheduled shifted updated became promoted relocated transferred currently
    upgraded gone_up went_up pushed brought_forward from_here_on put_up raised dropped_to""",
    "现在 如今 目前 换 改 搬 新 变成 挪 调到 跳槽 转行 涨 降到 推迟 提前 [月周天]起",
)
ADDITION = cue(
    "also too as_well another second on_the_side part-time at_weekends on_weekends volunteers?",
    "也 还 又 另 兼职 第二 业余",
)
PAST = cue(
    "used_to formerly previously back_then years_ago lived worked drove once",
    "以前 之前 原来 曾经 从前 过去 小时候 住过 当过 做过",
)
SUPPOSING = cue(
    """if suppose supposing imagine imagining pretend pretending hypothetically let's_say
    assuming assume wish dreamt dreamed for_example for_instance
    in_(?:my|the)_(?:novel|story|game) in_my_dream in_another_life ^say_i were_i picture_me""",
    "如果 假如 假设 要是 倘若 万一 假装 假使 想象 梦见 梦到 但愿 就当 比如 例如 造个?句",
)
REPORTING = cue(
    "i_(?:said|told_you|mentioned)", "说过 提过 提到 讲过 告诉过 分享过 之前说 上次说 曾经?"
)
REWRITING = cue("translate proofread re(?:write|word|phrase) summari[sz]e", "翻译 润色 改写 总结")
ASKS_PAST = cue(
    "before previous previously former formerly used?_to earlier (?<!how_)old originally",
    "(?:以前|之前|原来|曾经|过去|上一)(?![说提跟和告讲])",
)
JOKING = cue(
    "just_kidding only_joking yeah_right oh_sure just_joking jk i'm_joking i'm_kidding",
    "开玩笑 逗你 骗你",
)
FIRST_PERSON = cue("i im ive me my mine myself we our us", "我 咱")
POINTS_BACK = cue("it its that he she his her they them", "那 它 他 她")
NAMING = cue("called named name names goes_by", "叫 名字 姓")

WEEKDAY = either("monday tuesday wednesday thursday friday saturday sunday")
MONTH = either(
    "january february march april may june july august september october november december"
)
# Values of one kind rival each other: a thing is on one day, or has one number or one colour.
VALUE_KINDS = {
    "weekday": re.compile(rf"\b{WEEKDAY}s?\b|(?:周|星期|礼拜)[一二三四五六日天]", re.I),
    "month": re.compile(rf"\b{MONTH}\b|[\d一二三四五六七八九十]+月", re.I),
    "number": re.compile(
        r"\d(?:[\d.:/-]*\d)?|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
        r"|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
        r"|[零二三四五六七八九十百千][零一二三四五六七八九十百千]*",
        re.I,
    ),
    "colour": cue(
        "red blue green yellow black white grey gray brown pink purple orange silver",
        "[红蓝绿黄黑白灰棕粉紫橙银]色",
    ),
}


# In-laws are also the far end of a chain: a sister's husband.
IN_LAWS = {
    ("sister", "husband"): "brother-in-law", ("妹妹", "husband"): "brother-in-law",
    ("wife", "brother"): "brother-in-law", ("husband", "brother"): "brother-in-law",
    ("brother", "wife"): "sister-in-law", ("弟弟", "wife"): "sister-in-law",
    ("wife", "sister"): "sister-in-law", ("husband", "sister"): "sister-in-law",
    ("wife", "mother"): "mother-in-law", ("husband", "mother"): "mother-in-law",
    ("wife", "father"): "father-in-law", ("husband", "father"): "father-in-law",
}  # fmt: skip
# Words that a question may use for any of several kinds.
GROUPS = {
    "pet": PETS,
    "partner": {"wife", "husband", "girlfriend", "boyfriend"},
    "child": {"son", "daughter"},
    "parent": {"mother", "father"},
}


def is_verb(word: str) -> bool:
    word = word.lower()
    return word in AUXILIARIES or stem(word) in _VERBS or (len(word) > 4 and word.endswith("ed"))


def is_finite(word: str) -> bool:
    """Whether the word can be a verb straight after a noun, as in "my sister lives"."""
    word = word.lower()
    if word in AUXILIARIES or word in ("quit", "put", "cost", "got", "gets"):
        return True
    return is_verb(word) and not word.endswith("ing") and word not in (stem(word), stem(word) + "e")


def being_kind(word: str) -> str | None:
    word = word.lower().removesuffix("'s").removesuffix("'").removeprefix("ex-")
    return BEING_KIND.get(word) or BEING_KIND.get(word.removesuffix("s"))


def is_negative(text: str) -> bool:
    return bool(NEGATION.search(text)) != bool(AVERSION.search(text))


def kinds_of(text: str) -> set[str]:
    return {kind for kind, pattern in VALUE_KINDS.items() if pattern.search(text)}
