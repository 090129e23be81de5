"""Reads a page of the manual into its steps and its prose."""

import re
from dataclasses import dataclass
from pathlib import Path

MARKS = {"skip", "slow", "installs", "live", "expect", "save", "append", "given", "by"}
HIDDEN_STEPS = {"run": "sh", "stop": "stop"}
LANGUAGES = {"sh": "sh", "bash": "sh", "shell": "sh", "console": "console", "text": "text", "toml": "toml"}
PIECE = re.compile(
    r"<!--\s*check:\s*(?P<mark>\w+)\s*(?P<argument>.*?)\s*-->"
    r"|^(?P<indent> *)```(?P<language>\w*)[^\n]*\n(?P<body>.*?)^ *```",
    re.S | re.M,
)
INSTALLING = re.compile(r"\b(sudo|apt|cmake|npm|scripts/(build|run|test|package|install|sanitize|fuzz))\b")
COMMAND = r"(tarrean|oscsend|sudo|cmake|scripts/\S+|build/\S+)( |$)"


@dataclass
class Step:
    line: int
    kind: str  # "file", or a value of LANGUAGES or HIDDEN_STEPS
    body: str
    marks: dict[str, str]


class Page:
    def __init__(self, path: Path):
        self.path = path
        self.steps: list[Step] = []
        self.mistakes: list[tuple[int, str]] = []
        text = path.read_text(encoding="utf-8")
        # With the lines of the pieces left empty, so that the others keep their numbers.
        self.prose = PIECE.sub(lambda piece: "\n" * piece[0].count("\n"), text)

        marks: dict[str, str] = {}
        for piece in PIECE.finditer(text):
            line = line_of(piece)
            if piece["mark"] in MARKS:
                if piece["mark"] == "skip" and not piece["argument"]:
                    self.mistakes.append((line, "say why it is skipped"))
                marks[piece["mark"]] = piece["argument"]
                continue
            if piece["mark"] in HIDDEN_STEPS:
                self.steps.append(Step(line, HIDDEN_STEPS[piece["mark"]], piece["argument"], marks))
            elif piece["mark"]:
                self.mistakes.append((line, f"unknown mark {piece['mark']}; see tests/manual/README.md"))
            elif piece["language"] in LANGUAGES:
                body = re.sub("(?m)^" + piece["indent"], "", piece["body"])
                self.steps.append(Step(line, LANGUAGES[piece["language"]], body, marks))
            elif "save" in marks:
                self.steps.append(Step(line, "file", piece["body"], marks))
            elif re.match(" *" + COMMAND, piece["body"]):
                self.mistakes.append((line, "open this block with ```sh, so that it is run"))
            marks = {}
        for step in self.steps:
            if step.kind in ("sh", "console") and not step.marks.keys() & {"installs", "skip"}:
                if command := INSTALLING.search(step.body):
                    step.marks["skip"] = "It lacks its mark"
                    self.mistakes.append((step.line, f"{command[0]} needs <!-- check: installs --> before it"))
        for command in re.finditer(r"(?m)(?<=\n\n) {4,}" + COMMAND, self.prose):
            self.mistakes.append((line_of(command), "put this command into a ```sh block, so that it is run"))


def line_of(match: re.Match) -> int:
    return match.string.count("\n", 0, match.start()) + 1
