#!/usr/bin/env bats
# slow
# The rules that hold for every tool. The lists come from cmd/, so a new tool is held to them.
load helpers

mapfile -t TOOLS < <(filters)
# All but those that filter any text.
mapfile -t CONVERTERS < <(filters | grep -vxF "$(users_of format/collapsed/filter.h)")
# Those of them that take one format.
mapfile -t ONE_FORMAT < <(rows "${CONVERTERS[@]}" | grep -vxF "$(loaders)")
mapfile -t TEXT_TOOLS < <(filters | grep -vxF "$(readers_of nps && readers_of pprof)")

# Leaves good input for a tool in ./sample, and what the tool makes of it in ./clean.
prepare() {
    echo "trying $1"
    case $1 in
    cg*) cat "$DATA/shop.xdebug" ;;
    rprof*) cat "$DATA/Rprof.out" ;;
    fxprof-symbolicate) cat "$DATA/fxprof/raw-v49.json" ;;
    fxprof*) cat "$DATA/fxprof/v49.json" ;;
    nps*) collapsed2nps -q "$DATA/shop.folded" ;;
    perf*) cat "$DATA/shop.perf" ;;
    pprof*) collapsed2pprof "$DATA/shop.folded" | gzip -d ;;
    nimprof*) cat "$DATA/profile_results.txt" ;;
    *) cat "$DATA/shop.folded" ;;
    esac >sample
    case $1 in
    fxprof-symbolicate) tool=("$1" --query) ;;
    collapsed-diff) tool=("$1" "$DATA/shop.folded" -) ;;
    collapsed2nps) tool=("$1" --unit ms) ;;
    fxprof-demangle) tool=("$1" --no-gzip --quiet) ;;
    *) tool=("$1") ;;
    esac
    "${tool[@]}" <sample >clean
}

# The tool makes the same of stdin as of the sample.
is_unmoved() {
    "${tool[@]}" --strict | cmp - clean
}

# capped KILOBYTES COMMAND ...: with huge pages, which fill faster.
capped() (
    ulimit -v "$1" -t 60
    export GLIBC_TUNABLES=glibc.malloc.hugetlb=1
    exec "${@:2}"
)

# The start of a profile, up to where a name begins.
opening() {
    case $1 in
    cg*) printf 'events: t\nfn=' ;;
    rprof*) printf 'sample.interval=1\n"' ;;
    fxprof*) printf '{"meta":"' ;;
    nps*) printf nBpRoFiLeR ;;
    esac
}

@test "help fits a screen and has an example; the version names the tool" {
    for name in $(tools); do
        "$name" --help >help
        (($(wc -l <help) <= 24))
        grep -A 1 '^example:' help | grep -F "$name"
        "$name" -V | grep -E "^$name \(profpipe\) [0-9.]+$"
    done
}

@test "each manual has the options that --help has" {
    for name in $(tools); do
        same "$("$name" --help | grep -E '^ +(-., )?--' | grep -oE '  (-., )?--[a-z-]+' | sed 's/.* --//' |
            grep -vxE 'quiet|strict|help|version' | sort)" \
            "$(grep '^\.It ' "$ROOT/man/$name.1" | grep -oE 'Fl -[a-z-]+' | sed 's/Fl -//' | sort)"
    done
}

# options_of TOOL: one a line, as in "-e, --event=NAME" or "--mangled".
options_of() {
    "$1" --help | grep -E '^ +(-., )?--' | grep -oE '  (-., )?--[^ ]+' | sed 's/^ *//'
}

# Reads "KEY MEANING" lines, and prints each key that has several meanings, with all of them.
clashes() {
    LC_ALL=C sort -u | awk '{ meanings[$1] = meanings[$1] " " $2; count[$1]++ }
        END { for (key in count) if (count[key] > 1) print key meanings[key] }' | LC_ALL=C sort
}

short_clashes() {
    for name in $(tools); do options_of "$name"; done | sed -nE 's/^(-.), --([a-z-]+).*/\1 \2/p' | clashes
}

