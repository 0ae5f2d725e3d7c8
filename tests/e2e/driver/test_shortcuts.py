"""Sharing user headers, skipping files and omitting instantiations change no finding, note or fix.

The projects include no standard header, so that most runs take a fraction of a second.
"""

import itertools

from support.environment import SDK_FLAGS
from support.project import ProjectTest
from support.sources import CONNECTION_API, ITERATOR_API, PROJECT_RULES, make_leak

# The driver estimates from its size whether a header is worth precompiling.
PADDING = f"/*{' ' * 1_000_000}*/\n"
PING = "Connect().Ping();"
VENDOR_HEADER = f"""#pragma once
{PADDING}namespace vendor {{
template <class T, class... Arguments> T* Make(Arguments... arguments) {{ return new T(arguments...); }}
template <class T> void Process() {{ T().Process(); }}
template <class F> void Apply(F function) {{ function(0); }}
}}
"""


class ShortcutTest(ProjectTest):
    def write_project(self, files, **options):
        """Writes `files`, in which each header gets an include guard, and the files that all projects have."""
        self.write_files({".spanner-tidy.yaml": PROJECT_RULES + "exclude: ['vendor/**']", "vendor/v.h": VENDOR_HEADER})
        self.write_files({"db.h": f"#pragma once\n{CONNECTION_API}{ITERATOR_API}"})
        self.write_files({"api.cc": "namespace api { void F() {} }"})
        self.write_files({name: "#pragma once\n" * name.endswith(".h") + text for name, text in files.items()})
        self.write_database("-isystem", "vendor", *SDK_FLAGS, **options)

    def assert_locations(self, *locations):
        result = self.assert_matches_exhaustive()
        self.assertEqual(result.locations, list(locations), result.output)
        return result


