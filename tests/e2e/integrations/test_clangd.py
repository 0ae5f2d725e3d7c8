"""spanner-clangd reports findings and offers fixes, over LSP and in Neovim."""

import os
import random
import re
import unittest

from support.checks import FIXABLE_CHECKS
from support.environment import BIN_DIRECTORY, DEV_HOME, REPOSITORY_ROOT, SDK_FLAGS, make_environment_with_path
from support.levels import get_check_levels
from support.lsp import LspClient, get_codes
from support.project import ProjectTest
from support.repository import RepositoryTest
from support.samples import get_every_check_project, get_example_project, remove_fork
from support.sources import CONNECTION_API, ITERATOR_API, PROJECT_RULES, SMALL_PROJECT, make_leak

PER_REQUEST_CLIENT = "spanner-per-request-client"
NON_SINGLETON_CLIENT = "spanner-non-singleton-client"
UNSTOPPED_ITERATOR = "spanner-unstopped-iterator"
# Each round uses another random seed.
TYPING_ROUND_COUNT = int(os.environ.get("SPANNER_TYPING_ROUNDS", 1))


def generate_typing_states(text, round_count):
    """Yields incomplete versions of `text`, as they occur while the code below its includes is typed."""
    start = text.index("\n", text.rindex("#include"))
    for seed in range(round_count):
        generator = random.Random(seed)
        split_offsets = sorted({start, len(text), *generator.sample(range(start, len(text)), 12)})
        chunks = [text[begin:end] for begin, end in zip(split_offsets, split_offsets[1:])]
        # First the file is typed from top to bottom. Then each chunk is incomplete while the others are present.
        yield from (text[:offset] for offset in split_offsets)
        for index, chunk in enumerate(chunks):
            chunk_prefix = chunk[: generator.randrange(len(chunk))]
            yield text[:start] + "".join([*chunks[:index], chunk_prefix, *chunks[index + 1 :]])
            deletion_offset = generator.randrange(start, len(text))
            yield text[:deletion_offset] + text[deletion_offset + generator.randint(1, 12) :]


class SdkProjectTest(unittest.TestCase):
    def assert_survives_typing(self, editor, path):
        expected = get_codes(editor.sync_document(path))
        for text in generate_typing_states(path.read_text(), TYPING_ROUND_COUNT):
            try:
                editor.sync_document(path, text)
            except AssertionError as error:
                self.fail(f"{error}\non this text:\n{text}")
        self.assertEqual(get_codes(editor.sync_document(path)), expected)

    def test_example_findings_are_reported_and_fixed(self):
        orders, report = get_example_project() / "service/orders.cc", get_example_project() / "report/main.cc"
        with LspClient() as editor:
            diagnostics = editor.sync_document(orders)
            self.assertEqual(get_codes(diagnostics), ["spanner-missing-defer", "spanner-per-request-client"])
            (connection_finding,) = (
                diagnostic for diagnostic in diagnostics if diagnostic["code"] == "spanner-per-request-client"
            )
            self.assertIn("handlers.cc", str(connection_finding["relatedInformation"]))

            (leak_finding,) = editor.apply_code_action(orders, editor.get_quick_fixes(orders, connection_finding)[0])
            self.assertEqual(leak_finding["code"], "spanner-missing-defer")
            self.assertEqual(
                get_codes(editor.apply_code_action(orders, editor.get_quick_fixes(orders, leak_finding)[0])), []
            )
            self.assert_survives_typing(editor, orders)

            # Only the iterator's header shows that its destructor does not stop it.
            self.assertEqual(
                get_codes(editor.sync_document(report)), ["spanner-non-singleton-client", UNSTOPPED_ITERATOR]
            )
            self.assert_survives_typing(editor, report)

    def test_every_check_is_reported_with_its_quick_fix(self):
        path = get_every_check_project() / "every_check.cc"
        with LspClient() as editor:
            diagnostics = [
                diagnostic for diagnostic in editor.sync_document(path) if diagnostic["source"] == "clang-tidy"
            ]
            severities = {"error": 1, "warning": 2, "advice": 3}
            self.assertEqual(
                {(diagnostic["code"], diagnostic["severity"]) for diagnostic in diagnostics},
                {(name, severities[level]) for name, level in get_check_levels().items()},
            )
            diagnostics = editor.sync_document(path, remove_fork(path.read_text()))
            self.assertGreaterEqual(
                {diagnostic["code"] for diagnostic in diagnostics if editor.get_quick_fixes(path, diagnostic)},
                FIXABLE_CHECKS,
            )
            self.assert_survives_typing(editor, path)