# These were released, so scripts may use them. A new option whose letter is taken gets none.
@test "a short option means the same in every tool, except for the released clashes" {
    same "$(
        cat <<'END'
-H header headers
-T theme type
-c counts cpu
-d drop max-depth
-f files from function
-k keep keep-ids keep-index
-l language limit lines list-events
-m mangle mark min min-change modules
-n max-nodes no-open top
-o only-threads output
-p percent plain-names processes proxy prune
-r fold-recursion rate raw
-s sort static strip symbols
-t stacks threads title tree until
-w weight width
END
    )" "$(short_clashes)"
}

@test "a long option takes the same kind of value in every tool, except for the released clash" {
    for name in $(tools); do options_of "$name"; done |
        sed -E 's/^-., //; s/=[a-z0-9]+\|.*/=CHOICE/; s/^[^=]*$/&=nothing/; s/=/ /' | clashes >found
    same '--threads CHOICE nothing' "$(<found)"
}

@test "no example in --help uses a short option that differs between tools" {
    letters=$(short_clashes | cut -c 2 | tr -d '\n')
    for name in $(tools); do
        run -1 grep -E " -[a-zA-Z]*[$letters]" < <("$name" --help | sed '1,/^example:/d')
    done
}

@test "the released names of renamed options still work" {
    cg2webgrind --format 5 "$DATA/shop.cg" | cmp - <(cg2webgrind --format-version 5 "$DATA/shop.cg")
    refuses 1 'no thread matches --only-threads' fxprof2collapsed --only absent "$DATA/fxprof/v49.json"
}

@test "the README, the tour and the completions name every tool" {
    for name in $(tools); do
        grep -E "^\| (\*\*)?$name(\*\*)? \|" "$ROOT/README.md"
        grep -Fx ".It Xr $name 1" "$ROOT/man/profpipe.7"
    done
    same "$(tools | sort)" "$(bash -c "source '$BUILD/completions/profpipe.bash'; complete" | sed 's/.* //' | sort)"
    same "$(tools | sort)" "$(sed -n 's/^#compdef //p' "$BUILD/completions/profpipe.zsh" | tr ' ' '\n' | sort)"
}

@test "every converter to stacks has a header, --no-header and --budget, and every loader --unit" {
    for name in $(commands_with command_convert | grep -vx prof2collapsed); do
        prepare "$name"
        [[ $(head -n 1 clean) == '# unit: '?* ]]
        "${tool[@]}" --no-header <sample | cmp - <(grep -v '^# ' clean)
        "${tool[@]}" --header --budget 1 <sample | cmp - clean
    done
    for name in $(loaders); do
        prepare "$name"
        "${tool[@]}" --unit 20ns <sample >other
        run -1 cmp other clean
    done
}

@test "usage errors exit 2" {
    for name in $(commands); do
        refuses 2 "$name: unknown or ambiguous option --fast" "$name" --fast
    done
    refuses 2 'unknown option -Z' cg-report -Z
    refuses 2 '--top needs a value' cg-report --top
    refuses 2 "--top takes a number from 0 to 4294967295, not '-1'" cg-report --top -1
    refuses 2 "not '1.5'" cg-report --top 1.5
    refuses 2 "not '5%'" cg2collapsed --budget 5%
    refuses 2 "from 1 to 100000, not '0.9'" cg2collapsed --budget 0.9
    refuses 2 "--format-version takes 7|5, not '6'" cg2webgrind --format-version 6
    refuses 2 'one profile at a time' fxprof-demangle a b
}

@test "a file that cannot be read is named" {
    refuses 1 'cg2collapsed: absent: cannot open: No such file' cg2collapsed "$DATA/shop.cg" absent
    refuses 1 'cannot read: Is a directory' collapsed2nps .
}

@test "empty input never becomes an empty file that looks fine" {
    for name in "${CONVERTERS[@]}"; do
        prepare "$name"
        refuses 1 'the input is empty' "${tool[@]}" </dev/null
    done
}