class ProjectPchTest(ShortcutTest):
    """Three files include common.h and more.h. The file odd.cc includes common.h, followed by its own code."""

    def assert_isolated(self, header, code, *locations, common=""):
        files = {f"{name}.cc": '#include "common.h"\n#include "more.h"\n' for name in "abc"}
        files["common.h"] = f'#include <v.h>\n#include "db.h"\n{common}\n{PADDING}'
        self.write_project(files | {"more.h": header, "odd.cc": f'#include "common.h"\n{code}\n'})
        result = self.assert_locations(*locations)
        self.assertGreaterEqual(result.get_count("built"), 2)
        return result

    def test_macro_of_another_file_is_not_defined(self):
        self.assert_isolated("#define QUIET\n", f"#ifndef QUIET\nvoid F() {{ {PING} }}\n#endif", "odd.cc:3")

    def test_macro_is_not_defined_before_its_header(self):
        code = f'#ifndef QUIET\nvoid F() {{ {PING} }}\n#endif\n#include "more.h"'
        self.assert_isolated("#define QUIET\n", code, "odd.cc:3")

    def test_macro_defined_before_include_takes_effect(self):
        header = f"#ifdef LOUD\ninline void F() {{ {PING} }}\n#endif\n"
        self.assert_isolated(header, '#define LOUD\n#include "more.h"\n#undef LOUD', "more.h:3")

    def test_overload_of_another_file_is_not_selected(self):
        code = f"void F() {{ if constexpr (sizeof(Pick(1)) == 1) {PING} }}"
        self.assert_isolated("int Pick(int);\n", code, "odd.cc:2", common="char Pick(long);")

    def test_name_of_another_file_does_not_conflict(self):
        self.assert_isolated("struct Own {};\n", f"struct Own {{ Own() {{ {PING} }} }};", "odd.cc:2")

    def test_namespace_member_of_another_file_is_hidden(self):
        header = "namespace n { struct Own {}; constexpr int kSize = 1; int Pick(int); }\nnamespace { int unused; }\n"
        code = (
            "namespace n { constexpr int kSize = sizeof(Pick(1)); } namespace { constexpr int kOne = 1; } "
            f"namespace n {{ struct Own {{ Own() {{ if constexpr (kSize == kOne) {PING} }} }}; }}"
        )
        self.assert_isolated(header, code, "odd.cc:2", common="namespace n { char Pick(long); }")

    def test_header_included_in_namespace_has_its_own_functions(self):
        header = f"inline void G() {{ {PING} }}\n"
        result = self.assert_isolated(header, 'namespace api {\n#include "more.h"\n}', "more.h:2", "more.h:2")
        self.assertIn("per-request-client", result.output)

    def test_missing_include_remains_an_error(self):
        self.assertEqual(self.assert_isolated("struct Other {};\n", "Other other;").status, 2)

    def test_conflicting_headers_leave_others_shared(self):
        self.write_files({f"{name}.cc": '#include "common.h"\n#include "rival.h"\n' for name in "xy"})
        self.write_files({"rival.h": f"#pragma once\nstruct Own {{ void G() {{ {PING} }} }};\n"})
        self.assert_isolated("struct Own {};\n", "", "rival.h:2")

    def test_conflicting_third_party_headers_leave_others_shared(self):
        for name in "xy":
            self.write_files({f"vendor/{name}.h": "#pragma once\nstruct Vendor {};\n"})
            self.write_files({f"{name}.cc": f'#include "common.h"\n#include <{name}.h>\n'})
        self.assertEqual(self.assert_isolated("", "").get_count("built"), 2)

    def test_templates_of_shared_header_are_analyzed(self):
        common = "\n".join(f"template <class T> struct {name} {{ void Process() {{ {PING} }} }};" for name in "ABC")
        header = "inline void G() { vendor::Process<A<int>>(); }\n"
        code = "void F() { vendor::Process<B<int>>(); }"
        self.assert_isolated(header, code, "common.h:4", "common.h:5", common=common)

    def test_finding_in_shared_header_has_fix(self):
        result = self.assert_isolated(f'#include "db.h"\ninline {make_leak("Leak")}', "", "more.h:4")
        self.assertIn("+++ ", result.stdout)

    def test_edit_of_shared_header_rebuilds_only_project_pch(self):
        self.assert_isolated("inline void G() {}\n", "")
        self.write_files({"more.h": f"#pragma once\ninline void G() {{ {PING} }}\n"})
        edited = self.assert_locations("more.h:2")
        self.assertEqual([edited.get_count(label) for label in ("parsed", "built")], [3, 1])
        self.write_files({"b.cc": self.read_file("b.cc") + "int n;\n"})
        edited = self.assert_locations("more.h:2")
        self.assertEqual([edited.get_count(label) for label in ("parsed", "built")], [1, 0])


class ProjectPchFixTest(ShortcutTest):
    """Several files share common.h. The file odd.cc has a finding with a fix, which depends on that header."""

    GUARD = "template <class F> struct Defer { F f; Defer(F f) : f(f) {} ~Defer() { f(); } };\n"
    GUARD_USE = "void Other() { Defer done([] {}); }\n"

    def get_diff(self, code, **headers):
        files = {f"{name}.cc": '#include "common.h"\n#include "more.h"\n' for name in "abc"}
        files |= {"common.h": f'#include <v.h>\n#include "db.h"\n{headers.get("common", "")}\n{PADDING}'}
        self.write_project(files | {"more.h": headers.get("more", ""), "odd.cc": f'#include "common.h"\n{code}'})
        cold = self.assert_matches_exhaustive()
        self.assertEqual(cold.get_count("built"), 2)
        # After an edit, the fix is built from the AST that also gives the IR.
        self.write_files({"odd.cc": self.read_file("odd.cc") + "int edited;\n"})
        self.assertIn("+++ ", self.assert_matches_exhaustive().stdout)
        return cold.stdout

    def test_fix_uses_guard_of_shared_header(self):
        self.assertIn("Defer ", self.get_diff(make_leak("Leak") + self.GUARD_USE, common=self.GUARD).split("@@")[-1])

    def test_fix_does_not_use_guard_that_is_included_later(self):
        diff = self.get_diff(make_leak("Leak") + '#include "more.h"\n' + self.GUARD_USE, more=self.GUARD)
        self.assertNotRegex(diff, r"\n\+.*Defer")

    def test_fix_uses_alias_of_shared_header_only_if_it_is_included(self):
        code = "namespace db { int n; }\nint m = db::n;\n" + make_leak("Leak")
        self.assertNotRegex(self.get_diff(code, more="namespace absl {}\nnamespace db = absl;\n"), r"\n\+.*db::")
        self.write_files({"common.h": self.read_file("common.h") + "namespace absl { extern int n; }\n"})
        self.write_files({"common.h": self.read_file("common.h") + "namespace base = absl;\n"})
        self.write_files({"odd.cc": '#include "common.h"\nint m = base::n;\n' + make_leak("Leak")})
        self.assertRegex(self.assert_matches_exhaustive().stdout, r"\n\+.*base::")


