"""A project with an alarm, a narrow branch and a wide one, on a machine without tornado."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import yaml

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[2]


def recipe(heading):
    """The first YAML block under a heading of the manual."""
    page = (CHECKOUT / "docs/ci.md").read_text().split(f"## {heading}\n")[1]
    return yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.S)[1])


class Scratch(unittest.TestCase):
    def setUp(self):
        self.home = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.home)
        folders = [f for f in os.get_exec_path() if not Path(f, "tornado").exists()]
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(HERE / "bin"), str(Path(sys.executable).parent), *folders]),
            "TORNADO": os.environ["TORNADO"],
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        (self.home / ".gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.com\n")
        (self.home / "builds").touch()
        self.origin = self.home / "origin"
        self.origin.mkdir()
        self.shell(self.origin, """
            git init -q -b main
            mkdir pay
            printf '[toolchain]\\nchannel = "1.60"\\n' >rust-toolchain.toml
            change() {
                for file in $(seq "$1"); do echo "rate($((++number)));" >>"pay/f$file.rs"; done
                git add -A && git commit -qm "Change (#$number)"
            }
            for round in $(seq 60); do change $((1 + round % 3)); done
            for round in $(seq 10); do change 9; done
            git switch -qc narrow && change 1
            git switch -qc wide main && change 9
            git switch -q main
            for branch in narrow wide; do
                git update-ref "refs/pull/$branch/merge" "$(git commit-tree -p main -p $branch -m Merge $branch^{tree})"
            done
        """)

    def shell(self, folder, script, status=0, **variables):
        """Runs bash as both services do, and returns what it printed. A status of None takes any."""
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
            cwd=folder, env=self.env | variables, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )
        self.status = done.returncode
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout.strip()

    def assert_valid(self, schema, document):
        """By a service's published schema."""
        (self.home / "document.json").write_text(json.dumps(document))
        self.shell(self.home, f"check-jsonschema --builtin-schema vendor.{schema} document.json")

    def new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.home))

    def builds(self):
        return len((self.home / "builds").read_text().splitlines())
