#!/usr/bin/env bats
# Costs by line, from callgrind files.
load helpers

stacks() {
    cg2collapsed --no-header "$@"
}

# The self cost of each line of the profile on stdin that has any.
by_line() {
    collapsed-report --quiet --lines --json | jq -r '.functions[] | select(.self > 0) | "\(.name) \(.file):\(.line) \(.self)"'
}
export -f by_line

# main calls tax from two of its lines and from a header, and memcpy, which has no debug information.
native() {
    rows 'creator: callgrind-3.19.0' 'events: Ir' fl=a.c fn=main '1 1' cfn=tax 'calls=1 9' '2 10' cfn=tax 'calls=1 9' \
        '3 70' '3 2' cfi=??? cfn=memcpy 'calls=1 0' '3 50' fi=b.h '7 4' cfi=a.c cfn=tax 'calls=1 9' '7 20' fe=a.c '1 2' \
        fn=tax '9 90' '+1 10' fl=??? fn=memcpy '0 50'
}

@test "a calling frame has the line of its call, and a leaf the line of its cost" {
    gives "$(rows 'main (a.c:1) 3' 'main (a.c:2);tax (a.c:10) 1' 'main (a.c:2);tax (a.c:9) 9' 'main (a.c:3) 2' \
        'main (a.c:3);memcpy (???:0) 50' 'main (a.c:3);tax (a.c:10) 7' 'main (a.c:3);tax (a.c:9) 63' \
        'main (b.h:7) 4' 'main (b.h:7);tax (a.c:10) 2' 'main (b.h:7);tax (a.c:9) 18')" stacks -q --lines < <(native)
}

@test "each line has its own cost, directly, through text and through a filter" {
    native >in
    for pipe in 'cat in' 'cg2collapsed -q --lines in' 'collapsed-filter -q in' 'collapsed2pprof -q in'; do
        echo "$pipe"
        gives "$(rows 'tax a.c:9 90' 'memcpy ???:0 50' 'tax a.c:10 10' 'main b.h:7 4' 'main a.c:1 3' 'main a.c:3 2')" \
            piped "$pipe | by_line"
    done
}

@test "a function with lines in two files stays one function in text, and namesakes stay two" {
    self_of() {
        collapsed-report --json | jq -c --arg name "$1" '[.functions[] | select(.name == $name) | .self]'
    }
    cg2collapsed -q --lines < <(native) >text
    gives '[9]' self_of main <text
    gives '[109]' self_of main < <(collapsed-filter -q --hide tax text | lean-demangle)
    gives '[9]' self_of main < <(native | collapsed2pprof -q)
    gives '[5,3]' self_of f < <(rows 'events: Ir' fl=a.c fn=f '1 5' fl=b.c fn=f '1 3' | cg2collapsed --lines)
}

@test "--only keeps all of such a function, directly and through text" {
    gives 'main (b.h:7) 9' piped "cg2collapsed -L | collapsed-filter --only a.c | grep b.h" \
        < <(rows 'events: Ir' fl=a.c fn=main '1 1' fi=b.h '7 9')
    # Nim may begin a function with a line of another file.
    gives "$(rows 'top /lib/iterators.nim:7 9' 'top /src/app.nim:2 3' 'top /lib/system.nim:1 1')" \
        piped 'collapsed-filter --only app.nim | by_line' \
        < <(rows 'events: Ir' fl=/lib/system.nim fn=top '1 1' fi=/src/app.nim '2 3' fi=/lib/iterators.nim '7 9')
}

@test "--only keeps no more of a library's function than its stray line in the user's file" {
    gives "$(rows 'f (app.nim:9) 90' 'f (app.nim:9);find (app.nim:9) 1')" collapsed-filter --only app.nim \
        < <(rows 'f (app.nim:9);find (system.nim:3) 90' 'f (app.nim:9);find (app.nim:9) 1')
}

@test "--only takes the name of a file for no part of another's" {
    refuses 1 "no name or file matches 'sort.c'" collapsed-filter --only sort.c <<<'main (a.c:1);qsort (msort.c:9) 5'
    gives 'qsort (msort.c:9) 5' collapsed-filter --only 'sort\.c' <<<'main (a.c:1);qsort (msort.c:9) 5'
}

@test "a call from a header has no line in the caller's file" {
    for pipe in cat 'collapsed-filter -q'; do
        gives '[0,2,3]' piped "$pipe | collapsed-report -q --json --function tax | jq -c '[.functions[0].callers[].line] | sort'" < <(native)
    done
}

@test "a closure on its caller's line is part of that line" {
    gives "$(rows 'main a.R:4 8' 'FUN a.R:5 1')" by_line < <(rows 'main (a.R:4) 2' 'main (a.R:4);lapply;FUN (a.R:4) 6' \
        'main (a.R:4);lapply;FUN (a.R:5) 1')
}

@test "a process or a recording without lines keeps its cost beside one that has them" {
    lineless() {
        rows '# callgrind format' "creator: $1" 'events: Ir' fl=??? fn=work '0 70' fn=start '0 1' cfn=work 'calls=1 0' '0 70' 'totals: 71'
    }
    rows '# callgrind format' 'creator: cg-record --lines' 'events: Ir' fl=??? fn=start '0 2' fl=a.c fn=main '3 9' 'totals: 11' >lines
    for creator in cg-record 'cg-record --lines' callgrind-3.19.0; do
        gives 'work ???:0 70' grep work < <(lineless "$creator" | cat lines - | by_line)
    done
}

@test "Cachegrind's files have nothing but costs by line" {
    gives "$(rows 'main a.c:4 99' 'main b.h:2 6' 'main a.c:3 1')" by_line \
        < <(rows 'cmd: ./a' 'events: Ir' fl=a.c fn=main '3 1' '4 99' fl=b.h fn=main '2 6' 'summary: 106')
}

@test "calls from one line number in two files stay apart" {
    gives "$(rows 'f (a.c:5);g (a.c:9) 1' 'f (b.h:5);g (a.c:9) 2')" stacks -q --lines \
        < <(rows 'events: Ir' fl=a.c fn=f '1 0' fn=g '9 3' fn=f cfn=g 'calls=1 9' '5 1' fi=b.h cfi=a.c cfn=g 'calls=1 9' '5 2')
}

@test "a PHP function has its cost at its first line, and one of PHP's own at the line of its call" {
    stacks --lines "$DATA/shop.xdebug" >out
    grep -Fx '{main} (/srv/shop.php:10);php::call_user_func:{/srv/shop.php:10};route (/srv/shop.php:4) 30' out
    same "$(stacks "$DATA/shop.xdebug")" "$(collapsed-filter --strip ' \(.*\)$' out)"
    by_line <"$DATA/shop.xdebug" >lines
    grep -Fx 'credit /srv/shop.php:3 400' lines
    grep -Fx '{main} /srv/shop.php:10 5' lines
    collapsed-report --source --function credit "$DATA/shop.xdebug" | grep -F 'Xdebug records all of a'
    same "$(<lines)" "$(by_line <out)"
}

@test "a profile without any line gets a note" {
    warns 'main (???:0);tax (???:0) 6' 'the profile has no lines, so --lines has no effect; compile the program with -g' stacks --lines \
        < <(rows 'creator: callgrind-3.19.0' 'events: Ir' fl=??? fn=main cfn=tax 'calls=1 0' '0 6' fn=tax '0 6')
}