class ParseServerTest(ShortcutTest):
    """With one job, one server parses all files."""

    def assert_served(self, *locations):
        result = self.run_tidy("-j1")
        self.assertEqual(result.output, self.run_tidy("--exhaustive").output)
        self.assertEqual(result.locations, list(locations), result.output)
        return result

    def write_units(self, code, **options):
        files = {f"{name}.cc": f'#include <v.h>\n#include "db.h"\n{code}\n' for name in "abcd"}
        self.write_project(files, **options)

    def test_each_file_has_its_own_macros_and_search_path(self):
        self.write_files({"loud/mode.h": f"static void G() {{ {PING} }}\n", "quiet/mode.h": ""})
        flags = {"a.cc": ["-Iquiet", "-DON"], "b.cc": ["-Iloud"], "c.cc": ["-Iquiet"], "d.cc": ["-Iquiet", "-DON"]}
        self.write_units(f"#include <mode.h>\n#ifdef ON\nstatic void F() {{ {PING} }}\n#endif", file_flags=flags)
        self.assertEqual(self.assert_served("a.cc:5", "d.cc:5", "mode.h:1").get_count("on shared"), 5)

    def test_error_in_one_file_does_not_affect_the_next(self):
        self.write_units(f"static void F() {{ {PING} }}")
        self.write_files({"b.cc": self.read_file("b.cc") + 'int broken = "";\n'})
        result = self.run_tidy("-j1")
        self.assertEqual([result.get_count(label) for label in ("on shared", "failed")], [4, 1])
        self.assertEqual(result.output, self.run_tidy("--exhaustive").output)

    def test_first_pch_has_the_headers_of_files_that_are_requested_later(self):
        self.write_files({"vendor/http.h": f"#pragma once\n/*{' ' * 200_000}*/\n"})
        caller = "#include <v.h>\n#include <http.h>\nvoid Load();\nnamespace api { static void Get() { Load(); } }\n"
        self.write_files({f"caller{number}.cc": caller for number in range(16)})
        self.write_files({"load.cc": f'#include <v.h>\n#include "db.h"\nvoid Load() {{ {PING} }}\n'})
        self.write_units("")
        result = self.assert_served("load.cc:3")
        self.assertEqual([result.get_count(label) for label in ("on shared", "built")], [21, 1])


class ScanUpdateTest(ShortcutTest):
    def setUp(self):
        super().setUp()
        self.write_files({"vendor/macro.h": f"#pragma once\n#define CHECK_HEALTH {PING}\n"})
        self.write_files({"vendor/undef.h": "#pragma once\n#undef CHECK_HEALTH\n#define CHECK_HEALTH\n"})
        includes = '#include <v.h>\n#include <macro.h>\n#include "db.h"\n'
        files = {f"{name}.cc": includes + "#include <undef.h>\n" for name in "abc"}
        self.write_project(files | {"odd.cc": includes, "plain.cc": "void G() {}\n"})
        self.assert_locations()

    def append_code(self, name, code):
        self.write_files({name: self.read_file(name) + code})

    def test_edit_below_directives_is_analyzed(self):
        self.append_code("odd.cc", f"void F() {{ {PING} }}\n")
        self.assertEqual(self.assert_locations("odd.cc:4").get_count("on shared"), 1)

    def test_first_use_of_macro_has_the_definition_of_the_file(self):
        self.append_code("odd.cc", "void F() { CHECK_HEALTH }\n")
        self.assert_locations("odd.cc:4")

    def test_new_include_becomes_a_dependency(self):
        self.write_files({"late.h": ""})
        self.append_code("odd.cc", '#include "late.h"\n')
        self.assert_locations()
        self.write_files({"late.h": f"void F() {{ {PING} }}\n"})
        self.assert_locations("late.h:1")

    def test_new_seed_identifier_selects_the_file(self):
        self.append_code("plain.cc", ITERATOR_API + make_leak("Leak"))
        self.assertIn("unstopped-iterator", self.assert_matches_exhaustive().output)


