"""Source transformations that preserve the meaning of a function body in cases.py."""

import itertools
import random
import re

from cases import LOCAL_TYPES, PARAMETER_TYPES
from structures import ROUTER, STRUCTURES, Region, use_range_pipelines

VARIABLE_TYPES = PARAMETER_TYPES | LOCAL_TYPES
HEADER = """#pragma once
#include "absl/cleanup/cleanup.h"
#include "google/cloud/grpc_options.h"
#include "google/cloud/spanner/client.h"
#include "google/cloud/spanner/options.h"
#include "google/spanner/v1/spanner.grpc.pb.h"
#include <coroutine>
#include <expected>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>
#include <thread>
#include <unistd.h>
namespace cloud = google::cloud;
namespace spanner = google::cloud::spanner;
namespace v1 = google::spanner::v1;
struct RowIterator { bool Next(); void Stop(); };
RowIterator Query();
v1::Session Pooled();
std::mutex& Mutex();
bool HasMore();
void Use(bool);
struct EagerTask {
  struct promise_type {
    EagerTask get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
};
inline bool IsPositive(int number) { return number > 0; }
inline bool HasMoreAt(int) { return HasMore(); }
"""
WRAPPERS = ["reference", "helper", "other file", "lambda", "macro", "template", *STRUCTURES]
REWRITES = ["rename", "alias", "range pipeline", "route table", *WRAPPERS]
# These names would mislead an analysis that matched identifiers by spelling.
MISLEADING_NAMES = ["Commit", "Rollback", "Stop", "Close", "CreateSession", "MakeConnection", "Once", "Handle", "guard"]
# Matches a string literal, or a name with its qualifier or member access, so that members are not renamed.
TOKEN = re.compile(r'"[^"]*"|(?:\.|->|::)?\b\w+(?:::\w+)*')
RESULT_TYPE = re.compile(r"([\w:<>]+): ")


def split_regions(text):
    """Yields alternately the text between the outermost regions and the content of such a region."""
    depth, start = 0, 0
    for index, character in enumerate(text):
        depth -= character == "»"
        if character in "«»" and depth == 0:
            yield text[start:index]
            start = index + 1
        depth += character == "«"
    yield text[start:]


def find_free_variables(text):
    declared = re.findall(r"[\w>&] +(\w+) *[=;()]", text)
    return [name for name in VARIABLE_TYPES if re.search(rf"\b{name}\b", text) and name not in declared]