@test "a tool for one format names any other of ours, with the tools that read it" {
    refuses 1 'a callgrind profile, which cg2collapsed and prof2collapsed read' nps2collapsed "$DATA/shop.cg"
    refuses 1 'collapsed stacks, which prof2collapsed reads' cg2collapsed "$DATA/shop.folded"
    refuses 1 'which rprof2collapsed and prof2collapsed read' pprof2collapsed "$DATA/Rprof.out"
    refuses 1 'which fxprof2collapsed and prof2collapsed read' rprof2collapsed "$DATA/fxprof/v49.json"
    refuses 1 'which nps2collapsed and prof2collapsed read' cg2webgrind < <(collapsed2nps -q "$DATA/shop.folded")
    refuses 1 "profpipe's tree format, which prof2collapsed reads" cg2collapsed < <(collapsed-filter "$DATA/shop.xdebug")
    refuses 1 'run: perf script -i FILE | perf2collapsed' fxprof2collapsed <<<PERFILE2
    refuses 1 'which prof2collapsed reads' cg2collapsed < <(cg2webgrind "$DATA/shop.cg")
}

@test "every tool for one format names the profiles of perf, pprof and nimprof, or reads them" {
    for format in perf pprof nimprof; do
        prepare "${format}2collapsed"
        mv sample $format
    done
    for name in "${ONE_FORMAT[@]}"; do
        prepare "$name"
        for format in perf pprof nimprof; do
            [[ $name == "${format}2collapsed" ]] || refuses 1 "which ${format}2collapsed and prof2collapsed read" "${tool[@]}" <$format
        done
    done
}

@test "stacks whose root looks like another format are read, even beside a bad line" {
    for first in 'events: poll' 'creator: xdebug' '{"a' '[{"a' '{}' nBpRoFiLeR '8 :"f"' \
        'x# callgrind format' "{\"$(repeat a 5000)"; do
        gives "$first 3" collapsed-filter --no-header <<<"$first 3"
        warns "$first 3" 'stdin:2: left out a line' collapsed-filter --no-header < <(rows "$first 3" oops)
    done
    for first in 'new page:' PERFILE2 BZh91AY; do
        gives "$first 3" collapsed-filter <<<"$first 3"
    done
    for first in 'events: poll' 'creator: xdebug' 'sample.interval=1'; do
        # The start that is kept for a guess ends at each place of a line in turn.
        for size in {1..22}; do
            warns "$first 900" 'stdin:1: left out a line' collapsed-filter --no-header \
                < <(rows "$(repeat x "$size")" && repeat "$first 3\n" 300)
        done
    done
    gives 'a 3' collapsed-filter --no-header < <(rows '# callgrind format' '# sample.interval=1' 'a 3')
    for first in '# unit: us' '# callgrind format'; do
        warns 'events: poll;a 3' 'stdin:3: left out a line' collapsed-filter --no-header \
            < <(rows "$first" 'events: poll;a 3' 'events: poll;b')
    done
}

@test "no other reader refuses good input by its first bytes" {
    gives "$(cg-report "$DATA/shop.cg")" cg-report < <(printf '\7\0\0\0' && cat "$DATA/shop.cg")
    gives "$(fxprof2collapsed "$DATA/fxprof/v70.json")" fxprof2collapsed < <(repeat ' ' 200000 && cat "$DATA/fxprof/v70.json")
}

@test "gzip changes nothing, in one member or several, in any locale, however slowly it comes" {
    for name in "${TOOLS[@]}"; do
        prepare "$name"
        gzip <sample | LC_ALL=C.UTF-8 is_unmoved
        (head -c 50 sample | gzip && tail -c +51 sample | gzip && printf '\0\0') | dd bs=1 2>/dev/null | is_unmoved
    done
}

@test "a cut-off gzip stream is never a silent end" {
    for name in "${TOOLS[@]}"; do
        prepare "$name"
        gzip <sample >whole
        for missing in 3 20; do
            head -c "$(($(wc -c <whole) - missing))" whole >part
            run -1 --separate-stderr "${tool[@]}" --strict <part
            said 'gzip stream is cut off'
        done
    done
}

