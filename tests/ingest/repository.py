"""A real git repository for a test to commit to."""

import os
import subprocess


class Repository:
    def __init__(self, path, branch="main", clone=None):
        self.path = path
        path.mkdir()
        if clone:
            self.git("clone", *clone, ".")
        else:
            self.git("init", f"--initial-branch={branch}")

    def git(self, *arguments, day=1):
        settings = {"NAME": "test", "EMAIL": "test@example.org", "DATE": f"2024-01-{day:02}T12:00Z"}
        environ = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
        environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            environ |= {f"GIT_{role}_{name}": value for name, value in settings.items()}
        process = subprocess.run(
            ["git", *arguments], cwd=self.path, env=environ, capture_output=True, check=True
        )
        return process.stdout.decode().strip()

    def commit(self, message, day=1, files=()):
        """Commit on that day of January 2024, with the message in `files`, and return the sha."""
        for name in files:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(message, encoding="utf-8")
            self.git("add", name)
        self.git("commit", "--allow-empty", "--allow-empty-message", "-m", message, day=day)
        return self.git("rev-parse", "HEAD")
