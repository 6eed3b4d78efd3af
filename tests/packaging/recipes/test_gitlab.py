"""The manual's job, in the checkout that a runner makes for merged results."""

import shutil

from scratch import Scratch, recipe


class Job(Scratch):
    def job(self, branch, status):
        job, work = recipe("On GitLab")["tornado"], self.new_folder()
        self.assertEqual((job["variables"]["GIT_DEPTH"], job["cache"]["when"]), (0, "always"))
        self.shell(work, f"""
            git init -q && git remote add origin file://{self.origin}
            git fetch -q origin +refs/pull/{branch}/merge:refs/pipelines/1 '+refs/heads/*:refs/remotes/origin/*'
            git checkout -fq refs/pipelines/1
        """)
        (path,), saved = job["cache"]["paths"], self.home / "cache"
        if saved.exists():
            shutil.copytree(saved, work / path, symlinks=True)
        log = self.shell(
            work, "\n".join(job["before_script"] + job["script"]), status,
            GITLAB_CI="true", CI_PROJECT_DIR=str(work), CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main",
            CI_MERGE_REQUEST_TARGET_BRANCH_SHA=self.shell(work, "git rev-parse HEAD^1"),
            **{name: str(value) for name, value in job["variables"].items()},
        )
        if not saved.exists():
            shutil.copytree(work / path, saved, symlinks=True)
        return log

    def test_it_builds_once_and_its_cache_is_no_part_of_the_change(self):
        self.assertIn("where an alarm is on", self.job("wide", 1))
        self.assertIn("touches 1 source file and", self.job("narrow", 0))
        self.assertEqual(self.builds(), 1)
        self.assert_valid("gitlab-ci", recipe("On GitLab"))