@test "a cut-off gzip stream keeps every whole line, and not the half one" {
    # The stream stops where a second member should go on with the last line.
    cut_off() {
        cat - <(printf %s "$1") | gzip
        echo 00 | gzip | head -c 10
    }
    seq -f 'f%.0f 1000' 30000 | LC_ALL=C sort >stacks
    cut_off 'g 10' <stacks >in
    warns "$(<stacks)" 'in:30001: the gzip stream is cut off; left out 1 partial line' collapsed-filter --no-header in
    (rows 'events: t' && sed 's/\(.*\) /fn=\1\n1 /' stacks) | cut_off '2 10' >in
    warns "$(<stacks)" 'kept the complete records, with a cost of 30000000, and left out the partial last line' cg2collapsed --no-header in
    (rows sample.interval=1000 && sed 's/\(.*\) .*/"\1" /' stacks) | cut_off '"g" ' >in
    warns "$(<stacks)" 'left out 1 incomplete sample' rprof2collapsed --no-header -w time in
}

@test "a gzip stream cut inside a block keeps all that gzip itself can recover" {
    seq -f 'f%.0f 1000' 5000 | gzip >whole
    head -c 3000 whole >part
    run -1 gzip -t part
    (gzip -dc part 2>/dev/null || echo) | sed '$d' | LC_ALL=C sort >expected
    (($(wc -l <expected) > 1000))
    warns "$(<expected)" 'gzip stream is cut off' collapsed-filter --no-header part
}

@test "gzip and plain input that were joined are refused, in either order" {
    for name in "${CONVERTERS[@]}"; do
        prepare "$name"
        gzip -k -f sample
        run -1 --separate-stderr "${tool[@]}" < <(cat sample.gz sample)
        said 'plain data follows gzip data; pass the files separately, or join them with: gzip -dcf'
        case $name in
        nps* | pprof*) continue ;;
        fxprof*) message='there is extra data after the profile' ;;
        *) message='gzip data follows plain text, at offset' ;;
        esac
        for plain in "$(<sample)" "$(<sample)"$'\n'; do
            run -1 --separate-stderr "${tool[@]}" < <(printf %s "$plain" | cat - sample.gz)
            said "$message"
        done
    done
    gives "$(cg2collapsed "$DATA/shop.cg")" cg2collapsed < <(gzip <"$DATA/shop.cg" && echo)
}

@test "gzip after plain text is found wherever a read ends" {
    gzip <"$DATA/shop.cg" >packed
    for size in {131068..131073} 196607; do
        (cat "$DATA/shop.cg" && repeat '#' 200000) >long
        head -c "$size" long | cat - packed "$DATA/shop.cg" >in
        refuses 1 "gzip data follows plain text, at offset $size;" cg2collapsed in
    done
    refuses 1 'gzip data follows plain text' cg2collapsed < <(cat "$DATA/shop.cg" packed | dd bs=1 2>/dev/null)
    refuses 1 'gzip data follows plain text' cg2collapsed < <(cat "$DATA/shop.cg" packed | gzip)
    refuses 1 'gzip data follows plain text' cg2collapsed < <(cat "$DATA/shop.cg" && head -c -9 packed)
}

@test "a program's own gzip output may come before its profile" {
    seq 100000 | gzip >packed
    for name in $(readers_of callgrind) cg-report; do
        "$name" "$DATA/shop.cg" >clean
        cat packed "$DATA/shop.cg" | "$name" --strict | cmp - clean
        echo hi | cat - packed packed "$DATA/shop.cg" | "$name" --strict 2>err | cmp - clean
        same "$name: stdin: skipped the gzip data at offset 3, assuming it is the program's own output" "$(<err)"
    done
    gives "$(cg2collapsed "$DATA/shop.cg")" cg2collapsed < <(gzip </dev/null && cat "$DATA/shop.cg")
}