class SettingsTest(ProjectTest):
    # One of clangd's default checks also has a finding in this file.
    SOURCE = "#include <stddef.h>\n" + ITERATOR_API + make_leak("F") + "namespace n { int x; }\nnamespace unused = n;\n"

    def get_reported_codes(self, files, *flags):
        self.write_files({"a.cc": self.SOURCE, ".clangd": None, ".clang-tidy": None, **files})
        with LspClient(*flags) as editor:
            return get_codes(editor.sync_document(self.root / "a.cc"))

    def test_user_configuration_overrides_default_checks(self):
        default_check = "misc-unused-alias-decls"
        for files, flags, expected in [
            ({}, [], [default_check, UNSTOPPED_ITERATOR]),
            ({}, ["--enable-config=false"], [default_check, UNSTOPPED_ITERATOR]),
            ({}, ["--clang-tidy=false"], []),
            ({".clang-tidy": "Checks: '-*,bugprone-*'"}, [], [UNSTOPPED_ITERATOR]),
            ({".clang-tidy": f"Checks: '{default_check},-{UNSTOPPED_ITERATOR}'"}, [], [default_check]),
            ({".clang-tidy": "Checks: '-*,spanner-missing-defer'"}, [], []),
            ({".clangd": "Diagnostics: {ClangTidy: {Remove: '*'}}"}, [], []),
            ({".clangd": f"Diagnostics: {{Suppress: {UNSTOPPED_ITERATOR}}}"}, [], [default_check]),
            ({"a.cc": self.SOURCE.replace("= Query();", "= Query(); // NOLINT")}, [], [default_check]),
        ]:
            self.assertEqual(self.get_reported_codes(files, *flags), expected, (files, flags))

    def test_generic_lambda_that_only_a_header_calls_is_analyzed(self):
        source = f"#include <functional>\n{ITERATOR_API}"
        source += "std::function<int(int)> count = [](auto) -> int { auto rows = Query(); return rows.Next(); };\n"
        # This lambda would not compile for the type for which it is only tested.
        source += "auto size = [](auto text) -> int { return text.size(); };\n"
        source += "static_assert(std::is_invocable_v<decltype(size), int>);\n"
        self.assertEqual(self.get_reported_codes({"a.cc": source}), [UNSTOPPED_ITERATOR])

    def test_clangd_refactorings_remain_available(self):
        self.write_files({"a.cc": "auto x = 1;\n"})
        with LspClient() as editor:
            editor.sync_document(self.root / "a.cc")
            text_range = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 4}}
            self.assertIn("Replace with deduced type", str(editor.get_code_actions(self.root / "a.cc", text_range)))

    def test_index_is_found_through_symlinked_database(self):
        self.write_files({**SMALL_PROJECT, "out/.keep": ""})
        self.write_database()
        (self.root / "compile_commands.json").rename(self.root / "out/compile_commands.json")
        (self.root / "compile_commands.json").symlink_to("out/compile_commands.json")
        path = self.root / "factory.cc"
        with LspClient() as editor:
            self.assertEqual(get_codes(editor.sync_document(path)), ["spanner-non-singleton-client"])
            self.run_tidy("-p", "out")
            self.assertEqual(get_codes(editor.sync_document(path, path.read_text() + "\n")), [PER_REQUEST_CLIENT])

    def test_title_of_quick_fix_names_the_edit(self):
        self.write_files({"rows.cc": ITERATOR_API + make_leak("F")})
        self.write_database(*SDK_FLAGS)
        with LspClient() as editor:
            (diagnostic,) = editor.sync_document(self.root / "rows.cc")
            (fix,) = editor.get_quick_fixes(self.root / "rows.cc", diagnostic)
        self.assertRegex(fix["title"], "^(add|release) ")

    def test_documented_neovim_setup_reports_and_fixes_finding(self):
        setup = re.search(r"```lua\n(.*?)```", (REPOSITORY_ROOT / "docs/editors.md").read_text(), re.S)[1]
        script = """
            vim.cmd.edit("rows.cc")
            local function wait_for_count(expected)
              assert(vim.wait(60000, function() return #vim.diagnostic.get(0, {severity = 2}) == expected end))
            end
            wait_for_count(1)
            local diagnostic = vim.diagnostic.get(0, {severity = 2})[1]
            io.write(diagnostic.code)
            vim.api.nvim_win_set_cursor(0, {diagnostic.lnum + 1, diagnostic.col})
            vim.lsp.buf.code_action({apply = true, context = {only = {"quickfix"}}})
            wait_for_count(0)
            vim.cmd.write()
        """
        self.write_files({"rows.cc": ITERATOR_API + make_leak("F"), "init.lua": setup, "edit.lua": script})
        self.write_database(*SDK_FLAGS)
        xdg_variables = {f"XDG_{kind}_HOME": str(self.root / "home") for kind in ["CONFIG", "STATE", "DATA", "CACHE"]}
        command = [DEV_HOME / "nvim/bin/nvim", "--headless", "-n", "-u", "init.lua", "-l", "edit.lua"]
        result = self.run_command(*command, env={**make_environment_with_path(BIN_DIRECTORY), **xdg_variables})
        self.assertEqual((result.stdout, result.returncode), (UNSTOPPED_ITERATOR, 0), result.stderr)
        self.assert_findings()


