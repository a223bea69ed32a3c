# Makes the benchmarks' inputs in the current directory, each once.

# once FILE COMMAND ...: the command writes FILE.tmp.
once() {
    [[ -s $1 ]] && return
    echo "making $1" >&2
    "${@:2}"
    mv "$1.tmp" "$1"
}

# repeated FILE MEGABYTES: whole copies, up to that size.
repeated() {
    local copies=$(($2 * 1000000 / $(wc -c <"$1") + 1))
    while ((copies--)); do cat "$1"; done
}

record_lean() {
    callgrind lean.cg.tmp "${LEAN[@]}"
}

record_perf() {
    build_lean lean-shop -fno-omit-frame-pointer
    perf record -q -e cpu-clock -F 10000 -g -o lean.data ./lean-shop 4000000 >/dev/null
    perf script -i lean.data >lean.perf.tmp
}

record_compiler() {
    local common=$DATA/../../common
    perf record -q -e cpu-clock -F 20000 -g -o gcc.data gcc -O2 -S -I "$common" "$common"/{graph,stacks,summary}/*.c
    perf script -i gcc.data >gcc.perf.tmp
}

record_nim() {
    build_nim cpp nim-shop
    callgrind nim-once.cg ./nim-shop
    repeated nim-once.cg 50 >nim.cg.tmp
}

record_r() {
    rprof R-once.out R-memory.out 3
    sed '1d; /^#File/d' R-once.out >R-samples
    repeated R-samples 17 | cat R-once.out - >R.out.tmp
}

record_java() {
    java -XX:StartFlightRecording=settings=profile,filename=javac-once.jfr,jdk.ExecutionSample#period=1ms \
        -XX:FlightRecorderOptions=stackdepth=2048 "$DATA/../bench/Compile.java" "$DATA/programs/Shop.java" >/dev/null
    repeated javac-once.jfr 20 >javac.jfr.tmp
}

# lean-profile does all but the demangling, which is what is to be timed.
record_samply() {
    mkdir -p undemangled
    # shellcheck disable=SC2016 # the stand-in expands it
    printf '#!/bin/bash\ncat "${!#}"\n' >undemangled/fxprof-demangle
    chmod +x undemangled/fxprof-demangle
    PATH=$PWD/undemangled:$PATH lean-profile -q -n -o samply-once.json -- lean "$DATA/programs/Proof.lean"
    jq -c --argjson copies $((53000000 / $(wc -c <samply-once.json) + 1)) \
        '.threads |= [range($copies) as $_ | .[]]' samply-once.json >samply.json.tmp
}

# record_tsc cpu|heap INTERVAL
record_tsc() {
    node "--$1-prof" "--$1-prof-interval" "$2" "--$1-prof-name" "tsc.$1profile.tmp" \
        "$BUILD/node/node_modules/typescript/lib/tsc.js" --project "$DATA/../../scripts/node"
}

record_py_spy() {
    find_py_spy
    py-spy record --rate 500 -f speedscope -o py-spy-once.json -- python3 "$DATA/../bench/reformat.py" >/dev/null
    jq -c --argjson copies $((25000000 / $(wc -c <py-spy-once.json) + 1)) \
        '.profiles |= [range($copies) as $_ | .[]]' py-spy-once.json >py-spy.json.tmp
}

# At this interval pyinstrument's command can mistake its own start-up for the script, and write only
# that. Its library does not.
record_pyinstrument() {
    find_program pyinstrument pyinstrument
    "$(dirname "$(command -v pyinstrument)")/python3" - "$DATA/../bench/reformat.py" >pyinstrument.json.tmp <<'END'
import runpy, sys, pyinstrument.renderers
with pyinstrument.Profiler(interval=0.0001) as profiler:
    runpy.run_path(sys.argv[1])
print(profiler.output(pyinstrument.renderers.SpeedscopeRenderer(show_all=True)))
END
}

make_inputs() {
    if ! find_program lean lean4 || ! find_program samply samply; then
        echo "bench: put lean and samply on PATH, or micromamba to install them" >&2
        exit 1
    fi
    # The real program, and not elan's stand-in for it.
    LEAN=("$(lean --print-prefix)/bin/lean" -j1 "$DATA/programs/Proof.lean")
    gcc -E "$DATA/programs/shop.c" >shop.i
    # shellcheck disable=SC2034 # run uses it
    CC1=("$(gcc -print-prog-name=cc1)" -quiet -O2 shop.i -o shop.s)
    once lean.cg record_lean
    once xdebug.cg xdebug xdebug.cg.tmp "$DATA/programs/shop.php" 29
    once recorded.cg cg-record -o recorded.cg.tmp "${LEAN[@]}"
    once lean.perf record_perf
    once gcc.perf record_compiler
    once nim.cg record_nim
    once R.out record_r
    once javac.jfr record_java
    once samply.json record_samply
    once tsc.cpuprofile record_tsc cpu 50
    once tsc.heapprofile record_tsc heap 512
    once py-spy.json record_py_spy
    once pyinstrument.json record_pyinstrument
    # NpsConverter takes no comments.
    cg2collapsed -q --no-header lean.cg >lean.folded
    cg2collapsed -q --no-header recorded.cg >recorded.folded
    collapsed-filter recorded.cg >recorded.tree
    collapsed2pprof lean.folded >lean.pb.gz
    nm -D "$(lean --print-prefix)/lib/lean/libleanshared.so" >lean.symbols
    shape perf 100000 >random.perf
    shape stacks 100000 >random.folded
}