class HeaderOwnershipTest(ShortcutTest):
    LOAD = f'#include "db.h"\nvoid Load() {{ {PING} }}\n'

    def write_includers(self, header, **options):
        files = {f"{name}.cc": '#include "h.h"\n' for name in "abc"}
        self.write_project(files | {"h.h": f"void Load();\n{header}\n", "load.cc": self.LOAD}, **options)

    def assert_per_request(self, skipped_count):
        result = self.assert_locations("load.cc:2")
        self.assertIn("per-request-client", result.output)
        self.assertEqual(result.get_count("skipped"), skipped_count)

    def test_declaration_is_no_reason_to_parse(self):
        self.write_includers("")
        self.assertEqual(self.assert_locations("load.cc:2").get_count("skipped"), 3)

    def test_inline_function_needs_one_includer(self):
        self.write_includers("namespace api { inline void Get() { Load(); } }")
        self.assert_per_request(skipped_count=3)

    def test_each_variant_needs_one_includer(self):
        header = "namespace api { inline void Get() { if (LOUD) Load(); } }"
        self.write_includers(header, file_flags={"a.cc": ["-DLOUD=0"], "b.cc": ["-DLOUD=0"], "c.cc": ["-DLOUD=1"]})
        self.assert_per_request(skipped_count=2)

    def test_template_needs_every_includer(self):
        self.write_includers("namespace api { template <class T> void Get() { Load(); } }")
        self.write_files({"c.cc": '#include "h.h"\ntemplate void api::Get<int>();\n'})
        self.assert_per_request(skipped_count=1)

    def test_next_includer_replaces_one_that_does_not_compile(self):
        self.write_includers("namespace api { inline void Get() { Load(); } }")
        self.write_files({"a.cc": '#include "h.h"\nint broken = "";\n'})
        for _ in "cold", "warm":
            self.assertIn("per-request-client", self.assert_matches_exhaustive().output)


class VirtualCallTest(ShortcutTest):
    def test_only_callers_that_can_reach_override_are_parsed(self):
        self.write_project(
            {
                "service.h": "struct Service { virtual ~Service() {} virtual void Run() = 0; };\n",
                "timer.h": '#include "service.h"\nstruct Timer : Service { void Run() override; };\n',
                "timer.cc": '#include "timer.h"\nvoid Timer::Run() {}\n'
                'void Tick(Timer& timer) { for (;;) timer.Run(); }\n',
                "store.cc": f'#include "db.h"\n#include "service.h"\n'
                f"struct Store : Service {{ void Run() override {{ {PING} }} }};\n",
                "alias.h": '#include "service.h"\nusing Handle = Service*;\n',
                "start.cc": '#include "alias.h"\nnamespace api { void Start(Handle handle) { handle->Run(); } }\n',
            }
        )
        result = self.assert_locations("store.cc:3")
        self.assertIn("start.cc:2", result.output)
        self.assertEqual(result.get_count("skipped"), 2)

    def test_implicit_call_of_begin_is_found(self):
        self.write_project(
            {
                "rows.h": "struct Rows { int* begin(); int* end(); };\n",
                "rows.cc": f'#include "db.h"\n#include "rows.h"\nint* Rows::begin() {{ {PING} return nullptr; }}\n',
                "sum.cc": '#include "rows.h"\nnamespace api { void Sum(Rows& rows) { for (int n : rows) {} } }\n',
            }
        )
        self.assertIn("per-request-client", self.assert_locations("rows.cc:3").output)


