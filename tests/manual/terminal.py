"""Runs commands as a reader does: on a terminal, some of them until Ctrl-C."""

import os
import pty
import re
import signal
import subprocess
import termios
import threading


class Failure(Exception):
    pass


class Terminal:
    def __init__(self):
        self.screen, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, (50, 200))
        self.printed = b""
        self.news = threading.Condition()
        self.live: dict[subprocess.Popen, str] = {}
        threading.Thread(target=self.read, daemon=True).start()

    def read(self):
        while chunk := os.read(self.screen, 65536):
            with self.news:
                self.printed += chunk
                self.news.notify_all()

    def clear(self):
        with self.news:
            self.printed = b""

    def text(self) -> str:
        plain = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", self.printed.decode(errors="replace"))
        return re.sub(r"[\r\n]+", "\n", plain)

    def start(self, commands: str) -> subprocess.Popen:
        return subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", commands],
            stdin=subprocess.DEVNULL,
            stdout=self.device,
            stderr=self.device,
            start_new_session=True,
        )

    def run(self, commands: str, seconds: float):
        self.finish(self.start(commands), commands, seconds, {0})

    def run_live(self, command: str):
        process = self.start(command)
        try:
            process.wait(1)
        except subprocess.TimeoutExpired:
            self.live[process] = command
        else:
            self.finish(process, command, 0, {0})

    def stop(self):
        """The newest first, as it may depend on the others."""
        while self.live:
            process, command = self.live.popitem()
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGINT)
            self.finish(process, command, 20, {0, -signal.SIGINT, 128 + signal.SIGINT})

    def expect(self, pattern: str, shown: str, seconds: float):
        with self.news:
            if not self.news.wait_for(lambda: re.search(pattern, self.text()), seconds):
                raise Failure(f"this was not printed: {shown}")

    @staticmethod
    def finish(process: subprocess.Popen, command: str, seconds: float, good: set[int]):
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise Failure(f"not over after {seconds} s: {command.strip()}") from None
        if status not in good:
            raise Failure(f"exit status {status}: {command.strip()}")