@test "a demangler copies gzip that follows plain text, with a warning" {
    (rows plain && gzip <<<text) >in
    for name in $(users_of format/collapsed/filter.h); do
        "$name" <in >out 2>err
        cmp in out
        grep -F 'copied the gzip data at offset 6 without decompressing it' err
    done
}

@test "a name that only begins as gzip does is read" {
    gives 'a_ b 1' piped "collapsed2nps -u us | nps2collapsed --no-header | sed 's/ .* b/ b/'" <<<$'a_\37\213\10\377 b 1'
}

@test "damaged gzip is an error" {
    gzip <"$DATA/shop.cg" >in
    patch_bytes in "$(($(wc -c <in) - 6))" xx
    refuses 1 'damaged gzip data (incorrect data check)' cg2collapsed in
}

@test "CRLF, a byte-order mark, blank lines and a missing last newline change nothing" {
    for name in "${TEXT_TOOLS[@]}"; do
        # A demangler keeps every byte that is no name.
        [[ $name != *-demangle ]] || continue
        prepare "$name"
        sed $'s/$/\r/' sample | is_unmoved
        sed $'s/$/\r\r/' sample | is_unmoved
        printf '\357\273\277' | cat - sample | is_unmoved
        sed G sample | is_unmoved
        printf %s "$(<sample)" | is_unmoved
    done
}

@test "UTF-16 and bare CR are refused with the command that converts them" {
    for name in "${TEXT_TOOLS[@]}"; do
        prepare "$name"
        refuses 1 'iconv -f UTF-16 -t UTF-8' "${tool[@]}" < <(iconv -f UTF-8 -t UTF-16 sample)
    done
    refuses 1 'iconv -f UTF-16BE' cg2collapsed < <(iconv -f UTF-8 -t UTF-16BE "$DATA/shop.cg")
    refuses 1 "tr '\\r' '\\n'" collapsed2nps < <(tr '\n' '\r' <"$DATA/shop.folded")
    refuses 1 "tr '\\r' '\\n'" rprof2collapsed < <(tr '\n' '\r' <"$DATA/Rprofmem.out")
    refuses 1 "tr '\\r' '\\n'" cg2collapsed < <(tr '\n' '\r' <"$DATA/shop.cg")
}

@test "a full disk exits 1" {
    for name in "${TOOLS[@]}"; do
        prepare "$name"
        refuses 1 'cannot write the output: No space left' piped "${tool[*]} <sample >/dev/full"
    done
}

@test "a closed pipe ends a tool quietly, even if SIGPIPE was ignored" {
    mkfifo pipe
    for name in "${TOOLS[@]}"; do
        prepare "$name"
        run -141 piped "trap '' PIPE; exec 7<>pipe 8>pipe 7<&-; ${tool[*]} <sample >&8"
        same '' "$output"
    done
}

@test "binary output is refused on a terminal" {
    gzip <"$DATA/fxprof/v49.json" >in.gz
    for command in $(commands_with 'output_open(OUTPUT_\(BINARY\|GZIP\))') 'fxprof-demangle in.gz'; do
        run -2 script -qec "$command" /dev/null </dev/null
        [[ $output == *'stdout is a terminal'* ]]
    done
}

@test "progress shows on a terminal once reading has lasted a second" {
    seq -f 'l_f%.0f' 600000 >in
    script -qec 'lean-demangle <in | (sleep 1.5; cat >out)' /dev/null </dev/null >screen
    grep -E 'lean-demangle: reading stdin: [0-9]+%' screen
}

@test "progress shows no control character of a file's name" {
    jq '.padding = ("x" * 100 | [limit(60000; repeat(.))])' "$DATA/fxprof/v49.json" >$'a\e\233b'
    script -qec 'fxprof-demangle a*b | (sleep 1.5; cat >out)' /dev/null </dev/null >screen
    grep -F 'fxprof-demangle: reading a??b: ' screen
}

