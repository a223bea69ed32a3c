#!/usr/bin/env bats
# The gate of profpipe(7), as typed. Each program is built in two folders. Unchanged, it must pass
# every time; with one function a fifth slower, it must fail, and that function must be named first.
# shellcheck disable=SC2154,SC2016 # bats sets stderr, and backticks are Markdown's
load ../helpers
load pages
load producers

GOOD=good
OTHER=ci/build/number-2

check() {
    piped "$1" </dev/null
}

# recipe save|gate
recipe() {
    # shellcheck disable=SC1090 # it is made here
    source <(examples "$ROOT/man/profpipe.7" "$1" | grep .)
}

# In the environment of another machine: larger, and with more variables.
passes() {
    (
        for i in $(seq $(($1 * 10))); do export "CI_VARIABLE_$i=$(repeat x "$1")"; done
        gives_verdict 0 pass
    )
}

# gives_verdict STATUS WORD
gives_verdict() {
    run "-$1" --separate-stderr recipe gate
    [[ ${lines[0]} == "### Performance check: $2, "* ]] || same "$2" "$output"
}

# blames FUNCTION: it comes first in the report and on stderr, about a fifth slower.
blames() {
    gives_verdict 3 fail
    [[ ${lines[1]} == "- over the limit of 10%: \`$1\` grew by "*' (+'@(1[89]|2[01]).* ]] || same "$1" "$output"
    [[ $(grep -m 1 collapsed-diff <<<"$stderr") == *": $1 grew by "* ]]
    same "| \`$1\`" "$(grep -A 1 '^|:--' <<<"$output" | sed '1d; s/` |.*/`/')"
}

# proves SOURCE BUILD RUNS CHANGE FUNCTION: BUILD makes ./prog, and CHANGE is a sed script.
proves() {
    for folder in $GOOD $OTHER; do
        mkdir -p "$folder"
        cp "$DATA/programs/$1" "$folder"
        (cd "$folder" && "$2")
    done
    (cd $GOOD && recipe save)
    cp $GOOD/perf.baseline $OTHER
    cd $OTHER || return
    for round in $(seq "$3"); do passes "$round"; done
    sed -i "$4" "$1"
    "$2"
    blames "$5"
}

build_c() {
    "${CC:-cc}" -O2 -gdwarf-4 -pthread -o prog till.c
}

build_till_nim() {
    nim c -d:release --hints:off --nimcache:nimcache -o:prog till.nim
}

build_till_lean() {
    lean -c till.c Till.lean
    leanc -O2 -o prog till.c
}

build_proof() {
    cp "$DATA/programs/Proof.lean" .
    "${CC:-cc}" -O2 -fno-optimize-sibling-calls -shared -fPIC -o slow_free.so slow_free.c
    rows '#!/bin/sh' 'LD_PRELOAD=./slow_free.so exec lean Proof.lean' >prog
    chmod +x prog
}

@test "C, with threads and a coroutine" {
    proves till.c build_c 10 s/50000/60000/ tax
}

@test "Nim" {
    proves till.nim build_till_nim 10 s/50000/60000/ 'tax [till]'
}

@test "compiled Lean" {
    needs_lean
    proves Till.lean build_till_lean 10 s/50000/60000/ tax
}

@test "Lean, checking a proof" {
    needs_lean
    proves slow_free.c build_proof 1 's/"0"/"21"/' 'free (slow_free.so)'
    (($(wc -c <perf.baseline) <= 4000000))
}

@test "a Nim package is the same from any checkout" {
    mkdir -p home/.nimble/pkgs/wage-1.0 home/shop $OTHER
    rows 'proc pay*(n: int): int {.noinline.} =' '  for i in 0 ..< n: result += i mod 7' >home/.nimble/pkgs/wage-1.0/wage.nim
    for folder in home/shop $OTHER; do
        rows 'import wage' 'echo pay(1000000)' >"$folder/shop.nim"
        nim c -d:release --hints:off --nimcache:"$folder/cache" -p:"$PWD/home/.nimble/pkgs/wage-1.0" -o:"$PWD/$folder/prog" "$folder/shop.nim"
    done
    (cd home/shop && recipe save)
    grep '^pay \[nimble.pkgs.wage' home/shop/perf.baseline
    cp home/shop/perf.baseline $OTHER
    cd $OTHER
    gives_verdict 0 pass
}

@test "Xdebug's names are the same from any checkout" {
    for folder in $GOOD $OTHER; do
        mkdir -p "$folder"
        rows '<?php $twice = function ($n) { return 2 * $n; }; echo $twice(1);' >"$folder/lib.php"
        rows '<?php require "lib.php";' >"$folder/shop.php"
    done
    sed -i 's/<?php /&\n\n/' $OTHER/lib.php
    for folder in $GOOD $OTHER; do (cd "$folder" && xdebug out shop.php); done
    gives '["require::lib.php","{closure:lib.php}","{main}"]' piped \
        "collapsed-diff --json $GOOD/out* $OTHER/out* | jq -c '[.functions[].name] | sort'"
}

@test "the workflow's step writes the report, and fails with the gate" {
    cp "$DATA/programs/till.c" .
    build_c
    recipe save
    # shellcheck disable=SC1090 # it is made here
    source <(examples "$ROOT/man/profpipe.7" workflow)
    step=$(sed '1,/run: >/d' performance.yml | tr '\n' ' ')
    GITHUB_STEP_SUMMARY=summary piped "$step"
    sed -i s/50000/60000/ till.c
    build_c
    GITHUB_STEP_SUMMARY=summary run -3 piped "$step"
    same "$(rows pass fail)" "$(sed -n 's/^### Performance check: \([a-z]*\),.*/\1/p' summary)"
}

@test "GitHub's renderer shows every name as text, in the list and in the table" {
    rows 'a|b<img src=x>`@all' '||' 'a\|b' '`' '`` x `' '**a** [b](c) #1 &amp :x:' '</code></td><script>' "x\\" '~~y~~' >names
    sed 's/$/\t1/' names >old
    sed 's/$/\t2/' names >new
    run -3 --separate-stderr collapsed-diff --markdown --limit 0:. old new
    cmark-gfm --unsafe -e table -e strikethrough -e autolink <<<"$output" >page
    as_text() {
        sed 's/<\/*code>//g; s/&lt;/</g; s/&gt;/>/g; s/&amp;/\&/g' | sort
    }
    same "$(sort names)" "$(sed -n 's/^<td align="left">\(.*\)<\/td>$/\1/p' page | as_text)"
    same "$(sort names)" "$(sed -n 's/^<li>over the limit of 0: \(.*\) grew by .*/\1/p' page | as_text)"
    same 'code h3 li p table tbody td th thead tr ul' "$(grep -o '<[a-z][a-z0-9]*' page | cut -c 2- | sort -u | xargs)"
    run -1 grep @ <(sed 's/<code>[^<]*<\/code>//g' page)
}