class StoredCallableTest(ShortcutTest):
    """Work is stored in a slot in post.cc. Only slot.cc and serve.cc show that a handler runs it."""

    def write_slot_project(self, work):
        self.write_project(
            {
                "slot.h": "struct Slot { void (*work)(); void Fire(); };\n",
                "slot.cc": '#include "slot.h"\nvoid Slot::Fire() { work(); }\n',
                "serve.cc": '#include "slot.h"\nnamespace api { void Get(Slot& slot) { slot.Fire(); } }\n',
                "post.cc": f'#include "db.h"\n#include "slot.h"\n{work}\n'
                "void Post(Slot& slot) { slot.work = Work; }\nnamespace api { void Idle() {} }\n",
            }
        )

    def test_dispatcher_of_callable_that_connects_is_parsed(self):
        self.write_slot_project(f"void Work() {{ {PING} }}")
        self.assertIn("per-request-client", self.assert_locations("post.cc:3").output)

    def test_dispatcher_is_skipped_if_no_check_asks_how_often_it_runs(self):
        self.write_slot_project("RowIterator& GetRows(); void Work() { GetRows().Next(); }")
        self.assertEqual(self.assert_locations().get_count("skipped"), 3)


class FreeFunctionTest(ShortcutTest):
    def test_method_of_same_name_is_no_reason_to_parse(self):
        self.write_project(
            {
                "run.cc": f'#include "db.h"\nvoid Run() {{ {PING} }}\n',
                "timer.cc": "struct Timer { void Run(); };\nvoid Timer::Run() {}\nvoid Tick(Timer& t) { t.Run(); }\n",
                "serve.cc": "void Run();\nnamespace api { void Get() { Run(); } }\n",
            }
        )
        result = self.assert_locations("run.cc:2")
        self.assertIn("per-request-client", result.output)
        self.assertEqual(result.get_count("skipped"), 2)


class ThirdPartyArgumentTest(ShortcutTest):
    def test_only_files_that_can_name_the_argument_are_parsed(self):
        self.write_project(
            {
                "vendor/message.h": "struct Message {};\nMessage Receive();\n",
                "task.h": "template <class T> struct Task { Task(T); void Run(); };\n",
                "run.cc": '#include "db.h"\n#include "task.h"\n#include <message.h>\n'
                f"template <> void Task<Message>::Run() {{ {PING} }}\n",
                "other.cc": '#include "task.h"\nvoid Tick() { Task(1).Run(); }\n',
                "serve.cc": '#include "task.h"\n#include <message.h>\n'
                "namespace api { void Get() { Task(Receive()).Run(); } }\n",
            }
        )
        result = self.assert_locations("run.cc:4")
        self.assertIn("per-request-client", result.output)
        self.assertEqual(result.get_count("skipped"), 2)


class RepeatedHeaderTest(ShortcutTest):
    def test_scan_sees_each_effect_of_header_without_guard(self):
        features = """#include <v.h>
#if !defined(HAS_A) && defined(ENABLE_A)
#define HAS_A
#endif
#undef ENABLE_A
#if LEVEL > 1
#define HAS_B
#endif
#define HAS_C
"""
        include = "#include <features.inc>\n"
        changes = {"A": "#define ENABLE_A\n", "B": "#define BASE 2\n", "C": "#undef HAS_C\n"}
        files = {"vendor/features.inc": features}
        for name, change in changes.items():
            files[f"{name}.h"] = f'#include "db.h"\nvoid {name}() {{ {PING} }}\n'
            files[f"{name}.cc"] = (
                f'#define LEVEL BASE\n{include * 4}{change}{include}#ifdef HAS_{name}\n#include "{name}.h"\n#endif\n'
            )
        self.write_project(files)
        self.assert_locations("A.h:3", "B.h:3", "C.h:3")


