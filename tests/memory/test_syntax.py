import pytest

from beacon.memory.index.syntax import passages
from beacon.memory.index.words import parts, symbols_in
from beacon.memory.repo.tree import Source

# Each has the lines on which a passage starts, and the names that it defines.
SAMPLES = {
    "a.py": (
        "LIMIT = 1\n# Why.\n@cached\ndef one():\n    pass\nif x:\n    class Two:\n        def three(self): ...\n",
        {1: "LIMIT", 2: "one", 7: "Two", 8: "three"},
    ),
    "a.js": (
        "/** Why. */\nexport function one() {}\nconst two = () => 1;\nclass Three {\n  four() {}\n}\n"
        "exports.five = function () {};\n",
        {1: "one", 3: "two", 4: "Three", 5: "four", 7: "five"},
    ),
    "a.ts": (
        "export interface One { a: 1 }\ntype Two = string;\nnamespace Three {\n  export function four(): void {}\n}\n",
        {1: "One", 2: "Two", 3: "Three", 4: "four"},
    ),
    "a.tsx": ("export const One = () => <p>hi</p>;\n", {1: "One"}),
    "a.go": (
        "package a\nconst Limit = 1\n// One is.\ntype One struct{}\nfunc (o One) Two() {}\nfunc three() {}\n",
        {1: "Limit", 3: "One", 5: "Two", 6: "three"},
    ),
    "a.rs": (
        "/// Why.\n#[derive(Debug)]\nstruct One;\nimpl<T> Show for One<T> {\n    fn two() {}\n}\ntrait Three {}\n",
        {1: "One", 5: "two", 7: "Three"},
    ),
    "A.java": (
        "class One {\n  static int LIMIT = 1;\n  /** Why. */\n  void two() {}\n  enum Three { A }\n}\n",
        {1: "One LIMIT", 3: "two", 5: "Three"},
    ),
    "a.c": (
        "#define LIMIT 1\nstruct one { int a; };\n#ifdef X\nstatic char *two(void) { return 0; }\n#endif\n"
        "typedef struct { int a; } three;\n",
        {1: "LIMIT", 2: "one", 4: "two", 6: "three"},
    ),
    "a.cpp": (
        "namespace n {\nclass One {\n  int two() { return 1; }\n};\ntemplate <class T>\nT &One::three() {}\n}\n",
        {2: "One", 3: "two", 5: "three"},
    ),
}


@pytest.mark.parametrize("path", SAMPLES)
def test_code_is_cut_at_its_definitions(path):
    text, expected = SAMPLES[path]
    assert {p.start: " ".join(p.defines) for p in passages(Source(path, "", text)) if p.defines} == expected


def test_deep_nesting_is_no_trouble():
    assert passages(Source("a.cpp", "", "namespace a {\n" * 2000 + "}" * 2000))


def test_identifiers_are_split():
    assert parts("parseHTTPDate_v2") == ["parse", "http", "date", "v", "2"]
    assert parts("URLs") == ["urls"]
    assert parts("重试次数") == ["重试", "试次", "次数"]


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("how does `fetch` use backoff_delay and ShoppingCart", ["fetch", "backoff_delay", "ShoppingCart"]),
        ("cart.total", ["total"]),
        ("Where is fetch defined?", ["fetch"]),
        ("how do I fetch the total over HTTP", []),
    ],
)
def test_the_names_in_a_question(question, names):
    assert symbols_in(question) == names
