"""Follows one page's steps in the working folder. check.py starts it in namespaces of its own.

usage: follow.py PAGE [MARK...], where the marks are those of the steps that are not to be left out.
It prints the outcomes as JSON.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from page import Page, Step
from terminal import Failure, Terminal

NEEDS = {"installs": "It compiles or installs; --bare runs it", "slow": "It is slow; --slow runs it"}


def isolate():
    """Hides the machine's sound devices and JACK servers."""
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for folder in ("/dev/shm", "/dev/snd"):
        if Path(folder).is_dir():
            subprocess.run(["mount", "-t", "tmpfs", "tmpfs", folder], check=True)


def pattern_of(line: str, exact: bool) -> str:
    def part(text: str) -> str:
        if text == "…":
            return ".*"
        if text.isspace():
            return " +"
        return r"[0-9]+" if text.isdigit() and not exact else re.escape(text)

    return "".join(map(part, re.split(r"(…|\s+|[0-9]+)", line.strip())))


def expect(terminal: Terminal, lines: list[str], exact: bool, seconds: float):
    for line in lines:
        terminal.expect(pattern_of(line, exact), line, seconds)


def check_toml(terminal: Terminal, step: Step):
    name = step.marks.get("save") or step.marks.get("append") or "example.toml"
    with open(name, "a" if "append" in step.marks else "w", encoding="utf-8") as file:
        file.write(step.marks.get("given", "") + "\n" + step.body)
    terminal.run(step.marks.get("by") or f"tarrean check {name}", 120)


def take(terminal: Terminal, step: Step):
    seconds = 3600 if step.marks.keys() & NEEDS.keys() else 120
    lines = [line for line in step.body.replace("\\\n", "").splitlines() if line.strip()]
    if step.kind == "text":
        exact = "expect" in step.marks
        return expect(terminal, [step.marks["expect"]] if exact else lines, exact, seconds / 2)
    terminal.clear()
    if step.kind == "stop":
        terminal.stop()
    elif step.kind == "file":
        Path(step.marks["save"]).write_text(step.body, encoding="utf-8")
    elif step.kind == "toml":
        check_toml(terminal, step)
    elif step.kind == "console":
        terminal.run("\n".join(line[2:] for line in lines if line.startswith("$ ")), seconds)
        expect(terminal, [line for line in lines if not line.startswith("$ ")], True, 5)
    elif "live" in step.marks:
        for line in lines:
            terminal.run_live(line)
    else:
        terminal.run(step.body, seconds)


def follow(page: Page, allowed: list[str]):
    """Yields the line, the outcome and a remark for each step. Steps build on each other, so a failure ends it."""
    terminal = Terminal()
    for step in [*page.steps, Step(page.prose.count("\n"), "stop", "", {})]:
        reasons = [why for mark, why in NEEDS.items() if mark in step.marks and mark not in allowed]
        if reason := step.marks.get("skip") or next(iter(reasons), None):
            yield step.line, "skipped", f"{reason}: {step.body.strip().splitlines()[0].split('  #')[0].strip()}"
            continue
        try:
            take(terminal, step)
        except Failure as failure:
            last_lines = list(dict.fromkeys(terminal.text().splitlines()))[-12:]
            yield step.line, "failed", "\n    ".join([str(failure), *last_lines])
            if step.kind != "toml":
                return
        else:
            if step.kind != "stop":
                yield step.line, "passed", ""


if __name__ == "__main__":
    isolate()
    print(json.dumps(list(follow(Page(Path(sys.argv[1])), sys.argv[2:]))))