class BackgroundIndexTest(RepositoryTest):
    """No command runs before the editor. Whether a handler calls the factory decides which check reports it."""

    WITHOUT_HANDLER = "void Ping();\n"

    def test_saved_handler_changes_finding_in_other_open_files(self):
        header_text = "#pragma once\n" + CONNECTION_API + "inline void Poll() { Connect().Ping(); }\n"
        factory_text = '#include "poll.h"\nvoid Ping() {\n  Connect().Ping();\n  Poll();\n}\n'
        self.commit_project(
            {**SMALL_PROJECT, "poll.h": header_text, "factory.cc": factory_text, "handler.cc": self.WITHOUT_HANDLER}
        )
        factory, header, handler = (self.root / name for name in ["factory.cc", "poll.h", "handler.cc"])
        with LspClient(builds_index=True) as editor:
            editor.sync_document(factory)
            editor.wait_until(lambda: any(report["kind"] == "end" for report in editor.progress_reports))
            first, *_, last = editor.progress_reports
            self.assertEqual((first["kind"], first["title"]), ("begin", "Indexing Spanner calls"))
            self.assertEqual(last, {"kind": "end", "message": "done"})
            self.assertEqual(get_codes(editor.sync_document(header)), [NON_SINGLETON_CLIENT])

            editor.sync_document(handler, SMALL_PROJECT["handler.cc"])
            editor.save_document(handler)
            editor.wait_for_codes(header, [PER_REQUEST_CLIENT])
            editor.wait_until(lambda: set(get_codes(editor.document_diagnostics[factory])) == {PER_REQUEST_CLIENT})
            self.assertIn("handler.cc", str(editor.document_diagnostics[factory][0]["relatedInformation"]))

    def test_index_follows_git_and_the_database(self):
        self.commit_project({**SMALL_PROJECT, "handler.cc": self.WITHOUT_HANDLER})
        self.commit_project(SMALL_PROJECT)
        self.write_files({".cache/spanner-tidy/index": "the index of another version"})
        factory = self.root / "factory.cc"
        with LspClient(builds_index=True) as editor:
            self.assertIn(get_codes(editor.sync_document(factory)), [[NON_SINGLETON_CLIENT], [PER_REQUEST_CLIENT]])
            editor.wait_for_codes(factory, [PER_REQUEST_CLIENT])
            self.run_git("reset", "--hard", "HEAD~")
            editor.wait_for_codes(factory, [NON_SINGLETON_CLIENT])
            self.write_files({"new.cc": SMALL_PROJECT["handler.cc"]})
            self.write_database()
            editor.wait_for_codes(factory, [PER_REQUEST_CLIENT])

    def test_open_header_has_findings_of_its_instantiations(self):
        header_text = CONNECTION_API + "template <typename T> void Poll(T) { Connect().Ping(); }\n"
        handler_text = '#include "poll.h"\nnamespace api { void Get() { Poll(1); } }\n'
        self.commit_project({".spanner-tidy.yaml": PROJECT_RULES, "poll.h": header_text, "handler.cc": handler_text})
        with LspClient(builds_index=True) as editor:
            editor.sync_document(self.root / "poll.h")
            editor.wait_for_codes(self.root / "poll.h", [PER_REQUEST_CLIENT])

    def test_failed_run_is_reported(self):
        self.commit_project({**SMALL_PROJECT, "rows.cc": SMALL_PROJECT["rows.cc"] + "broken"})
        with LspClient(builds_index=True) as editor:
            editor.sync_document(self.root / "factory.cc")
            editor.wait_for_codes(self.root / "factory.cc", [PER_REQUEST_CLIENT])
            editor.wait_until(lambda: editor.progress_reports[-1]["kind"] == "end")
            self.assertIn("not analyzed", editor.progress_reports[-1]["message"])
            editor.log.seek(0)
            self.assertIn("rows.cc: not analyzed, because it does not compile", editor.log.read())
