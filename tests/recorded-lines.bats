#!/usr/bin/env bats
# slow
# cg-record --lines. The Valgrind tool has no sanitized build.
# bats file_tags=plain-build
load helpers
load scenes

export VALGRIND_OPTS=--max-threads=20

setup_file() {
    export PROGRAM=$BATS_FILE_TMPDIR/p PROFILE=$BATS_FILE_TMPDIR/profile
    # The core escapes these characters in the names of inlined calls.
    export SOURCE="$BATS_FILE_TMPDIR/a <&> (b)/lines.c"
    mkdir "${SOURCE%/*}"
    cp "$DATA/programs/scenes/lines.c" "$SOURCE"
    "${CC:-cc}" -O2 -gdwarf-4 -o "$PROGRAM" "$SOURCE"
    cg-record --lines -o "$PROFILE" "$PROGRAM" 2>"$BATS_FILE_TMPDIR/messages"
}

# The stacks on stdin that spin, from main on, with the words of the comments for positions, and their
# costs in units of the first.
spins_by_line() {
    awk -v source="$SOURCE" 'NR == FNR { if (/\/\/ [a-z]+$/) word[" (" source ":" FNR ")"] = ":" $NF; next }
        { for (position in word) while ((at = index($0, position))) $0 = substr($0, 1, at - 1) word[position] substr($0, at + length(position)) }
        /:spin [0-9]+$/ { sub(/.*;main:/, "main:"); sub(/;spin_for:spin/, ""); cost[$1] = $2 }
        END { for (stack in cost) printf "%s %.0f\n", stack, cost[stack] / cost["main:first"] }' "$SOURCE" - | LC_ALL=C sort
}

# The lines of lines.c in the profile on stdin, and their self costs in all functions.
own_lines() {
    collapsed-report --quiet --lines --json --top 0 | jq -c --arg source "$SOURCE" \
        '[.functions[] | select(.file == $source and .self > 0)] | group_by(.line)[] | [.[0].line, (map(.self) | add)]'
}

@test "each frame has its line, through inlined calls, recursion and longjmp" {
    gives "$(rows 'main:first 1' 'main:fourth;tree:left;tree:leaf 1' 'main:fourth;tree:left;tree:right;tree:leaf 3' \
        'main:fourth;tree:right;tree:leaf 1' 'main:landed 6' 'main:second;outer:outer;inner:inner 2' \
        'main:third;outer:outer;inner:inner 3')" spins_by_line < <(cg2collapsed --strict --lines "$PROFILE")
    stderr=$(<"$BATS_FILE_TMPDIR/messages")
    drop_valgrind_notices
    same '' "$stderr"
}

@test "an inlined function is marked so, and has no calls" {
    ln -s "$PROFILE" profile
    gives 0 calls_of inner
    gives 9 calls_of tree
    collapsed-filter --only '^(main|inner)$' profile >kept
    same "$(rows - i)" "$(awk '$1 == "frame" && $5 > 0 { print $6 }' kept | tr -d ';' | sort -u)"
}

@test "each line has the self cost that Callgrind gives it, even in a full tree" {
    valgrind -q --tool=callgrind --callgrind-out-file=callgrind.out "$PROGRAM"
    own_lines <callgrind.out >expected
    (($(wc -l <expected) > 15))
    gives "$(<expected)" own_lines <"$PROFILE"
    cg-record --quiet --lines --max-nodes 50 -o full "$PROGRAM"
    grep -q '\[folded\]' full
    gives "$(<expected)" own_lines <full
}

@test "threads, signal handlers, coroutines and child processes keep their stacks" {
    build_scenes stacks.c p -O2
    measure_unit ./p
    for scene in signals migration; do
        cg-record -o plain ./p $scene
        cg-record --strict --lines -o profile ./p $scene
        same "$(cg2collapsed --threads plain | spins)" "$(cg2collapsed --strict --threads profile | spins)"
    done
    cg-record --strict --lines -o profile sh -c "'$PROGRAM'; exec '$PROGRAM'"
    gives "$(own_lines <"$PROFILE" | jq -c '.[1] *= 2' | head -n 3)" piped 'head -n 3' < <(own_lines <profile)
}

@test "where Valgrind loses the files of inlined calls, a warning says so" {
    command -v clang || skip 'needs clang'
    clang -O2 -gdwarf-5 -o p "$SOURCE"
    cg-record --lines -o profile ./p 2>messages || skip 'this Valgrind cannot read the program at all'
    lost=$(cg2collapsed -q --lines profile | grep -c ';outer (???:[1-9]' || true)
    same $((lost > 0)) "$(grep -c 'compile with -gdwarf-4' messages)"
}

@test "a program without debug information gets one note, and a recording without --lines is refused" {
    "${CC:-cc}" -o p "$SOURCE"
    warns '' 'no debug information, so its own code has no lines; compile it with -g' \
        cg-record --strict --lines -o profile sh -c './p; ./p'
    cg-record -o profile "$PROGRAM"
    refuses 1 'cg-record --lines' collapsed-report --lines profile
}
