"""Linux's key codes on a US layout, which is also the one that Chinese keyboards have."""

from lumen_device.keys.key import KeyName

EV_KEY = 1
LEFT_SHIFT, LEFT_CONTROL, CAPS_LOCK, F12 = 42, 29, 58, 88
SHIFTS, CONTROLS, ALTS = {LEFT_SHIFT, 54}, {LEFT_CONTROL, 97}, {56, 100, 125, 126}

# The code of a row's first key, then the row without and with Shift.
_ROWS = (
    (2, "1234567890-=", "!@#$%^&*()_+"),
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", 'ASDFGHJKL:"~'),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
    (55, "*", "*"),
    (57, " ", " "),
    (71, "789-456+1230.", "789-456+1230."),
    (98, "/", "/"),
)
CHARACTERS = {
    first + index: pair
    for first, plain, shifted in _ROWS
    for index, pair in enumerate(zip(plain, shifted, strict=True))
}
NAMED: dict[int, KeyName] = {
    1: "escape",
    14: "backspace",
    15: "pinyin",
    28: "enter",
    59: "keys",
    60: "mute",
    61: "talk",
    96: "enter",
    102: "home",
    103: "up",
    104: "pageup",
    105: "left",
    106: "right",
    107: "end",
    108: "down",
    109: "pagedown",
    111: "delete",
}
