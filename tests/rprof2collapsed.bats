#!/usr/bin/env bats
load helpers

stacks() {
    rprof2collapsed --no-header "$@"
}

HEADER=sample.interval=20000

@test "a sample weighs one interval, and has its outermost frame first" {
    gives "$(rows '# unit: 5 ms' '# event: time' '[top level] 1' 'as.order;fill cart;<GC> 1' 'buy;tax;sum 2')" \
        rprof2collapsed "$DATA/Rprof.out"
}

@test "--lines gives each position to the frame after it" {
    gives "$(rows '[top level] (shop.R:12) 1' 'as.order (shop.R:8);fill cart (shop.R:4);<GC> 1' \
        'buy (shop.R:7);tax (shop.R:2);sum 2')" stacks --lines "$DATA/Rprof.out"
}

@test "--weight memory charges the growth of the heaps, and the first sample nothing" {
    gives "$(rows '[top level] 56' 'as_order;fill cart;gc 2000' 'buy;tax;sum 472')" \
        stacks --weight memory --plain-names "$DATA/Rprof.out"
    refuses 1 'memory.profiling=TRUE' rprof2collapsed -w memory < <(rows $HEADER '"a" ')
}

@test "runs at different intervals add up as times, unless samples are asked for" {
    rows $HEADER '"a" ' >slow
    rows sample.interval=5000 '"a" ' '"b" ' >fast
    expected=$(rows '# unit: 5 ms' '# event: time' 'a 5' 'b 1')
    gives "$expected" rprof2collapsed slow fast
    gives "$expected" rprof2collapsed < <(cat fast slow)
    gives "$expected" prof2collapsed <(rprof2collapsed slow) fast
    gives "$(rows '# unit: samples' '# event: samples' 'a 2' 'b 1')" rprof2collapsed -w samples slow fast
}

@test "an appended run has its own interval and file numbers" {
    rows "line profiling: $HEADER" '#File 1: a b.R' '1#2 "f" ' 'line profiling: sample.interval=5' \
        '#File 1: ' '1#2 "f" ' >in
    gives "$(rows 'f (<text>:2) 5' 'f (a b.R:2) 20000')" stacks -l -w time in
}

@test "an appended run's heaps are not measured against the run before" {
    gives "$(rows 'b 8' 'd 16')" stacks -w memory < <(rows "memory profiling: $HEADER" ':1:0:0:0:"a" ' ':2:0:0:0:"b" ' \
        "memory profiling: $HEADER" ':100:0:0:0:"c" ' ':102:0:0:0:"d" ')
}

@test "names with quotes, spaces, semicolons and newlines" {
    # shellcheck disable=SC1003 # one name does end in a backslash
    rows $HEADER '"say "hi"" "l[["a b"]]" "back\" "1#2 x" ' '"sum" "watch({' '  x <- "a"' '  y; z' '' '})" "serve" ' >in
    gives "$(rows '1#2 x;back\;l[["a b"]];say "hi" 1' 'serve;watch({   x <- "a"   y: z  });sum 1')" stacks in
}

@test "an editor's trimming of the last blanks changes nothing" {
    gives "$(stacks -l "$DATA/Rprof.out")" stacks -l < <(sed 's/ $//' "$DATA/Rprof.out")
}

@test "a sample that filled R's line goes under [truncated]" {
    rows $HEADER "$(repeat '"f" ' 2499)" "$(repeat '"f" ' 2500)" >in
    warns "$(rows "[truncated]$(repeat ';f' 2500) 1" "f$(repeat ';f' 2498) 1")" bufsize stacks in
}

# deep COUNT FRAME ...: a sample of so many f's, with these frames outside them.
deep() {
    repeat '"f" ' "$1"
    printf '"%s" ' "${@:2}"
    echo
}

roots() {
    stacks "$@" | sed 's/;.* / /'
}

@test "a sample that ends at 10,000 bytes is whole in a run that has a longer one" {
    (echo $HEADER && deep 2499 f && deep 2600 f) >newer
    gives "$(rows 'f 1' 'f 1')" roots newer
    warns "$(rows '[truncated] 1' 'f 1' 'f 1')" 'stdin:5:' roots < <(cat newer && head -n 2 newer)
    name=$(repeat n 499)
    gives "$name 1" roots < <(echo $HEADER && deep 2400 "$name")
    warns "$(rows '[truncated] 1' 'f 1')" bufsize roots < <(echo $HEADER && deep 2400 "${name:1}" && deep 1 "${name:1}" f)
}

