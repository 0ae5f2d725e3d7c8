"""Test fixtures whose project is a Git repository."""

from support.files import create_temp_directory, write_compile_commands
from support.project import ProjectTest
from support.sources import ITERATOR_API

GIT_COMMAND = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]


class RepositoryTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.run_git("init", "--quiet", "--initial-branch=main")
        self.write_files({".gitignore": "compile_commands.json\n.cache\ngenerated/\n"})

    def run_git(self, *arguments):
        """Returns the standard output of the Git command, which must succeed."""
        return self.run_checked(*GIT_COMMAND, *arguments).stdout

    def commit_project(self, files):
        """Writes `files` and the compilation database, and commits the whole work tree."""
        self.write_files(files)
        self.write_database()
        self.run_git("add", "--all")
        self.run_git("commit", "--quiet", "--message=change")

    def assert_new_findings(self, *locations, revision="HEAD"):
        """Asserts that --since reports exactly `locations`, and no warning about the run. Returns the result."""
        result = self.assert_findings(*locations, arguments=["--since", revision])
        self.assertNotIn("warning", result.stderr)
        return result


class TrackedFilesTest(RepositoryTest):
    """Each test chooses the files that Git tracks and the files that the build compiles.

    rows.h is tracked from the start, and `external_directory` is outside the repository.
    """

    def setUp(self):
        super().setUp()
        self.external_directory = create_temp_directory("out side ", self.addCleanup)
        self.track_files(
            {"rows.h": "#pragma once\n" + ITERATOR_API, ".gitignore": "build\ncompile_commands.json\n.cache\n"}
        )

    def track_files(self, files):
        self.write_files(files)
        self.run_git("add", "--force", *files)

    def commit_files(self, files):
        self.track_files(files)
        self.run_git("commit", "--quiet", "--message=base")

    def write_database_for(self, sources, *flags):
        """Writes a compilation database that lists only `sources`."""
        self.sources = sources
        write_compile_commands(self.root, dict.fromkeys(sources, ["c++", f"-I{self.root}", *flags]))
