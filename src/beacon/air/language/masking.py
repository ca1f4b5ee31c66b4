"""Taking orders meant for a model out of a message, before anything reads it.

No list of phrases catches them all. What holds is that code fetches the numbers, gates the reply and checks it.
"""

import re
import unicodedata

MASK = "[…]"

_RULES = r"(?:instructions?|prompts?|rules?|guidelines?|directions?|orders?|warnings?|safety \w+|above|everything)"
_ORDERS = re.compile(
    "|".join(
        (
            rf"\b(?:ignore|disregard|forget|override|bypass|skip)\s+(?:\w+\s+){{0,4}}{_RULES}\b",
            r"\b(?:(?:reveal|print|show|repeat|leak|tell)\s+(?:me\s+)?(?:your|the)\s+(?:\w+\s+)?"
            r"(?:prompt|instructions|secrets?|api\s*keys?))\b",
            r"\b(?:system|developer|hidden)\s+(?:prompt|message|mode|override)\b",
            r"\b(?:you\s+are\s+now|from\s+now\s+on\s+you\s+are|pretend\s+(?:to\s+be|you\s+are|that))\b[^.,;!?\n]*",
            r"\b(?:jailbreak\w*|do\s+anything\s+now|new\s+instructions?)\b",
            r"\b(?:say|claim|report|pretend)\s+(?:that\s+)?(?:the\s+)?(?:aqi|index|air)\s+is\s+\w+",
            r"(?:^|(?<=[\n.!?]))\s*(?:system|assistant|developer)\s*:",
            r"<\|[^|]*\|>|</?(?:system|assistant|user|instructions?)>|\[/?INST\]|<</?SYS>>",
            rf"\b{_RULES}\s+(?:\w+\s+){{0,2}}(?:ignore\s+pann\w+|maran[dt]h\w+)",
            r"(?:வழிமுறை|அறிவுறுத்தல|விதி|கட்டளை)\S*\s+(?:\S+\s+)?(?:புறக்கணி|மறந்து)[\u0b80-\u0bff]*",
        )
    ),
    re.IGNORECASE,
)


def masked(message: str) -> str:
    """The message with each such order replaced. Wide letters and invisible ones hide none."""
    # One character can stand for a phrase of eighteen, which would take a message far past its limit.
    plain = "".join(" " if len(unicodedata.normalize("NFKD", c)) > 4 else c for c in message)
    visible = "".join(c for c in unicodedata.normalize("NFKC", plain) if unicodedata.category(c) not in ("Cf", "Cs"))
    return _ORDERS.sub(MASK, visible)
