# Recording with the real profilers, for the interop tests and the benchmarks.
# shellcheck disable=SC2154 # DATA and BUILD are the caller's

# On a busy machine, Go's preemption handler would get many of a hot loop's samples.
export GODEBUG=asyncpreemptoff=1

# find_program PROGRAM PACKAGE: puts on PATH what Debian lacks, such as Lean, or fails. Installing it
# takes micromamba.
find_program() {
    PATH=$PATH:$BUILD/conda/$2/bin
    command -v "$1" >/dev/null ||
        { command -v micromamba >/dev/null && micromamba create -q -y -p "$BUILD/conda/$2" -c conda-forge "$2"; }
}

# Valgrind 3.19 cannot read the DWARF 5 that clang writes by default.
build_shop() {
    "${CC:-cc}" -gdwarf-4 -pthread -o "$1" "$DATA/programs/shop.c"
}

# The same, with enough work for a profiler that samples.
build_long_shop() {
    sed 's/00000)/0000000)/' "$DATA/programs/shop.c" >long.c
    "${CC:-cc}" -g -pthread -o "$1" long.c
}

# build_hoard: makes ./hoard, whose allocations are known.
build_hoard() {
    g++ -gdwarf-4 -o hoard "$DATA/programs/memory/hoard.cc"
}

# callgrind FILE [OPTION ...] COMMAND ...
callgrind() {
    valgrind -q --tool=callgrind --callgrind-out-file="$1" "${@:2}" >/dev/null
}

# xdebug FILE [OPTION ...] SCRIPT ...
xdebug() {
    php -d xdebug.mode=profile -d xdebug.use_compression=0 -d xdebug.output_dir="$PWD" \
        -d xdebug.profiler_output_name="$1" "${@:2}"
}

# These two skip a test where it cannot run. Containers and kernel.perf_event_paranoid may forbid
# perf to record.
needs_perf() {
    perf record -q -e cpu-clock -o /dev/null true 2>/dev/null || skip 'perf may not record here'
}

needs_lean() {
    command -v lean || command -v micromamba || skip 'needs lean, or micromamba to install it'
    find_program lean lean4
}

# Puts py-spy on PATH, behind a script. As it ends, it may find its own child gone, and then fails
# although it has written the profile. It must start Python itself, and not a version manager's shim.
find_py_spy() {
    find_program py-spy py-spy || return
    mkdir -p spy
    ln -sf "$(python3 -c 'import sys; print(sys.executable)')" spy/python3
    printf '#!/bin/bash\n%q "$@" 2>spy.log || grep -q "No child processes" spy.log || ! cat spy.log >&2\n' \
        "$(command -v py-spy)" >spy/py-spy
    chmod +x spy/py-spy
    PATH=$PWD/spy:$PATH
}

needs_py_spy() {
    command -v py-spy || command -v micromamba || skip 'needs py-spy, or micromamba to install it'
    find_py_spy
}

# build_lean FILE [C_OPTION ...]
build_lean() {
    lean -R "$DATA/programs" -c "$1.c" "$DATA/programs/Shop.lean"
    leanc -O2 -o "$1" "${@:2}" "$1.c"
}

# build_nim c|cpp FILE
build_nim() {
    nim "$1" --hints:off -d:release --nimcache:"$PWD/nimcache-$1" -o:"$PWD/$2" "$DATA/programs/shop.nim"
}

# rprof RPROF_OUT RPROFMEM_OUT [SECONDS]
rprof() {
    SCRIPT=$DATA/programs/shop.R Rscript -e 'options(keep.source = TRUE); source(Sys.getenv("SCRIPT"))' "$@"
}
