"""spanner-verify parses its arguments and input files, and names the cause of each error in them."""

import json

from support.verify import WORKLOAD, VerifyTest, requires_emulator, run_verify

BOM = "\ufeff"


class ArgumentTest(VerifyTest):
    def test_invalid_argument_error_names_cause(self):
        for arguments, text in {
            "": "no command to run",
            "true": "put '--' before the command 'true'",
            "--embeded -- true": "unknown option '--embeded'",
            "--report -- true": "--report needs a value",
            "--session-quota=0 -- true": "positive integer, not '0'",
            "--session-latency 50 -- true": "a duration from 1ms to 1h",
            "--ddl schema.sql -- true": "--ddl needs --database",
            "--rows rows.json -- true": "--rows needs --embedded",
            "--random-faults 101 -- true": "a percentage from 1 to 100",
            "--seed 2 -- true": "--seed needs --random-faults",
            "compare one.json": "two reports",
        }.items():
            with self.subTest(arguments=arguments):
                self.assert_error(run_verify(*arguments.split()), text)

    def test_arguments_after_double_dash_are_passed_to_command(self):
        self.assertEqual(run_verify("--embedded", "--", "echo", "a", "--help").stdout, "a --help\n")
        self.assertIn("usage:", run_verify("--help").stdout)

    def test_unwritable_report_fails_before_command_runs(self):
        path = self.directory / "absent/report.json"
        result = run_verify("--embedded", "--report", path, "--", "echo", "ran")
        self.assert_error(result, path)
        self.assertEqual(result.stdout, "")


class RowsFileTest(VerifyTest):
    def test_bom_and_crlf_are_accepted(self):
        text = json.dumps(self.ROWS, indent=2).replace("secret-row", "Zoë").replace("\n", "\r\n")
        run = self.record_run(["--embedded", "--rows", self.write_file("r.json", BOM + text)], WORKLOAD, "query")
        self.assertEqual(run.stdout, "Zoë\n")

    def test_invalid_file_error_names_file_and_cause(self):
        def make_rows_file(**overrides):
            result = {"match": "m", "columns": ["Id INT64"], "rows": [[1]], **overrides}
            return json.dumps({"format": 1, "results": [result]})

        for content, cause in (
            ("{\n,", "line 2"),
            ('{"format": 2}', '"format": 1'),
            ("[" * 100000, "nested too deeply"),
            (make_rows_file().encode("utf-16"), "not UTF-8"),
            (make_rows_file(match=None), "result 1: type must be string"),
            (make_rows_file(repaet=2), 'unknown key "repaet"'),
            (make_rows_file(columns=["Id"]), "like 'Id INT64'"),
            (make_rows_file(rows=[[1, 2]]), "one value for each column"),
            (make_rows_file(rows=[["one"]]), "'one' is not a valid value for column 'Id INT64'"),
        ):
            with self.subTest(cause=cause):
                path = self.write_file("bad.json", content)
                self.assert_error(run_verify("--embedded", "--rows", path, "--", "true"), path, cause)


class SchemaFileTest(VerifyTest):
    @requires_emulator
    def test_comments_quotes_and_crlf_are_parsed(self):
        schema = (
            BOM + "-- It's a comment; and so is this:\r\n"
            "CREATE TABLE T (Id INT64, /* ; */ Name STRING(MAX)) PRIMARY KEY (Id);;\r\n"
            "insert T (Id, Name) values (1, 'Zoë; -- \\' #') # no semicolon"
        )
        run = self.record_run(self.make_emulator_options(schema), WORKLOAD, "query")
        self.assertEqual(run.stdout, "Zoë; -- ' #\n")

    @requires_emulator
    def test_rejected_statement_error_names_line(self):
        options = self.make_emulator_options(self.SCHEMA + "\n\nCREATE TABEL U;")
        self.assert_error(run_verify(*options, "--", "true"), "schema.sql:4: ")

    def test_unterminated_quote_error_names_line(self):
        options = self.make_emulator_options("\nINSERT T (Name) VALUES ('a);")
        self.assert_error(run_verify(*options, "--", "true"), "schema.sql:2: a quote")