@test "sums past 64 bits are refused" {
    most=18446744073709551615
    gives "a $most" cg2collapsed --no-header < <(rows 'events: t' fn=a "1 $most")
    for name in $(readers_of callgrind) cg-report; do
        refuses 1 'stdin:4: the costs exceed the limit' "$name" < <(rows 'events: t' fn=a "1 $most" '1 1')
        refuses 1 limit "$name" < <(rows 'events: t' fn=a "1 ${most}0")
        refuses 1 limit "$name" < <(rows 'version: 1' 'events: t' fn=a "1 $most" 'version: 1' 'events: t' fn=a '1 1')
    done
    refuses 1 limit collapsed2nps < <(rows "a $most" 'b 1')
    refuses 1 limit collapsed2pprof <<<'a 1e30'
    refuses 1 limit rprof2collapsed -w time < <(rows "sample.interval=$most" '"a" ' '"a" ')
    refuses 1 limit fxprof2collapsed < <(sed 's/\[1, 2, 1, 1\]/[9e18, 9e18, 9e18, 1]/' "$DATA/fxprof/v49.json")
}

@test "a stack past a million frames is refused" {
    refuses 1 'limit of 1000000 frames' collapsed2nps <<<"$(repeat 'f;' 1000000)f 1"
}

# bats test_tags=plain-build
@test "a line without end is refused, in bounded memory" {
    head -c 30000000 /dev/zero | tr '\0' x >letters
    for name in "${TOOLS[@]}"; do
        prepare "$name"
        refuses 1 limit capped 2000000 "${tool[@]}" < <(opening "$name" && while cat letters; do :; done)
    done
}

# bats test_tags=plain-build
@test "input that inflates without end is refused" {
    # Readers skip a comment fastest, but JSON has none. zlib is slow on a run of one byte.
    (printf '#' && repeat "$(repeat - 63)\t" 16000 && echo) >comment
    tr '#-' '  ' <comment >blanks
    for line in comment blanks; do
        for _ in {1..30}; do cat "$line"; done | gzip >"$line.gz"
    done
    for name in "${TOOLS[@]}"; do
        prepare "$name"
        bomb=comment.gz
        [[ $name != fxprof* ]] || bomb=blanks.gz
        run -1 --separate-stderr capped 3000000 sh -c "${tool[*]} >/dev/null" \
            < <(gzip <sample && while cat "$bomb"; do :; done)
        said limit
    done
}

# bats test_tags=plain-build
@test "running out of memory exits 1" {
    for name in "${TOOLS[@]}"; do
        prepare "$name"
        refuses 1 'out of memory' capped 30000 "${tool[@]}" < <(opening "$name" && tr '\0' x </dev/zero)
    done
}

# ESC, DEL, CSI as a stray byte and in UTF-8, and then a letter whose bytes lie in the same range.
STEERING=$'a\e[2J\177b\233c\302\233ₙ'

@test "no control character from the input or the command line is in a message" {
    shown='a?[2J?b?c??ₙ'
    for name in "${CONVERTERS[@]}"; do
        prepare "$name"
        [[ ${tool[-1]} != - ]] || unset 'tool[-1]'
        refuses 1 "$shown: cannot open" "${tool[@]}" "$STEERING"
    done
    refuses 2 "not '$shown'" cg2webgrind --format "$STEERING"
    refuses 1 "$shown" cg2collapsed -e absent < <(rows "events: $STEERING" fn=f '1 1')
    warns 'f 1' "ends in '$shown'" collapsed-filter --no-header < <(rows 'f 1' "$STEERING")
    refuses 1 'b?c??ₙ here, but us earlier' collapsed2pprof < <(rows '# unit: us' 'f 1' "# unit: $STEERING" 'f 1')
}

@test "no control character from a profile is in a report, and JSON escapes them" {
    rows "cmd: $STEERING" "events: $STEERING" "fl=$STEERING" "fn=$STEERING" '1 1' >in
    shown='a [2J b c  ₙ'
    gives "$(rows "cmd: $shown" "total: 1 $shown in 1 function" '' '     self  inclusive  file          function' \
        "1  100.0%  1  100.0%  $shown  $shown")" cg-report in
    cg-report --json in | grep -F '"name":"a\u001B[2J\u007Fb�c\u009Bₙ"'
    gives 'a b [m]' nim-demangle aX9Bb___m_u1
}

