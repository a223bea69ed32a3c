#!/usr/bin/env bats
# Opens our profiles with profiler-cli, which is the Firefox Profiler's own importer and call tree.
load ../helpers
load producers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
    # It holds a socket, whose path must be short.
    PROFILER_CLI_SESSION_DIR=$(mktemp -d /tmp/fx.XXXXXX)
    export PROFILER_CLI_SESSION_DIR PROFILER_CLI_NO_SYMBOLICATE=1
    PATH=$NODE_PATH/.bin:$PATH
}

teardown() {
    profiler-cli stop --all
    rm -rf "$PROFILER_CLI_SESSION_DIR"
    [[ ! ${server-} ]] || kill "$server"
}

# open_profile FILE|URL. Without a symbol server of ours, it would ask Mozilla's. On a busy machine
# `load` gives up waiting, while its daemon goes on loading.
open_profile() {
    profiler-cli stop --all
    profiler-cli load "$1" --session viewer --symbol-server http://127.0.0.1:9 3>&- && return
    for _ in {1..60}; do
        viewer status && return
        sleep 1
    done
    return 1
}

viewer() {
    profiler-cli "$@" --session viewer --json
}

# viewed_stacks [OPTION ...]: the call tree of a track, as collapsed stacks.
viewed_stacks() {
    viewer thread samples-top-down --max-lines 100000 "$@" | jq -r 'def stacks($above):
        .children[] | ($above + [.name]) as $stack
        | (select(.selfSamples > 0) | "\($stack | join(";")) \(.selfSamples)"), stacks($stack);
        .regularCallTree | stacks([])' | LC_ALL=C sort
}

# The self and the total cost of each function, by the viewer and by collapsed-report.
viewed_costs() {
    viewer thread functions --limit "$1" | jq -r '.functions[] | "\(.name) \(.selfSamples) \(.totalSamples)"' | LC_ALL=C sort
}

reported_costs() {
    collapsed-report --json --top 0 "$1" | jq -r '.functions[] | "\(.name) \(.self) \(.inclusive)"' | LC_ALL=C sort
}

@test "a recording's call tree is exact, for all threads and for each" {
    build_shop prog
    cg-record --lines -o run -- ./prog
    collapsed2fxprof run >profile.json
    open_profile profile.json
    same "$(prof2collapsed --no-header run | LC_ALL=C sort)" "$(viewed_stacks | collapsed-filter --no-header | LC_ALL=C sort)"
    same "$(prof2collapsed --threads run | sed -n 's/^.thread tid=2.;//p' | LC_ALL=C sort)" \
        "$(viewed_stacks --thread t-2 | collapsed-filter --no-header | LC_ALL=C sort)"
}

@test "the source view has the cost of each line" {
    build_shop prog
    cg-record --lines -o run -- ./prog
    collapsed2fxprof --source run >profile.json
    open_profile profile.json
    tax=$(viewer thread functions --search tax | jq -r '.functions[] | select(.name == "tax").functionHandle')
    cost=$(collapsed-report --lines --json --top 0 run | jq '.functions[] | select(.name == "tax" and .line == 11).self')
    same "$cost sink += i;" "$(viewer function annotate "$tax" --mode src |
        jq -r '.srcAnnotation.lines[] | select(.lineNumber == 11) | "\(.selfSamples) \(.sourceText | ltrimstr("        "))"')"
}

@test "times, bytes and caveats reach the viewer" {
    collapsed2fxprof --unit us <<<'main;tax 1500' >time.json
    open_profile time.json
    gives 'main;tax 1.5' viewed_stacks
    same tracing-ms "$(viewer thread samples-top-down | jq -r .weightType)"
    rows '# unit: bytes' '# caveat: incomplete, so cost is missing' 'main 9' | collapsed2fxprof --gzip >size.json.gz
    open_profile size.json.gz
    same bytes "$(viewer thread samples-top-down | jq -r .weightType)"
    profiler-cli profile meta --session viewer >panel
    grep -F 'incomplete: the profile is cut off' panel
    grep -F 'Timeline: none' panel
}

@test "samply serves the file" {
    command -v samply || command -v micromamba || skip 'needs samply, or micromamba to install it'
    find_program samply samply
    collapsed2fxprof --gzip <<<'main;tax 3' >profile.json.gz
    samply load --no-open profile.json.gz </dev/null >log 2>&1 3>&- &
    server=$!
    for _ in {1..600}; do grep -q symbolServer= log && break || sleep 0.1; done
    url=$(sed -n 's|.*/from-url/\([^/]*\)/.*|\1|p' log)
    open_profile "$(printf '%b' "${url//%/\\x}")"
    gives 'main;tax 3' viewed_stacks
}

@test "a recording of Lean opens whole" {
    needs_lean
    cg-record -o run -- lean -j1 "$DATA/programs/Proof.lean"
    collapsed2fxprof run >profile.json
    open_profile profile.json
    viewed_costs 300 >viewed
    same 300 "$(wc -l <viewed)"
    same '' "$(LC_ALL=C comm -23 viewed <(reported_costs run))"
}

@test "the output of lean-profile and of fxprof-demangle opens, with readable names" {
    needs_lean
    needs_perf
    find_program samply samply
    build_lean shop
    lean-profile --no-open -o profile.json.gz -- ./shop 400000
    open_profile profile.json.gz
    viewed_costs 100 | grep '^Shop\.Rule\.apply'
    collapsed2fxprof --mangled <<<'l_Shop_main;l_Shop_total___boxed 2' | fxprof-demangle >readable.json
    open_profile readable.json
    gives 'Shop.main;Shop.total [boxed] 2' viewed_stacks
}
