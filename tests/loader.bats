#!/usr/bin/env bats
# Every tool that reads stacks reads every format, and tells it by its content.
load helpers
load jfr

TEXT_FORMATS=(callgrind fxprof v8 speedscope dhat massif tree rprof nimprof perf collapsed)
FORMATS=(nps jfr pprof webgrind "${TEXT_FORMATS[@]}")

# A profile of each format, in a file of that name, and in NAME.stacks what its converter makes of it.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cp "$DATA/shop.xdebug" callgrind
    sed 's/"l_/"/g' "$DATA/fxprof/v70.json" >fxprof
    cp "$DATA/Rprof.out" rprof
    cp "$DATA/profile_results.txt" nimprof
    cp "$DATA/shop.perf" perf
    cp "$DATA/shop.cpuprofile" v8
    prof2collapsed --format v8 v8 >v8.stacks
    for format in speedscope dhat massif; do
        cp "$DATA/shop.$format" $format
        prof2collapsed --format $format $format >$format.stacks
    done
    cg2collapsed callgrind | tee collapsed callgrind.stacks tree.stacks >collapsed.stacks
    collapsed2nps -q collapsed >nps
    collapsed2pprof collapsed | gzip -d >pprof
    collapsed-filter callgrind >tree
    jfr_shop | assemble_jfr >jfr
    rows '# unit: 10 ms' '# event: cpu' 'shop.Shop.main 1' 'shop.Shop.main;shop.Shop.tax 2' >jfr.stacks
    rows 'events: Ir' fn=main '1 2' cfn=tax 'calls=1 1' '1 3' fn=tax '1 3' >small
    cg2collapsed small >webgrind.stacks
    cg2webgrind small >webgrind
    for format in nps pprof fxprof rprof nimprof perf; do
        "${format}2collapsed" $format >$format.stacks
    done
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
    ln -s "$BATS_FILE_TMPDIR"/* .
}

# reads FORMAT ARGUMENT ...: the stacks are those of that format's profile, and there is no warning.
reads() {
    prof2collapsed --strict --quiet "${@:2}" | diff -u "$1.stacks" -
}

# A call graph in which main calls each of these once.
graph_of() {
    rows 'events: Ir' fn=main
    printf 'cfn=%s\ncalls=1 1\n1 1\n' "$@"
    printf 'fn=%s\n1 1\n' "$@"
}

# names COMMAND ...: the functions in the JSON that it writes, sorted.
names() {
    "$@" --json | jq -r '[.functions[].name] | sort | join(", ")'
}

@test "each format is read from a file, from a pipe, gzipped, and under --format" {
    for format in "${FORMATS[@]}"; do
        reads "$format" "$format"
        reads "$format" < <(cat "$format")
        reads "$format" < <(gzip <"$format")
        reads "$format" --format "$format" "$format"
    done
}

@test "every loader goes by the content, and not by the file's name" {
    gzip <perf >in.json
    for name in $(loaders); do
        command=("$name" --strict --quiet)
        [[ $name != collapsed-diff ]] || command+=(perf)
        "${command[@]}" in.json | cmp - <("${command[@]}" --format perf perf)
    done
}

@test "CRLF, a byte-order mark and blank lines hide no text format" {
    for format in "${TEXT_FORMATS[@]}"; do
        sed $'s/$/\r/' "$format" | reads "$format"
        printf '\357\273\277' | cat - "$format" | reads "$format"
        (rows '' ' ' && sed G "$format") | reads "$format"
    done
}

@test "a program's output ahead of the profile is passed over, however long" {
    rows 'Opening the shop' 'sold 12' '' 'done.' >short
    seq -f 'order %.0f is packed' 8000 >long
    (($(wc -c <long) > 100000))
    for format in "${TEXT_FORMATS[@]}"; do
        for ahead in short long; do
            echo "$format after $ahead"
            cat $ahead "$format" | prof2collapsed | diff -u "$format.stacks" -
        done
    done
    warns "$(<tree.stacks)" "skipped the 32 bytes before the profile, assuming they are the program's own output" prof2collapsed < <(cat short tree)
}

@test "files of different formats add up if they are times, and else are both named" {
    gives "$(rows '# unit: ns' '# event: time' 21030000)" piped 'prof2collapsed callgrind perf rprof pprof tree >out; grep "^#" out; total <out'
    refuses 1 'small counts Ir and perf counts cpu-clock in ns, which cannot be added' prof2collapsed small perf
}

@test "heaptrack's stacks end in a semicolon, may weigh nothing, and have files that patterns pass over" {
    rows 'main (a.cc);operator() (a.cc); 5' 'main (a.cc); 0' 'main (a.cc);0x7f01; 2' 'main (a.cc);operator() (a.cc); 1' >in
    gives "$(rows 'main (a.cc);0x7f01 2' 'main (a.cc);operator() (a.cc) 6')" prof2collapsed in
    gives "$(rows '0x7f01 2' 'operator() (a.cc) 6')" collapsed-filter --hide main in
}

@test "two formats in one stream are refused" {
    refuses 1 'not to collapsed stacks; pass the files separately' prof2collapsed < <(cat collapsed rprof)
}

@test "--format settles what is in doubt, and refuses another format" {
    rows 'a;b 1' 'sample.interval=1' >in
    refuses 1 'choose one format with --format' prof2collapsed in
    warns 'a;b 1' 'in:2: left out a line' prof2collapsed --no-header --format collapsed in
    refuses 1 'this is not the output of perf script; it seems to be a callgrind profile' prof2collapsed --format perf callgrind
    refuses 2 "--format takes one of nps, jfr, pprof, callgrind, webgrind, v8, speedscope, fxprof, dhat, massif, tree, baseline, rprof, nimprof, perf, collapsed, not 'x'" \
        prof2collapsed --format x
}

@test "--list-events names the events of each file once" {
    gives "$(rows 'Time_(10ns)' 'Memory_(bytes)')" collapsed2svg --list-events callgrind tree collapsed
    gives "$(rows time samples memory)" collapsed-report --list-events rprof
    gives "$(rows Ir Dr cpu-clock)" collapsed-filter --list-events "$DATA/shop.cg" perf
}

@test "--event chooses one, and a wrong one is refused with those that there are" {
    gives "$(cg2collapsed -e Memory callgrind)" prof2collapsed --event Memory callgrind
    gives "$(rprof2collapsed -w memory rprof)" prof2collapsed --event memory rprof
    gives "$(<perf.stacks)" prof2collapsed --event cpu-clock perf
    refuses 1 "no single event matches 'Dw'; use --event to choose one of: Ir Dr" collapsed-report -e Dw "$DATA/shop.cg"
    refuses 1 "no event 'Dw'; this profile has only one event, samples" collapsed-report -e Dw nimprof
}

@test "the default event of a call graph is the first that is not all zero" {
    warns "$(rows '# unit: Dr' '# event: Dr' 'a 2')" 'using the event Dr, the first that has any cost' \
        prof2collapsed < <(rows 'events: Ir Dr Dw' fn=a '1 0 2 3')
}

@test "a profile that shows Lean's or Nim's runtime is demangled, and no other" {
    gives 'Shop.tax, lean_dec_ref_cold, main' names collapsed-report < <(graph_of l_Shop_tax lean_dec_ref_cold)
    gives 'NimMain, main, tax [shop]' names collapsed-report < <(graph_of tax__shop_u7 NimMain)
    gives 'l_tax, lp_solve_run, main, tax__shop_u7' names collapsed-report < <(graph_of lp_solve_run l_tax tax__shop_u7)
    gives "$(fxprof2collapsed "$DATA/fxprof/v70.json" | lean-demangle | sort)" piped "prof2collapsed $DATA/fxprof/v70.json | sort"
}

@test "--mangled, cg-report, a converter and collapsed text keep the symbols" {
    graph_of l_Shop_tax lean_dec_ref_cold >in
    symbols='l_Shop_tax, lean_dec_ref_cold, main'
    gives "$symbols" names collapsed-report --mangled in
    gives "$symbols" names cg-report in
    gives "$symbols" names collapsed-report < <(cg2collapsed in)
    gives "$(cg2collapsed in)" prof2collapsed --mangled in
}

@test "namesakes stay apart through the filter, and merge only in text without files" {
    rows 'events: Ir' ob=shop fl=a.c fn=init '1 1' fl=b.c fn=init '1 2' ob=libb.so fn=init '1 4' >in
    collapsed-filter --keep init in 2>/dev/null >out
    for file in in out; do
        gives '[["b.c","libb.so",4],["b.c","shop",2],["a.c","shop",1]]' \
            piped "collapsed-report --json $file | jq -c '[.functions[] | [.file, .object, .self]]'"
    done
    gives 'init 7' prof2collapsed --no-header out
}

@test "symbols that demangle to one name stay apart" {
    graph_of NimMain tax__shop_u7 tax__shop_u9 >in
    gives 'NimMain, main, tax [shop], tax [shop]' names collapsed-report in
    gives 'NimMain, main, tax [shop], tax [shop]' names collapsed-report < <(collapsed-filter in)
}

@test "text in no known format is refused, though some of its lines end in numbers" {
    rows 'cc -O2 -c shop.c' 'shop.c: In function main:' 'shop.c:3: warning: unused variable' 'make: *** [shop.o] Error 1' >log
    for name in $(loaders | grep -vx collapsed-diff); do
        refuses 1 'log: this is text, but not a profile in a known format' "$name" log
    done
    refuses 1 'log: this is text, but not a profile in a known format' collapsed-diff collapsed log
}

@test "the text of jfr print is named, though most of its lines end in numbers" {
    for _ in 1 2 3; do
        rows 'jdk.ExecutionSample {' '  startTime = 10:15:02.117' '  sampledThread = "main" (javaThreadId = 1)' '  stackTrace = ['
        seq -f '    Shop.tax(int) line: %.0f' 300
        rows '  ]' '}' ''
    done >in
    refuses 1 'it seems to be the text of jfr print; pass the .jfr file itself' collapsed-report in
    refuses 1 'it seems to be the text of jfr print' collapsed-report < <(sed $'s/$/\r/' in)
}

@test "other JSON and binary data are refused as what they seem to be" {
    refuses 1 'it seems to be a Chrome trace' collapsed-report <<<'{"traceEvents": []}'
    refuses 1 'it seems to be a report in JSON' collapsed-report < <(collapsed-report --json collapsed)
    refuses 1 'this is JSON, but not a profile in a known format' collapsed-report < <(rows '{' '"interval": 1' '}')
    refuses 1 'it seems to be an executable' collapsed-report "$BASH"
    refuses 1 'it seems to be an archive' collapsed-report < <(gzip <collapsed | gzip)
    refuses 1 'this is binary data, not a profile in a known format' collapsed-report < <(printf 'ab\0\0\1\2%.0s' {1..100})
}

@test "a program is not taken for a profile by the strings that it holds" {
    # Some builds hold gzip's first bytes by chance, which would add a note.
    LC_ALL=C tr -d '\037' <"$(command -v collapsed-report)" >program
    refuses 1 'it seems to be an executable' collapsed-report program
}

@test "cg-report finds a callgrind profile after any amount of output, and the others say how to" {
    { seq 3000000 && cat "$DATA/shop.cg"; } >in
    gives "$(cg-report "$DATA/shop.cg")" cg-report in
    refuses 1 'after the first 16 MiB, name its format with --format' collapsed-report in
}

@test "a profile that is joined to one of another format is not dropped in silence" {
    warns "$(cg-report "$DATA/shop.cg")" 'skipped what seems to be an R profile' cg-report < <(cat "$DATA"/{Rprof.out,shop.cg})
    refuses 1 'unexpected data follows the headers' cg-report < <(cg2webgrind "$DATA/shop.xdebug" && cat "$DATA/shop.xdebug")
}

@test "compressed data is not called text" {
    refuses 1 'this is binary data' collapsed-report "$DATA/visualvm.png"
}