@test "stacks keep C1 bytes in a pipe but not on a terminal, where a demangler keeps colours" {
    rows "events: $STEERING" "fn=$STEERING" '1 1' >in
    gives $'a [2J b\233c\302\233ₙ 1' cg2collapsed --no-header in
    gives "$(printf '%s\r\n' '# '{unit,event}': a [2J b c  ₙ' 'a [2J b c  ₙ 1')" script -qec 'cg2collapsed in' /dev/null </dev/null
    gives $'a [2J b c  ₙ\r' script -qec 'cg2collapsed --list-events in' /dev/null </dev/null
    rows $'\e[1m l_f' >in
    gives $'\e[1m f\r' script -qec 'lean-demangle <in' /dev/null </dev/null
}

@test "a weight of 2^64 is refused, however it is spelled" {
    for weight in 18446744073709551616 18446744073709551619 018446744073709551616 18446744073709551616.0 \
        1.8446744073709551616e19 184467440737095516160e-1 18446744073709551615.9 1e99999999999999999999; do
        for name in $(loaders); do
            prepare "$name"
            refuses 1 'stdin:1: the costs exceed the limit' "${tool[@]}" <<<"a $weight"
        done
    done
    for weight in 18446744073709551615 18446744073709551615.0 1.8446744073709551615e19; do
        gives 'a 18446744073709551615' collapsed-filter <<<"a $weight"
    done
}

@test "a differential is refused by name, by all but the tool that draws it" {
    for name in $(loaders | grep -vx collapsed2svg); do
        prepare "$name"
        refuses 1 'stdin: every line has two counts' "${tool[@]}" < <(rows 'main;buy 10 30' 'main;sell 0 5' 'main 7 0')
    done
    for lines in $'a 1.5 2.5\nb 0.5 1' $'a\t1\t2\r\nb\t3\t4\r' $' 0 0\nGC 1;a 1 2\nGC 2;a 1 2' $'step 1 2\nstep 2 4'; do
        refuses 1 'two counts' collapsed2nps "$DATA/shop.folded" - <<<"$lines"
    done
    refuses 1 'two counts' collapsed2nps < <(seq -f 'f%.0f 1 2' 10000 && rows 'f1 3 4')
    warns 'a 10 30' 'the only stack ends in two numbers' piped "collapsed-filter | tr _ ' '" <<<'a 10 30'
}

@test "frames that end in a number make no differential beside a single count, a tab or a whole weight" {
    for lines in $'a 1 2\nb 4' $'a 1\t2\nb 2\t4' $'Python 3.11 2\nLean 4.33 4'; do
        gives 6 piped 'collapsed2nps --strict -u us | nps2collapsed | total' <<<"$lines"
    done
}

@test "the raw output of tracers is refused by name" {
    for name in $(loaders); do
        prepare "$name"
        refuses 1 "DTrace's raw output; convert it with FlameGraph's stackcollapse.pl" "${tool[@]}" \
            < <(rows 'CPU     ID     FUNCTION:NAME' '  1  7     :END ' '' '    libc.so`read+0x15' '    shop`main+0x2f' '      12')
    done
    refuses 1 DTrace collapsed2nps < <(printf '%s\r\n' '    0x7f01' '      12' '  shop   3')
    refuses 1 DTrace collapsed2nps < <(rows '  shop  7' && seq -f '    shop`deep+0x%.0f' 900 && rows '    12')
    refuses 1 stackcollapse-bpftrace.pl collapsed2nps < <(rows 'Attaching 1 probe...' '@[' '    read+21' ', shop]: 12')
    gives 'shop`main+0x2f;f 3' collapsed-filter <<<'shop`main+0x2f;f 3'
    refuses 1 'expected JSON' fxprof2collapsed < <(rows '// saved' '{"a": [' '    1,' '    0' ']}')
}
