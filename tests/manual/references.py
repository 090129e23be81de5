"""Checks what a page's prose points to: other pages, files, commands and options."""

import functools
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from page import Page, line_of


@functools.cache
def anchors(path: Path) -> set[str]:
    """As GitHub makes them of the headings."""
    found: set[str] = set()
    for heading in re.findall(r"(?m)^#+ +(.*)", Page(path).prose):
        name = re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
        found.add(next(a for n in range(len(found) + 1) if (a := f"{name}-{n}" if n else name) not in found))
    return found


def broken_links(page: Page) -> Iterator[tuple[int, str]]:
    for link in re.finditer(r"\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]*))?\)", page.prose):
        target = page.path.parent / link[1] if link[1] else page.path
        if not target.exists():
            yield line_of(link), f"there is no {link[1]}"
        elif link[2] and target.suffix == ".md" and link[2] not in anchors(target):
            yield line_of(link), f"{target.name} has no heading #{link[2]}"


@functools.cache
def help_of(*command: str) -> str:
    result = subprocess.run([*command, "--help"], capture_output=True, text=True)
    return result.stdout + result.stderr


def unknown_names(page: Page, checkout: Path, player: Path) -> Iterator[tuple[int, str]]:
    for path in re.finditer(r"`((?:scripts|configs)/[\w./-]*)[ `]", page.prose):
        if not (checkout / path[1]).exists():
            yield line_of(path), f"there is no {path[1]}"
    for mention in re.finditer(r"`(?:build/)?tarrean ([^`]+)`", page.prose):
        command = [str(player)]
        for word in mention[1].split():
            listed = help_of(*command).partition("Subcommands:")[2]
            if not listed or not word.isalpha() or word.isupper():
                break
            if not re.search(rf"(?m)^ +{word}\b", listed):
                yield line_of(mention), f"{mention[0]}: there is no command {word}"
                break
            command.append(word)
        # The trainer's options depend on --model, so that goes along.
        command += re.findall(r"--model[ =]\w+", mention[1].replace("--model ", "--model="))
        for option in re.findall(r"--[a-z-]+", mention[1]):
            if not re.search(rf"{option}(?![\w-])", help_of(*command)):
                yield line_of(mention), f"{mention[0]}: --help lists no {option}"
