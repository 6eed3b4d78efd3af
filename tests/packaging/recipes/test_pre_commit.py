""".pre-commit-hooks.yaml, under the real pre-commit."""

import os
import shutil
from pathlib import Path

import yaml
from scratch import CHECKOUT, Scratch, recipe

WIDE = "for file in pay/*; do echo 'more();' >>$file; done"


class Hooks(Scratch):
    def install(self, project, **hook):
        source = self.new_folder()
        shutil.copy(CHECKOUT / ".pre-commit-hooks.yaml", source)
        commit = self.shell(source, "git init -qb main; git add -A; git commit -qm Hooks; git rev-parse HEAD")
        config = recipe("Before each commit")
        config["repos"][0] |= {"repo": str(source), "rev": commit}
        config["repos"][0]["hooks"][0] |= hook
        (project / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
        return self.shell(project, "pre-commit install; git add -A; git commit -m 'Check commits'")

    def test_it_stops_a_wide_commit_and_no_other(self):
        self.install(self.origin)
        said = self.shell(self.origin, f"{WIDE}; touch pay/new{{1..9}}.rs README.md; git add README.md; git commit -m Docs")
        self.assertIn("edits no source file", said)
        self.assertIn("where an alarm is on", self.shell(self.origin, "git commit -am Wide", 1))
        self.assertIn("1 source file", self.shell(self.origin, "git commit -m Narrow pay/f1.rs"))
        self.assertEqual(self.builds(), 1)

    def test_an_installed_tornado_lets_a_young_repository_commit_but_not_with_a_wrong_argument(self):
        self.env["PATH"] += os.pathsep + str(Path(self.env["TORNADO"]).parent)
        young = self.new_folder()
        self.shell(young, "git init -qb main")
        self.assertIn("Not judged", self.install(young, id="tornado-system"))
        config = yaml.safe_load((young / ".pre-commit-config.yaml").read_text())
        config["repos"][0]["hooks"][0]["args"] = ["--fail-on=nonsense"]
        (young / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
        self.assertIn("nonsense", self.shell(young, "git commit -am Mistake", 1))
        self.assertEqual(self.builds(), 0)
