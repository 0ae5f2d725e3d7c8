"""Runs spanner-tidy as ordinary actions: extract for each file, link, and check for each file."""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

_UnitsInfo = provider(
    "The C++ files of a target and of its dependencies.",
    fields = {"ir_files": "depset of files", "units": "depset of structs"},
)

_DEPENDENCY_ATTRIBUTES = ["deps", "implementation_deps"]
_LOCATION_ATTRIBUTES = ["additional_compiler_inputs", "data", "deps", "hdrs", "srcs"]
_COMPILE_ACTION = "c++-compile"
_SOURCE_EXTENSIONS = ["C", "c++", "cc", "cpp", "cxx"]

def _expand_options(ctx, options):
    """Expands and tokenizes options as the C++ rules do."""
    targets = {
        target.label: target
        for attribute in _LOCATION_ATTRIBUTES
        for target in getattr(ctx.rule.attr, attribute, [])
    }
    arguments = []
    for option in options:
        expanded = ctx.expand_location(option, targets.values()) if "$(" in option else option
        arguments += ctx.tokenize(ctx.expand_make_variables("copts", expanded, {}))
    return arguments

def _get_arguments_and_inputs(target, ctx):
    """Returns the arguments that say how a target's C++ files are compiled, and the files that they may read."""
    rule = ctx.rule.attr
    context = cc_common.merge_compilation_contexts(compilation_contexts = [
        dep[CcInfo].compilation_context
        for dep in [target] + getattr(rule, "implementation_deps", [])
    ])
    toolchain = find_cc_toolchain(ctx)
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
    options = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts
    options += _expand_options(ctx, getattr(rule, "copts", []) + getattr(rule, "cxxopts", []))
    flags = cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = _COMPILE_ACTION,
        variables = cc_common.create_compile_variables(
            feature_configuration = features,
            cc_toolchain = toolchain,
            user_compile_flags = options,
            include_directories = context.includes,
            quote_include_directories = context.quote_includes,
            system_include_directories = depset(
                transitive = [context.system_includes, getattr(context, "external_includes", depset())],
            ),
            preprocessor_defines = depset(
                _expand_options(ctx, getattr(rule, "local_defines", [])),
                transitive = [context.defines],
            ),
        ),
    )
    compiler = cc_common.get_tool_for_action(feature_configuration = features, action_name = _COMPILE_ACTION)
    inputs = depset(
        ctx.files._config + getattr(ctx.rule.files, "additional_compiler_inputs", []),
        transitive = [context.headers, toolchain.all_files],
    )
    return ("--compiler=" + compiler, "--") + tuple(flags), inputs

def _extract_units(target, ctx):
    """Returns a unit for each of the target's own C++ files."""
    sources = [file for file in getattr(ctx.rule.files, "srcs", []) if file.extension in _SOURCE_EXTENSIONS]
    if not sources or CcInfo not in target:
        return []
    arguments, inputs = _get_arguments_and_inputs(target, ctx)
    units = []
    for source in sources:
        name = "{}/{}/{}".format(ctx.label.package, ctx.label.name, source.short_path).replace("../", "").lstrip("/")
        ir_file = ctx.actions.declare_file("{}.spanner-tidy/{}.ir".format(ctx.label.name, name))
        unit = struct(
            name = name,
            source = source,
            arguments = arguments,
            inputs = depset([source], transitive = [inputs]),
            ir_file = ir_file,
        )
        ctx.actions.run(
            executable = ctx.file._tool,
            arguments = ["extract", source.path, "-o", ir_file.path] + list(arguments),
            inputs = unit.inputs,
            outputs = [ir_file],
            use_default_shell_env = True,
            mnemonic = "SpannerTidyExtract",
            progress_message = "Extracting the spanner-tidy IR of " + source.short_path,
        )
        units.append(unit)
    return units

def _link_and_check(ctx, ir_files, units):
    """Links ir_files into an index, and checks units against it. Returns the output groups."""
    directory = ctx.label.name + ".spanner-tidy/"
    reports, failures = [], []
    if units:
        index = ctx.actions.declare_file(directory + "index")
        ctx.actions.run(
            executable = ctx.file._tool,
            arguments = ["link", "-o", index.path, ctx.actions.args().add_all(ir_files).use_param_file("@%s")],
            inputs = ir_files,
            outputs = [index],
            use_default_shell_env = True,
            mnemonic = "SpannerTidyLink",
            progress_message = "Linking the spanner-tidy IR of %{label}",
        )
        for unit in units:
            reports.append(ctx.actions.declare_file(directory + unit.name + ".report"))
            failures.append(ctx.actions.declare_file(directory + unit.name + ".status"))
            ctx.actions.run(
                executable = ctx.file._script,
                arguments = [file.path for file in [reports[-1], failures[-1], ctx.file._tool, unit.source]] +
                            ["--index", index.path] + list(unit.arguments),
                inputs = depset([index], transitive = [unit.inputs]),
                tools = [ctx.file._tool],
                outputs = [reports[-1], failures[-1]],
                use_default_shell_env = True,
                mnemonic = "SpannerTidyCheck",
                progress_message = "Checking the use of Spanner in " + unit.source.short_path,
            )

    def concatenate_files(name, parts, command_suffix):
        output = ctx.actions.declare_file(directory + name)
        part_list = ctx.actions.args().add_all(parts).set_param_file_format("multiline")
        ctx.actions.run_shell(
            command = 'while IFS= read -r part; do cat "$part"; done <"$2" >"$1"' + command_suffix,
            arguments = [output.path, part_list.add("/dev/null").use_param_file("%s", use_always = True)],
            inputs = parts,
            outputs = [output],
            use_default_shell_env = True,
            mnemonic = "SpannerTidyReport",
        )
        return depset([output])

    return OutputGroupInfo(
        spanner_tidy = concatenate_files("passed", failures, '; cat "$1" >&2; test ! -s "$1"'),
        spanner_tidy_report = concatenate_files("report.txt", reports, ""),
    )

def _aspect_impl(target, ctx):
    # Other repositories are third-party code.
    if ctx.label.repo_name:
        return []
    dep_infos = [
        dep[_UnitsInfo]
        for attribute in _DEPENDENCY_ATTRIBUTES
        for dep in getattr(ctx.rule.attr, attribute, [])
        if type(dep) == "Target" and _UnitsInfo in dep
    ]
    own_units = _extract_units(target, ctx)
    info = _UnitsInfo(
        ir_files = depset([unit.ir_file for unit in own_units], transitive = [dep.ir_files for dep in dep_infos]),
        units = depset(own_units, transitive = [dep.units for dep in dep_infos]),
    )

    # How often a library's code runs depends on the program that it is in.
    is_program = ctx.rule.kind in ["cc_binary", "cc_test"]
    return [info, _link_and_check(ctx, info.ir_files, info.units.to_list() if is_program else own_units)]

spanner_tidy_aspect = aspect(
    doc = "The output group spanner_tidy fails on findings, and spanner_tidy_report lists them.",
    implementation = _aspect_impl,
    attr_aspects = _DEPENDENCY_ATTRIBUTES,
    attrs = {
        "_config": attr.label(default = "//:config", allow_files = True),
        "_script": attr.label(default = "//:check.sh", allow_single_file = True),
        "_tool": attr.label(default = "//:tool", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)