class InstantiationTest(ShortcutTest):
    def test_generic_template_is_instantiated_for_spanner_argument(self):
        header = "template <class T> struct Job { void Process() { T::Open().Next(); } };\n"
        uses = """#include <v.h>
#include "db.h"
#include "job.h"
RowIterator Query();
struct Source { static RowIterator Open() { return Query(); } };
void Run() { vendor::Process<Job<Source>>(); }
"""
        self.write_project({"job.h": header, "uses.cc": uses})
        self.assertIn("unstopped-iterator", self.assert_matches_exhaustive().output)

    def test_generic_lambda_is_instantiated_unless_it_only_compares(self):
        self.write_files({"vendor/s.h": "template <class T, class F> constexpr void Visit(T& t, F f) { f(t); }\n"})
        uses = f"""#include <s.h>
#include "db.h"
void Calls(int n) {{ Visit(n, [](auto) {{ {PING} }}); }}
void Compares(int n) {{ Visit(n, [](auto a) {{ return a < 1; }}); }}
struct Flag {{ template <class T> bool operator<(T) {{ {PING} return true; }} }};
void ComparesOwnType(Flag flag) {{ Visit(flag, [](auto a) {{ return a < 1; }}); }}
"""
        self.write_project({"uses.cc": uses})
        self.assert_locations("uses.cc:3", "uses.cc:5")

    def test_comparator_is_instantiated_if_it_may_call_user_code(self):
        vendor = """#pragma once
namespace vendor {
struct Time {};
template <class A, class B> struct Pair { A key; B value; };
}
namespace std { template <class T, class F> void sort(T* first, T* last, F less) { less(*first, *last); } }
"""
        key = "struct Key { %s };\nstruct Item { Key key; };"
        free_operator = "inline bool operator<(Key, Key) { return Less(); }"
        time_operator = "inline bool operator<(vendor::Time, vendor::Time) { return Less(); }"
        cases = {
            "member operator": key % "bool operator<(Key const&) const { return Less(); }",
            "friend operator": key % f"friend {free_operator}",
            "free operator": key % "" + free_operator,
            "rewritten operator": key % "" + "inline int operator<=>(Key, Key) { return Less(); }",
            "conversion": key % "operator int() const { return Less(); }",
            "base class": "struct Base { bool operator<(Base) const { return Less(); } };"
            "struct Key : Base {}; struct Item { Key key; };",
            "enumeration": f"enum class Key {{}}; struct Item {{ Key key; }}; {free_operator}",
            "third-party template": f"struct Key {{}}; using Item = vendor::Pair<Key, int>; {free_operator}",
            "third-party namespace": f"struct Item {{ vendor::Time key; }}; namespace vendor {{ {time_operator} }}",
            "third-party type": f"using Item = vendor::Pair<vendor::Time, int>; {time_operator}",
        }
        uses = """#include "item.h"
namespace api { void Get(Item* p) { std::sort(p, p + 9, [](auto a, auto b) { return a.key < b.key; }); } }
"""
        load = f'#include "db.h"\nbool Less() {{ {PING} return true; }}\n'
        for name, header in cases.items():
            with self.subTest(name):
                item = f"#include <sort.h>\nbool Less();\n{header}\n"
                files = {"vendor/sort.h": vendor, "item.h": item, "uses.cc": uses, "load.cc": load}
                self.write_project(files, file_flags={"uses.cc": ["-std=c++20"]})
                result = self.assert_locations("load.cc:2")
                self.assertIn("per-request-client", result.output)
                self.assertEqual(result.get_count("failed"), 0)

    def test_template_that_only_third_party_code_calls_is_instantiated(self):
        vendor = """#pragma once
namespace testing {
template <class T> void CallMember() { T().Handle(0); }
template <class T> void CallSpecialization() { T().template Handle<int>(); }
template <class T> void CallFunction() { Encode(0, T()); }
template <class T> void Compare() { (void)(T() == T()); }
template <class T> void Create() { T(); }
template <class T> struct List {};
}
"""
        body = f"{{ {PING} return true; }}"
        encode = f"template <class J> auto Encode(J, Item const&) {body}"
        cases = {
            "member": (f"struct Item {{ template <class T> bool Handle(T) {body} }};", "CallMember"),
            "explicit argument": (f"struct Item {{ template <class T> bool Handle() {body} }};", "CallSpecialization"),
            "friend": (f"struct Item {{ template <class J> friend bool Encode(J, Item) {body} }};", "CallFunction"),
            "free function": (f"struct Item {{}}; {encode}", "CallFunction"),
            "enumeration": (f"enum Item {{}}; {encode}", "CallFunction"),
            "container": (f"struct Key {{}}; using Item = testing::List<Key>; {encode}", "CallFunction"),
            "inline namespace": (f"inline namespace v1 {{ struct Item {{}}; }} {encode}", "CallFunction"),
            "after a use": (
                f"struct Item {{}}; inline void Use() {{ vendor::Make<Item>(); }} {encode}",
                "CallFunction",
            ),
            "field": (f"template <class T> struct A {{ bool b = [] {body}(); }}; using Item = A<int>;", "Create"),
            "generic operator": (f"struct Item {{}}; template <class T> bool operator==(T, T) {body}", "Compare"),
        }
        for (name, (header, caller)), scope in itertools.product(cases.items(), ("", "shop")):
            with self.subTest(name, namespace=scope):
                header = f"namespace {scope} {{ {header} }}" if scope else header
                includes = '#include <v.h>\n#include <calls.h>\n#include "db.h"\n'
                files = {"vendor/calls.h": vendor, "item.h": f"{includes}{header}\n{PADDING}"}
                files["uses.cc"] = f'#include "item.h"\nvoid Run() {{ testing::{caller}<{scope}::Item>(); }}\n'
                # The header is parsed with its includer at first, and then comes from a project PCH.
                for other_code in ("", '#include "item.h"\n'):
                    self.write_project(files | {f"{other}.cc": other_code for other in "abc"})
                    self.assert_locations("item.h:5")

    def test_inspector_is_instantiated_unless_it_receives_a_value_type(self):
        files = {
            "vendor/test.h": "namespace testing { template <class T> void Compare(T t) { (void)(t == t); } }\n",
            "box.h": "template <class T> struct Box { bool operator==(Box) { return T::Open().Next(); } };\n",
            "uses.cc": """#include <test.h>
#include "db.h"
#include "box.h"
RowIterator Query();
struct Source { static RowIterator Open() { return Query(); } };
void Run() { testing::Compare(Box<Source>()); }
""",
        }
        self.write_project(files)
        self.assert_locations("box.h:2")
        self.write_files({".spanner-tidy.yaml": self.read_file(".spanner-tidy.yaml") + "\nnames: {value_types: [Box]}"})
        self.assertEqual(self.run_tidy().locations, [])

    def test_constant_expression_can_use_a_function_that_run_time_code_used_first(self):
        vendor = "template <class T> struct Box { int size = 0; constexpr void Add() { ++size; } };\n"
        self.write_files({"vendor/box.h": vendor})
        uses = f"""#include <box.h>
#include "db.h"
struct Item {{ ~Item(); }};
void Fill(Box<Item>& box) {{ box.Add(); }}
constexpr int GetSize() {{ Box<Item> box; box.Add(); return box.size; }}
void F() {{ if constexpr (GetSize() == 1) {PING} }}
"""
        self.write_project({"uses.cc": uses})
        self.assert_locations("uses.cc:6")

    def test_generic_templates_are_instantiated_where_they_matter(self):
        header = """#include <v.h>
void A(), B(), C(), D();
template <class T> struct Constructed { explicit Constructed(T) { A(); } };
struct Converted { template <class T> explicit Converted(T) { B(); } };
template <class T> struct Functor { void operator()(T) { C(); } };
template <class T> struct Member { Member() { D(); } };
struct Holder { Member<int> member; };
namespace api { template <class T> struct Handler { virtual void Get() { E(T()); } }; }
"""
        uses = """#include "generic.h"
namespace api { void Use() { vendor::Apply(Functor<int>()); } }
struct Tag {};
void E(Tag);
void Create() { vendor::Make<Constructed<int>>(1), vendor::Make<Converted>(1), vendor::Make<Holder>(); }
void Register() { vendor::Make<api::Handler<Tag>>(); }
"""
        definitions = "".join(f"void {name} {{ {PING} }}\n" for name in ("A()", "B()", "C()", "D()", "E(struct Tag)"))
        self.write_project(
            {"generic.h": header, "uses.cc": uses, "load.cc": '#include "db.h"\nstruct Tag {};\n' + definitions}
        )
        self.assertRegex(self.assert_matches_exhaustive().output, r"load.cc:7:.*per-request-client")