@test "so is one that ends in a root, and not one that ends in a function with a caller" {
    gives 'main 2' roots < <(echo $HEADER && deep 2499 main && deep 2499 main)
    warns "$(rows '[truncated] 1' 'main 1')" bufsize roots < <(echo $HEADER && deep 2499 setup && deep 1 setup main)
    warns "$(rows '[truncated] 1' '[truncated] 1')" bufsize roots < <(echo $HEADER && deep 2499 setup && deep 2499 f)
    warns "$(rows '[truncated] 1' 'main 1' 'main 1')" bufsize roots < <(echo $HEADER && deep 2499 main && deep 2499 f && deep 1 main)
    warns '[truncated] 1' bufsize roots < <(echo $HEADER && printf '"f%d" ' {1001..2250} && echo)
}

@test "a full line's memory is kept, and its last position is the script's only if it is whole" {
    line() {
        printf ':%d:0:0:0:%s1#9 \n' "$1" "$(deep 2496 "$2")"
    }
    rows "memory profiling: line profiling: $HEADER" '#File 1: a.R' ':1:0:0:0:"main" ' >start
    gives '[top level] (a.R:9) 16' roots -l -w memory < <(cat start && line 3 go)
    warns "[truncated]$(repeat ';f' 2497) 16" bufsize stacks -l -w memory < <(cat start && line 3 f)
}

@test "half a sample is dropped with a warning, at the end or before an appended run" {
    warns 'b;a 1' 'Rprof(NULL)' stacks < <(printf '%s\n"a" "b" \n"a" "b' $HEADER)
    warns 'b;a 1' 'Rprof(NULL)' stacks < <(printf '%s\n"a" "b" \n"a"' $HEADER)
    warns 'c 1' 'stdin:2: the profile is cut off' stacks < <(rows $HEADER "\"a\" \"b$HEADER" '"c" ')
}

@test "a line that is cut between two frames is dropped where its root gives it away" {
    warns 'b;a 1' 'cut off' stacks < <(printf '%s\n"a" "b" \n"a" ' $HEADER)
    warns 'b;a 2' 'stdin:3: the profile is cut off' stacks < <(rows $HEADER '"a" "b" ' '"a"' '"a" "b" ')
    warns 'a 1' 'cut off' stacks < <(printf '%s\n:1:2:3:4:"a" \n:1:2:3:4:' $HEADER)
    gives "$(rows 'b;a 1' 'c;a 1')" stacks < <(printf '%s\n"a" "b" \n"a" "c" ' $HEADER)
    gives "$(rows 'b 1' 'b;a 1')" stacks < <(printf '%s\n"a" "b" \n"b" ' $HEADER)
    warns 'b;a (a.R:1) 1' 'cut off' stacks -l < <(printf '%s\n#File 1: a.R\n1#1 "a" "b" \n1#2 "a" ' $HEADER)
}

