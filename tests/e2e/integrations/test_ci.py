"""The GitHub Action, the GitLab job and the pre-commit hooks report the findings that a change adds."""

import json
import re
import shutil

from support.environment import BIN_DIRECTORY, CHECK_JSONSCHEMA, DEV_HOME, REPOSITORY_ROOT, make_environment_with_path
from support.findings import parse_warnings
from support.process import run_checked
from support.repository import GIT_COMMAND, RepositoryTest
from support.sources import ITERATOR_API, SMALL_PROJECT, make_leak

CI_DIRECTORY = REPOSITORY_ROOT / "integration/ci"
VALIDATE_COMMAND = [CHECK_JSONSCHEMA, "--builtin-schema"]
BASE_ENVIRONMENT = make_environment_with_path(BIN_DIRECTORY)


def parse_warning_files(output):
    return [warning.file for warning in parse_warnings(output)]


class CiIntegrationTest(RepositoryTest):
    """The staged change adds one finding to the two of the base revision."""

    def setUp(self):
        super().setUp()
        self.commit_project({**SMALL_PROJECT, ".gitignore": "compile_commands.json\n.cache\nbuild\nhome\n"})
        self.base_revision = self.run_git("rev-parse", "HEAD").strip()
        self.write_files({"new.cc": ITERATOR_API + make_leak("Second")})
        self.write_database()
        self.run_git("add", "--all")

    def test_github_workflow_and_action_are_valid(self):
        shutil.copytree(CI_DIRECTORY / "github/action", self.root / ".github/actions/spanner-tidy")
        self.write_files({".github/workflows/spanner-tidy.yml": (CI_DIRECTORY / "github/workflow.yml").read_text()})
        self.run_checked(DEV_HOME / "actionlint/bin/actionlint")
        run_checked(*VALIDATE_COMMAND, "github-actions", CI_DIRECTORY / "github/action/action.yml")

    def test_github_action_annotates_only_new_finding(self):
        runner_temp = self.root / "home"
        runner_temp.mkdir()
        inputs = {"BUILD": ".", "FAIL_ON": "warning", "SINCE": self.base_revision, "BASELINE": ""}
        environment = {
            **BASE_ENVIRONMENT,
            **inputs,
            "RUNNER_TEMP": str(runner_temp),
            "GITHUB_OUTPUT": str(runner_temp / "output"),
        }
        script = ["bash", CI_DIRECTORY / "github/action/analyze.sh"]
        self.assertRegex(self.run_checked(*script, env=environment).stdout, r"^::warning file=new.cc,line=4,[^\n]*\n$")
        self.assertEqual(self.read_file("home/output"), "status=1\n")
        (comment,) = json.loads(self.read_file("home/spanner-tidy.rdjson"))["diagnostics"]
        self.assertIn("rows.Stop();", comment["suggestions"][0]["text"])
        self.assertIn(" 0 parsed", self.run_command(*script, env=environment).stderr)
        self.assertEqual(self.run_command(*script, env={**environment, "SINCE": "absent"}).returncode, 1)

    def test_gitlab_job_fails_on_new_finding_and_reports_all(self):
        run_checked(*VALIDATE_COMMAND, "gitlab-ci", CI_DIRECTORY / "gitlab.yml")
        self.write_files({"build/compile_commands.json": self.read_file("compile_commands.json")})
        script = "\n".join(re.findall(r"- (spanner-tidy .*)", (CI_DIRECTORY / "gitlab.yml").read_text()))
        result = self.run_command(
            "sh", "-ec", script, env={**BASE_ENVIRONMENT, "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.base_revision}
        )
        self.assertEqual((result.returncode, parse_warning_files(result.stdout)), (1, ["new.cc"]))
        self.assertEqual(len(json.loads(self.read_file("gl-code-quality-report.json"))), 3)

    def test_pre_commit_hook_rejects_only_new_finding(self):
        self.write_files(
            {"home/hooks/.pre-commit-hooks.yaml": (REPOSITORY_ROOT / ".pre-commit-hooks.yaml").read_text()}
        )
        for command in [["init"], ["add", "--all"], ["commit", "--message=hooks"], ["tag", "v1"]]:
            self.run_git("-C", "home/hooks", *command)
        hooks = [{"id": "spanner-tidy-new"}, {"id": "spanner-tidy", "stages": ["manual"]}]
        hook_repository = {"repo": str(self.root / "home/hooks"), "rev": "v1", "hooks": hooks}
        self.write_files({".pre-commit-config.yaml": json.dumps({"repos": [hook_repository]})})
        self.run_git("add", "--all")
        environment = {**BASE_ENVIRONMENT, "PRE_COMMIT_HOME": str(self.root / "home/store")}
        self.run_checked("pre-commit", "install", env=environment)

        commit_command = [*GIT_COMMAND, "commit", "-am", "change"]
        rejected = self.run_command(*commit_command, env=environment)
        self.assertEqual((rejected.returncode, parse_warning_files(rejected.stderr)), (1, ["new.cc"]))
        self.write_files({"new.cc": ITERATOR_API})
        self.run_checked(*commit_command, env=environment)
        self.assertEqual(self.run_git("ls-tree", "--name-only", "HEAD", "new.cc"), "new.cc\n")

        full_run = self.run_command("pre-commit", "run", "spanner-tidy", "-a", "--hook-stage=manual", env=environment)
        self.assertEqual((full_run.returncode, full_run.stdout.count("warning:")), (1, 2))