class Variant:
    """A function body after `rewrites`. `texts` has its code for main.cc and for other.cc."""

    def __init__(self, number, body, is_handler, rewrites):
        self.random = random.Random(number)
        self.number = number
        self.rewrites = rewrites
        self.unique_names = (f"Part{number}_{index}" for index in itertools.count())
        self.files = {"main.cc": [], "other.cc": []}
        # Each wrapper gets one region if there are enough. The remaining regions get a random wrapper or none.
        wrappers = [rewrite for rewrite in rewrites if rewrite in WRAPPERS]
        region_count = body.count("«") + 1
        self.region_wrappers = (wrappers + [self.choose(None, *wrappers) for _ in range(region_count)])[:region_count]
        self.random.shuffle(self.region_wrappers)
        if "range pipeline" in rewrites:
            body = use_range_pipelines(body)
        self.define_entry_function(self.wrap_region(body.replace("\n", " "), "main.cc"), is_handler)
        self.texts = self.apply_spelling_rewrites({name: "\n".join(lines) for name, lines in self.files.items()})

    def choose(self, *choices):
        return self.random.choice(choices)

    def define_entry_function(self, body, is_handler):
        declarations = [f"{type_name}& {name}" for name, type_name in PARAMETER_TYPES.items()]
        has_router = "route table" in self.rewrites
        lines = [ROUTER] * has_router
        if is_handler:
            lines += [
                "struct Service : v1::Spanner::Service {",
                "grpc::Status GetSession(grpc::ServerContext*, v1::GetSessionRequest const*, v1::Session*) override {",
                f"{'router.Dispatch(1)' if has_router else 'Serve()'}; return grpc::Status::OK; }}",
                *["Router router; void AddRoutes() { router.Add(1, [this] { Serve(); }); }"] * has_router,
                f"void Serve() {{ {body} }}",
                "; ".join(declarations) + "; };",
            ]
        else:
            if has_router:
                body = f"Router router; router.Add(1, [&] {{ {body} }}); router.Dispatch(1);"
            lines += [f"void Run({', '.join(declarations)}) {{ {body} }}"]
        self.files["main.cc"] += lines

    def wrap_region(self, text, file):
        """Returns the code that replaces the region `text` in `file`, and adds the definitions that it needs."""
        wrapper = self.region_wrappers.pop()
        definition_file = {"main.cc": "other.cc", "other.cc": "main.cc"}[file] if wrapper == "other file" else file
        result_type = RESULT_TYPE.match(text)
        parts = split_regions(text[result_type.end() :] if result_type else text)
        code = "".join(
            self.wrap_region(part, definition_file) if index % 2 else part for index, part in enumerate(parts)
        )
        if wrapper is None:
            return code
        name, variables = next(self.unique_names), find_free_variables(text)
        type_name, body, terminator = (result_type[1], f"return {code};", "") if result_type else ("void", code, ";")
        arguments = ", ".join(variables)
        parameters = ", ".join(f"{VARIABLE_TYPES[variable]}& {variable}" for variable in variables)
        if wrapper == "reference":
            return code if result_type else self.wrap_in_aliases(code, variables)
        if wrapper in STRUCTURES:
            definitions, call = STRUCTURES[wrapper](Region(name, type_name, code, parameters, arguments))
            self.files[file] += definitions
            return call + terminator
        if wrapper == "macro":
            expansion = code if result_type else f"do {{ {code} }} while (0)"
            self.files[file].append(f"#define {name}({arguments}) {expansion}")
        elif wrapper == "lambda":
            return self.wrap_in_lambda(type_name, body, variables) + terminator
        elif wrapper == "template":
            template_parameters = ", ".join([f"class T{index}" for index in range(len(variables))] + ["class = void"])
            parameters = ", ".join(f"T{index}& {variable}" for index, variable in enumerate(variables))
            self.files[file].append(f"template <{template_parameters}> {type_name} {name}({parameters}) {{ {body} }}")
        else:
            linkage = self.choose("", "static ", "inline ") if definition_file == file else ""
            self.files[definition_file].append(f"{linkage}{type_name} {name}({parameters}) {{ {body} }}")
            if definition_file != file:
                self.files[file].append(f"{type_name} {name}({parameters});")
        return f"{name}({arguments}){terminator}"

    def wrap_in_aliases(self, code, variables):
        """Returns `code` in a block that accesses each of `variables` through a reference or a pointer."""
        lines = []
        for variable in variables:
            alias = next(self.unique_names)
            line, access = self.choose(
                (f"auto& {alias} = {variable};", alias), (f"auto* {alias} = &{variable};", f"(*{alias})")
            )
            lines += [line, f"{{ auto& {variable} = {access};"]
        return f"{{ {' '.join(lines)} {code} {'}' * len(variables)} }}"

    def wrap_in_lambda(self, type_name, body, variables):
        capturing = f"[&]() -> {type_name} {{ {body} }}"
        parameters = ", ".join(f"auto& {variable}" for variable in variables)
        generic = f"[]({parameters}) -> {type_name} {{ {body} }}({', '.join(variables)})"
        erased = f"std::function<{type_name}()>({capturing})()"
        return self.choose(capturing + "()", generic, f"std::invoke({capturing})", erased)

    def apply_spelling_rewrites(self, texts):
        aliases, replacements = [], {}
        if "alias" in self.rewrites:
            aliases, replacements = self.make_type_aliases(" ".join(texts.values()))
        if "rename" in self.rewrites:
            names = [*VARIABLE_TYPES, "Run", "Serve", "Service", "row", "request", "undo", "created"]
            new_names = MISLEADING_NAMES + [f"v{self.random.getrandbits(24):x}" for _ in names[len(MISLEADING_NAMES) :]]
            self.random.shuffle(new_names)
            replacements |= dict(zip(names, new_names))
        for file, text in texts.items():
            text = TOKEN.sub(lambda token: replacements.get(token[0], token[0]), text)
            text = re.sub(r"(?m)^[^#].*", lambda line: line[0].replace("; ", ";\n"), text)
            texts[file] = "\n".join([f"namespace variant{self.number} {{", *aliases, text, "}\n"])
        return texts

    def make_type_aliases(self, text):
        lines, replacements = ["namespace sdk_alias = ::google::cloud::spanner;"], {}
        for index, name in enumerate(sorted(set(re.findall(r"\b(?:spanner|v1)::[\w:]+|\bRowIterator\b", text)))):
            unqualified_name = name.rpartition("::")[2]
            forms = []
            if name.startswith("spanner::"):
                forms += [("", f"sdk_alias::{unqualified_name}"), (f"using {name};", unqualified_name)]
            if not re.match("Make|StreamOf", unqualified_name):
                forms += [(f"using Type{index} = {name};", f"Type{index}")]
                forms += [(f"typedef {name} Type{index};", f"Type{index}")]
            line, replacements[name] = self.choose(*forms)
            lines += [line] * bool(line)
        return lines, replacements
