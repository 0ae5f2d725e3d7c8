"""A minimal Language Server Protocol client for spanner-clangd."""

import json
import os
import subprocess
import tempfile
import threading
from pathlib import Path
from urllib.parse import unquote, urlparse

from support.environment import SPANNER_CLANGD

RESPONSE_TIMEOUT_SECONDS = 180


def get_offset(text, line, column):
    """Returns the index in `text` of a zero-based `line` and `column`. The column counts UTF-16 code units."""
    lines = text.split("\n")
    line_prefix = lines[line].encode("utf-16-le")[: 2 * column].decode("utf-16-le")
    return sum(len(previous_line) + 1 for previous_line in lines[:line]) + len(line_prefix)


def get_codes(diagnostics):
    """Returns the sorted codes of `diagnostics`, without those of clangd's own analyses, such as unused includes."""
    return sorted(diagnostic["code"] for diagnostic in diagnostics if diagnostic["source"] != "clangd")


class LspClient:
    """A context manager that starts the server, and asserts that it shuts down with status 0.

    The server builds the index of the Spanner checks only if `builds_index` is true.
    """

    def __init__(self, *flags, program=SPANNER_CLANGD, builds_index=False):
        if not builds_index:
            flags += ("--spanner-index=false",)
        self.log = tempfile.TemporaryFile("w+", errors="replace")
        self.server = subprocess.Popen(
            [program, "--background-index=false", "--pch-storage=memory", "--log=error", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env={**os.environ, "XDG_CONFIG_HOME": os.path.dirname(os.path.abspath(__file__))},
        )
        # Request IDs and document versions come from one sequence.
        self.sequence_number = 0
        self.document_texts = {}
        self.document_diagnostics = {}
        # The values of the $/progress notifications so far.
        self.progress_reports = []
        actions = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}}}
        capabilities = {"publishDiagnostics": {"relatedInformation": True}, "codeAction": actions}
        window = {"workDoneProgress": True}
        self._send_request("initialize", {"capabilities": {"textDocument": capabilities, "window": window}})

    def __enter__(self):
        return self

    def __exit__(self, exception_type, *_):
        with self.log, self.server:
            if exception_type:
                self.server.kill()
                return
            self._send_request("shutdown", None)
            self._send_message("exit", None)
        assert self.server.returncode == 0

    def sync_document(self, path, text=None):
        """Opens the document or replaces its text, by default with that of the file. Returns its diagnostics."""
        text = path.read_text() if text is None else text
        # clangd publishes no diagnostics if the text is unchanged.
        if self.document_texts.get(path) == text:
            return self.document_diagnostics[path]
        self.sequence_number += 1
        document = {"uri": path.as_uri(), "version": self.sequence_number}
        if path in self.document_texts:
            changes = {"contentChanges": [{"text": text}], "wantDiagnostics": True}
            self._send_message("textDocument/didChange", {"textDocument": document, **changes})
        else:
            document |= {"languageId": "cpp", "text": text}
            self._send_message("textDocument/didOpen", {"textDocument": document})
        self.document_texts[path] = text
        self._wait_for_message(lambda message: message.get("params", {}).get("version") == self.sequence_number)
        return self.document_diagnostics[path]

    def save_document(self, path):
        path.write_text(self.document_texts[path])
        self._send_message("textDocument/didSave", {"textDocument": {"uri": path.as_uri()}})

    def wait_until(self, predicate):
        """Processes the server's messages until `predicate`, which takes no argument, returns true."""
        if not predicate():
            self._wait_for_message(lambda _: predicate())

    def wait_for_codes(self, path, expected_codes):
        """Waits until the server, of its own accord, has published `expected_codes` for the open document."""
        self.wait_until(lambda: get_codes(self.document_diagnostics[path]) == expected_codes)

    def get_code_actions(self, path, text_range, diagnostics=()):
        params = {"textDocument": {"uri": path.as_uri()}, "range": text_range, "context": {"diagnostics": diagnostics}}
        return self._send_request("textDocument/codeAction", params)

    def get_quick_fixes(self, path, diagnostic):
        actions = self.get_code_actions(path, diagnostic["range"], [diagnostic])
        return [action for action in actions if action["kind"] == "quickfix"]

    def apply_code_action(self, path, action):
        """Applies the edits of `action` to the document without saving it. Returns the new diagnostics."""
        text = self.document_texts[path]

        def get_span(edit):
            positions = edit["range"]["start"], edit["range"]["end"]
            return [get_offset(text, position["line"], position["character"]) for position in positions]

        (edits,) = action["edit"]["changes"].values()
        edited_text = text
        for edit in reversed(sorted(edits, key=get_span)):
            begin, end = get_span(edit)
            edited_text = edited_text[:begin] + edit["newText"] + edited_text[end:]
        return self.sync_document(path, edited_text)

    def _send_message(self, method, params, **fields):
        self._write_message({"method": method, "params": params, **fields})

    def _write_message(self, fields):
        body = json.dumps({"jsonrpc": "2.0", **fields}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def _send_request(self, method, params):
        """Returns the result in the server's response."""
        self.sequence_number += 1
        self._send_message(method, params, id=self.sequence_number)
        response = self._wait_for_message(
            lambda message: message.get("id") == self.sequence_number and "method" not in message
        )
        return response["result"]

    def _handle_message(self, message):
        method, params = message.get("method"), message.get("params")
        if method == "window/workDoneProgress/create":
            self._write_message({"id": message["id"], "result": None})
        elif method == "$/progress":
            self.progress_reports.append(params["value"])
        elif method == "textDocument/publishDiagnostics":
            self.document_diagnostics[Path(unquote(urlparse(params["uri"]).path))] = params["diagnostics"]

    def _wait_for_message(self, predicate):
        """Returns the first message that satisfies `predicate`, after handling it and those before it."""
        watchdog = threading.Timer(RESPONSE_TIMEOUT_SECONDS, self.server.kill)
        watchdog.start()
        try:
            while header := self.server.stdout.readline():
                self.server.stdout.readline()
                message = json.loads(self.server.stdout.read(int(header.split(b":")[1])))
                self._handle_message(message)
                if predicate(message):
                    return message
        finally:
            watchdog.cancel()
        self.log.seek(0)
        raise AssertionError(f"clangd crashed or timed out (status {self.server.wait()}):\n{self.log.read()[-6000:]}")
