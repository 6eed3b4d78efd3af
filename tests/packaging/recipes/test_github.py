"""action.yml's steps, in the checkout that actions/checkout makes by default."""

import re
import shutil

import yaml
from scratch import CHECKOUT, Scratch, recipe

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())


class Action(Scratch):
    def job(self, branch, **inputs):
        """Returns the log and the summary. The exit status is left in `status`."""
        work, temp = self.new_folder(), self.home / "temp"
        shutil.rmtree(temp, ignore_errors=True)
        temp.mkdir()
        commit = self.shell(self.origin, f"git rev-parse refs/pull/{branch}/merge")
        self.shell(work, f"""
            git init -q && git remote add origin file://{self.origin}
            git fetch -q --no-tags --prune --depth=1 origin +{commit}:refs/remotes/pull/1/merge
            git checkout -q --force refs/remotes/pull/1/merge
        """)
        variables = {
            "GITHUB_ACTIONS": "true", "GITHUB_BASE_REF": "main", "GITHUB_SHA": commit,
            "GITHUB_WORKSPACE": str(work), "GITHUB_ACTION_PATH": str(CHECKOUT),
            "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64", "RUNNER_TEMP": str(temp),
            **{f"GITHUB_{name}": str(temp / name) for name in ["OUTPUT", "PATH", "STEP_SUMMARY"]},
        }
        known = {f"inputs.{name}": inputs.get(name, it["default"]) for name, it in ACTION["inputs"].items()}
        known["runner.temp"] = str(temp)

        def filled(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: known[found[1]], text)

        log = ""
        for step in ACTION["runs"]["steps"]:
            if "if" in step and known[step["if"].removesuffix(" != 'true'")] == "true":
                continue
            if "uses" in step:
                path, saved = filled(step["with"]["path"]), self.home / filled(step["with"]["key"])
                if "/save@" in step["uses"]:
                    shutil.copytree(path, saved, symlinks=True)
                elif saved.exists():
                    shutil.copytree(saved, path, symlinks=True)
                outputs = {"cache-hit": str(saved.exists()).lower()}
            else:
                (temp / "OUTPUT").write_text("")
                own = {name: filled(value) for name, value in step.get("env", {}).items()}
                folder = work / filled(step.get("working-directory", "."))
                log += self.shell(folder, step["run"], status=None, **variables, **own) + "\n"
                outputs = dict(line.split("=") for line in (temp / "OUTPUT").read_text().splitlines())
                if self.status != 0:
                    break
            known |= {f"steps.{step.get('id')}.outputs.{name}": it for name, it in outputs.items()}
        self.assertTrue((temp / "STEP_SUMMARY").exists(), log)
        return log, (temp / "STEP_SUMMARY").read_text()

    def test_it_judges_a_shallow_checkout_and_builds_once_even_if_the_check_fails(self):
        log, summary = self.job("wide")
        self.assertEqual(self.status, 1, log)
        self.assertRegex(log, r"(?m)^::error file=pay/f\d.rs,line=\d\d+,.*where an alarm is on")
        self.assertIn("9 source files", summary)

        log, summary = self.job("narrow")
        self.assertEqual(self.status, 0, log)
        self.assertIn("against origin/main", summary)

        log, _ = self.job("wide", **{"fail-on": "none"})
        self.assertEqual((self.status, self.builds()), (0, 1), log)

    def test_the_runner_obeys_none_of_the_branchs_text_and_then_shows_the_annotations(self):
        self.shell(self.origin, """
            git switch -q wide
            printf '[[history.dismissed]]\\ncommits = ["1234567"]\\nreason = "##[warning]planted"\\n' >tornado.toml
            git add -A && git commit -qm Settings
            git update-ref refs/pull/wide/merge "$(git commit-tree -p main -p wide -m Merge wide^{tree})"
        """)
        tokens = set()
        for _ in range(2):
            log, summary = self.job("wide")
            stopped = re.search(r"(?ms)^::stop-commands::(\w{32})\n(.*)^::\1::$", log)
            self.assertTrue(stopped, log)
            self.assertIn("planted", summary)
            self.assertEqual(stopped[2], summary)
            # What follows is read as commands, so each line has to be one of tornado's own.
            obeyed = log[stopped.end():].strip().splitlines()
            self.assertTrue(obeyed, log)
            for line in obeyed:
                self.assertRegex(line, r"^::(error|warning|notice) ")
            tokens.add(stopped[1])
        self.assertEqual(len(tokens), 2, "a branch could guess the token, and resume commands")

    def test_the_action_and_the_workflow_are_valid_and_answer_a_merge_queue(self):
        workflow = recipe("On GitHub")
        # YAML 1.1 reads the key `on` as true.
        workflow["on"] = workflow.pop(True)
        self.assertLessEqual({"pull_request", "merge_group"}, set(workflow["on"]))
        self.assert_valid("github-workflows", workflow)
        self.assert_valid("github-actions", ACTION)
