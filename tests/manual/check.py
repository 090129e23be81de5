"""Checks the pages of the manual. scripts/check-manual says how to call it."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from page import Page
from references import broken_links, unknown_names

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent.parent
PROGRAMS = ("tarrean", "tarrean-tools", "tarrean-train")
PAGES_AT_ONCE = 6  # they mostly wait for music


def copy_checkout(folder: Path):
    listing = ["git", "-c", f"safe.directory={CHECKOUT}", "ls-files", "-zco", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(CHECKOUT / name, folder / name)


def follow(page: Page, folder: Path, allowed: list[str]) -> list:
    """Whatever the page leaves running ends with its namespaces."""
    namespaces = ["unshare", "--net", "--mount", "--pid", "--mount-proc", "--kill-child"]
    if os.geteuid() != 0:
        namespaces += ["--map-current-user", "--keep-caps"]
    with tempfile.TemporaryDirectory() as home:
        environment = {
            "PATH": f"{folder}/build:{os.environ['PATH']}:/usr/sbin",
            "HOME": home,
            "XDG_RUNTIME_DIR": home,
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={home}/no-bus",
            "LANG": "C.UTF-8",
            **{name: value for name, value in os.environ.items() if name.startswith(("CMAKE_", "CCACHE_"))},
        }
        command = [*namespaces, sys.executable, "-B", HERE / "follow.py", page.path, *allowed]
        return json.loads(subprocess.check_output(command, cwd=folder, env=environment))


def follow_with_build(page: Page, build: Path, allowed: list[str]) -> list:
    with tempfile.TemporaryDirectory() as folder:
        copy_checkout(Path(folder))
        Path(folder, "build").mkdir()  # of its own, so that no page can write into the real one
        for program in PROGRAMS:
            Path(folder, "build", program).symlink_to(build / program)
        return follow(page, Path(folder), allowed)


def follow_in_turn(page: Page, folder: Path) -> list:
    """Pages share the folder, so that what one has compiled serves the next."""
    for entry in folder.iterdir():
        if not entry.name.startswith("build"):
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    copy_checkout(folder)
    return follow(page, folder, ["slow", "installs"])


def report(pages: list[Page], followed, build: Path) -> int:
    counts = Counter()
    for page, outcomes in zip(pages, followed):
        mistakes = [*page.mistakes, *broken_links(page), *unknown_names(page, CHECKOUT, build / "tarrean")]
        for line, outcome, remark in [*outcomes, *((line, "failed", why) for line, why in mistakes)]:
            counts[outcome] += 1
            if outcome != "passed":
                print(f"{page.path.relative_to(CHECKOUT)}:{line}: {outcome}: {remark}", flush=True)
    print(f"{len(pages)} pages: " + ", ".join(f"{counts[o]} {o}" for o in ("passed", "skipped", "failed")))
    return 1 if counts["failed"] else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/check-manual", allow_abbrev=False)
    parser.add_argument("--slow", action="store_true", help="also run the commands that take minutes")
    parser.add_argument("--bare", action="store_true", help="also compile and install; this changes the system")
    parser.add_argument("pages", nargs="*", type=Path, metavar="PAGE", help="by default README.md and docs/")
    options = parser.parse_args()
    paths = options.pages or [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md"))]
    for path in paths:
        if not path.is_file() or not path.resolve().is_relative_to(CHECKOUT):
            parser.error(f"{path} is not a page of this checkout")
    pages = [Page(path.resolve()) for path in paths]

    if options.bare:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            copy_checkout(folder)
            subprocess.run([folder / "scripts/build", "--trainer"], check=True)
            return report(pages, (follow_in_turn(page, folder) for page in pages), folder / "build")

    build = Path(os.environ.get("TARREAN_BUILD", CHECKOUT / "build")).resolve()
    for program in PROGRAMS:
        if not (build / program).exists():
            parser.error(f"there is no {build / program}; run scripts/build --trainer")
    allowed = ["slow"] if options.slow else []
    with ThreadPoolExecutor(PAGES_AT_ONCE) as pool:
        # The longest first, so that no page is left to run alone at the end.
        longest_first = sorted(pages, key=lambda page: -len(page.steps))
        jobs = {page: pool.submit(follow_with_build, page, build, allowed) for page in longest_first if page.steps}
        return report(pages, (jobs[page].result() if page.steps else [] for page in pages), build)


if __name__ == "__main__":
    sys.exit(main())