# glues HEADER LINE NEXT EXPECTED OPTION ...: wherever the line is cut, only the next one counts.
glues() {
    for ((size = 1; size < ${#2}; size++)); do
        # What ends between two frames, or in a figure, can pass for the start of the next line.
        [[ $3 != [\"1]* || ${2:0:size} != *[\ 0-9#] ]] || continue
        warns "$4" 'lines are garbled' stacks "${@:5}" < <(rows "$1" "${2:0:size}$3")
    done
}

@test "of a line that is glued to half of another, the whole one counts" {
    glues $HEADER '"tax" "buy" ' '"label" "sell" ' 'sell;label 1'
    glues $HEADER ':10:20:30:0:"tax" "buy" ' ':11:21:31:0:"label" "sell" ' 'sell;label 1'
    glues $HEADER ':10:20:30:0:"tax" ' ':11:21:31:0:' '[top level] 1'
    warns 'sell (a.R:7) 1' 'left out 1 partial line' stacks -l < <(rows $HEADER '#File 1: a.R' '"bu1#7 "sell" ')
    warns 'sell (b.R:7) 1' 'left out 1 partial line' stacks -l < <(rows $HEADER '"bu#File 2: b.R' '2#7 "sell" ')
    for half in '"ta' '"tax"' '"tax" ' '"tax" "'; do
        warns 'sell 16' 'left out 1 partial line' stacks <<<"8 :${half}16 :\"sell\" "
        warns 'sell 1' 'left out 1 partial line' stacks -w samples <<<"8 :${half}new page:\"sell\" "
    done
}

@test "so it does where the names have quotes, backslashes or newlines" {
    glues $HEADER '"l[["key"]]" "back\" ' '"m[["a b"]]" "sell" ' 'sell;m[["a b"]] 1'
    glues $HEADER '"l[["key"]]" "+" ' '"[" "sell" ' 'sell;[ 1'
    glues $HEADER '"tax" ' $'"watch(\n"a", b)" "sell" ' 'sell;watch( "a", b) 1'
    for half in $'"watch({\n' $'"watch({\n  x <- "a' $'"watch({\n  x <- "a"\n})" "ma'; do
        run -0 --separate-stderr stacks < <(rows $HEADER "$half\"label\" \"sell\" ")
        same 'sell;label 1' "$output"
        said 'left out 1 '
    done
}

@test "a name that is cut does not go on in the next line's sample, however that ends" {
    for next in '"label" "sell" ' '1#3 "label" 1#7 "sell" 1#9 ' '"label" "sell" 1#9 ' '"label" "sell"'; do
        warns 'sell;label 1' 'left out 1 ' stacks < <(rows $HEADER '"tax" "bu' "$next")
    done
    warns 'buy;tax 1' 'left out 3 ' stacks < <(rows $HEADER '"tax" "buy' '"tax" "b' '"tax" "' '"tax" "buy" 1#9')
    warns '[top level] 1' 'left out 1 ' stacks < <(rows $HEADER '"tax" "bu' '1#9 ')
    warns '[top level] 1' 'left out 1 ' stacks < <(rows $HEADER ':1:2:3:4:"bu' ':1:2:3:4:')
    warns '[top level] 16' 'left out 1 ' stacks < <(rows '8 :"bu' '16 :')
}

@test "a name that R 4.2 has shortened may end inside a string" {
    name="say(\"$(repeat x 493)"
    gives "main;$name;sum 1" stacks < <(rows $HEADER "\"sum\" \"$name\" \"main\" ")
}

@test "half a sample, glued lines and a bad line each mark the profile as incomplete" {
    for damage in '"b' '"b"a" ' oops; do
        run -0 --separate-stderr rprof2collapsed < <(rows $HEADER '"a" ' "$damage")
        same '# caveat: incomplete, so cost is missing' "${lines[2]}"
    done
}

@test "the blocks of forked workers give no false stack" {
    repeat '1648 :"numeric" "fill" "buy" "main" \n' 9000 | split -b 4096 -d - block --additional-suffix a
    repeat '80 :"character" "label" "sell" "lapply" "main" \n' 7000 | split -b 4096 -d - block --additional-suffix b
    cat block[0-7]* >in
    stacks in >out 2>err
    grep -F 'forked workers' err
    same "$(rows 'main;buy;fill;numeric 0' 'main;lapply;sell;label;character 0')" \
        "$(awk '{ print $1, $2 % (NR == 1 ? 1648 : 80) }' out)"
    # No line that lies within a block is lost.
    awk 'NR == 1 { exit $2 / 1648 < 80 * (4096 / 37 - 2) }' out
}

@test "nor does a line of two workers that looks whole, and comes before any piece" {
    { repeat '1648 :"numeric" "fill" "buy" "main" \n' 111 | head -c 4096 && rows 'ell" "main" ' 'bel" "main" '; } >in
    same 'main;buy;fill;numeric 181280' "$(stacks -q in)"
}

@test "a cut is seen whether or not lines are read" {
    { rows "line profiling: $HEADER" '#File 1: a.R' '1#4 "tax" 1#9 "main" ' && printf '1#4 "tax" 1#1'; } >in
    warns 'main;tax 1' 'incomplete sample' stacks in
    warns 'main (a.R:9);tax (a.R:4) 1' 'incomplete sample' stacks --lines in
}

@test "--lines on a run without lines says what it takes, once" {
    warns 'f 2' 'source(file, keep.source=TRUE) and record with Rprof(line.profiling=TRUE)' \
        stacks --strict -l < <(rows "line profiling: $HEADER" '"f" ' $HEADER '"f" ')
}

@test "samples and bytes in one file are not added up" {
    refuses 1 'memory in bytes here, but time in 5ms earlier' rprof2collapsed < <(cat "$DATA"/Rprof{,mem}.out)
    gives "$(stacks -q -w memory "$DATA"/Rprof{,mem}.out)" stacks -q -w memory < <(cat "$DATA"/Rprof{,mem}.out)
}

@test "a profile without samples suggests the cure" {
    refuses 1 'a longer run, or set a shorter interval' rprof2collapsed <<<$HEADER
}

@test "Rprofmem counts bytes, or allocations" {
    warns "$(rows '[top level] 64' 'buy;numeric 1000')" 'no size for 1 new page' stacks "$DATA/Rprofmem.out"
    gives "$(rows '[top level] 1' 'buy;numeric 2' 'sell;paste 1')" stacks -w samples "$DATA/Rprofmem.out"
    gives "$(rows '[top level] 8' 'f 16')" stacks <<<'8 :16 :"f" '
    refuses 1 'does not record time' rprof2collapsed -w time "$DATA/Rprofmem.out"
}

@test "among several files, one without samples gives a warning, and one of another kind an error" {
    warns 'a 1' 'no samples' stacks <(echo $HEADER) <(rows $HEADER '"a" ')
    refuses 1 'memory in bytes here, but time in 5ms earlier' rprof2collapsed "$DATA/Rprof.out" <(echo '8 :"f" ')
}

@test "more distinct lines than the cache holds" {
    (echo $HEADER && seq -f '1#%.0f "f" ' 100000) >in
    gives 'f 100000' stacks in
}
