#!/usr/bin/env bats
load helpers

# json FILTER ARGUMENT ...
json() {
    collapsed-report --json "${@:2}" | jq -c "$1"
}

# tree ARGUMENT ...: the last column, and what follows the table.
tree() {
    collapsed-report -q --tree --percent "$@" | sed -E '1,3d; s/^( *[<>]?[0-9.]+%)+  //'
}

script_r() {
    rows '# unit: ms' 'f (/src/a.R:3);g (/src/a.R:18);rbind;match 7' 'f (/src/a.R:3);g (/src/a.R:18) 1' \
        'f (/src/a.R:3);g (/src/a.R:19);eval (/src/a.R:19) 2' 'f (/src/a.R:4);g 4' '<GC> 0.5'
}

@test "the table is cg-report's without calls; a function's lines merge, and times are readable" {
    gives 'total: 14.50 ms in 6 functions

          self        inclusive  file  function
7.00 ms  48.3%   7.00 ms  48.3%  -     match
5.00 ms  34.5%  14.00 ms  96.6%  a.R   g
2.00 ms  13.8%   2.00 ms  13.8%  a.R   eval
... and 3 more; --top 0 shows all' collapsed-report --top 3 < <(script_r)
}

@test "it agrees with cg-report on an exact profile" {
    costs='[.total, (.functions[] | [.name, .self, .inclusive])]'
    gives "$(cg-report --json "$DATA/shop.xdebug" | jq -c "$costs")" json "$costs" < <(cg2collapsed "$DATA/shop.xdebug")
}

@test "cg-report writes the same in every view" {
    for view in --percent --tree --lines --json --function=tax; do
        gives "$(cg-report -q $view "$DATA/shop.cg")" collapsed-report -q $view "$DATA/shop.cg"
    done
}

@test "namesakes in two files stay apart, unless one has no file, as where calls are inlined" {
    gives '[["b.c",2],["a.c",1]]' json '[.functions[] | [.file, .self]]' < <(rows 'init (a.c:1) 1' 'init (b.c:1) 2')
    rows 'main (a.c:1);f 1' 'main (b.h:1);f 2' 'main 4' >in
    gives '[["main","",7],["f","",3]]' json '[.functions[] | [.name, .file, .inclusive]]' in
    gives "$(rows main '  f')" tree in
}

@test "--sort, --percent, --raw and --unit" {
    gives '["<GC>","eval","f","g","match","rbind"]' json '[.functions[].name]' --sort name < <(script_r)
    gives '["f","g"]' json '[.functions[].name]' --sort inclusive --top 2 < <(script_r)
    script_r | collapsed-report --percent | grep -Fx '34.48%     96.55%  a.R   g'
    script_r | collapsed-report --raw | grep -Fx '0.5   3.4%  0.5   3.4%  -     <GC>'
    collapsed-report --unit 10ms <<<'a 150' | grep -Fx 'total: 1.50 s in 1 function'
    collapsed-report --json <<<'a 0.35' | grep -F '"self":0.35,'
    refuses 1 'cannot sort by calls: this profile does not count them' collapsed-report --sort calls <<<'a 1'
}

@test "--function gives callers with their lines, and callees" {
    gives '[[["f",3,10],["f",4,4]],[["rbind",18,7],["eval",19,2]]]' \
        json '.functions[] | [.callers, .callees | map([.name, .line, .cost])]' --function g < <(script_r)
    gives '["g"]' json '[.functions[].name]' --function 'g (/src/a.R:19)' < <(script_r)
    refuses 1 "no function matches 'rent'" collapsed-report --function rent < <(script_r)
}

@test "--lines charges the innermost frame that has a line, and loses no cost" {
    gives 'total: 14.50 ms in 5 lines

            self         inclusive  line    function
  8.00 ms  55.2%    8.00 ms  55.2%  a.R:18  g
  4.00 ms  27.6%    4.00 ms  27.6%  a.R:4   f
  2.00 ms  13.8%    2.00 ms  13.8%  a.R:19  g
500.00 us   3.4%  500.00 us   3.4%  -       <GC>
     0 ns   0.0%   10.00 ms  69.0%  a.R:3   f' collapsed-report --lines < <(script_r)
    gives '["/src/a.R",18,8]' json '.functions[] | [.file, .line, .self]' --lines --function a.R:18 < <(script_r)
    refuses 1 'no line numbers; record native code with cg-record --lines' collapsed-report --lines <<<'main;f 1'
}

@test "a row of --lines is a line in a function, and counts a stack once" {
    rows 'a (v.h:5) 1' 'b (v.h:5);b (v.h:5) 7' 'b (v.h:6);b (v.h:5) 2' >in
    gives '[["b",5,9,9],["a",5,1,1],["b",6,0,2]]' json '[.functions[] | [.name, .line, .self, .inclusive]]' --lines in
}

@test "code without debug information keeps its cost, in one row" {
    rows 'main (a.c:3);qsort (???:0) 5' 'main (a.c:3);qsort (???:0);order (a.c:9) 2' 'main (a.c:3);builtin 1' >in
    gives '[["qsort",0,5,7],["order",9,2,2],["main",3,1,8]]' \
        json '[.functions[] | [.name, .line, .self, .inclusive]]' --lines in
}

@test "self cost by line is approximate only if some of it moves along guessed stacks" {
    rows '# caveat: estimated' 'start;main (a.c:3);f (a.c:9) 5' 'start 1' >in
    collapsed-report --lines in | grep -Fx '5  83.3%  ~5  ~83.3%  a.c:9  f'
    collapsed-report --lines in - <<<'main (a.c:3);builtin 1' | grep -Fx '~5  ~71.4%  ~5  ~71.4%  a.c:9  f'
}

@test "a small tree is shown whole, the heaviest callee first" {
    gives 'total: 14.50 ms in 6 functions

       inclusive              self  function
 14.00 ms  96.6%       0 ns   0.0%  f
 14.00 ms  96.6%    5.00 ms  34.5%    g
  7.00 ms  48.3%       0 ns   0.0%      rbind
  7.00 ms  48.3%    7.00 ms  48.3%        match
  2.00 ms  13.8%    2.00 ms  13.8%      eval
500.00 us   3.4%  500.00 us   3.4%  <GC>' collapsed-report --tree < <(script_r)
}

@test "the tree takes --lines, --function, --sort and --min" {
    gives "$(rows 'g (a.R:18)' '  rbind' '    match' g 'g (a.R:19)' '  eval (a.R:19)')" tree --lines --function g < <(script_r)
    gives "$(rows a b)" tree --sort name < <(rows 'a 1' 'b 2')
    gives "$(rows b '  c' '... and calls of up to 10.00% each; a lower --min shows them')" tree --min 20% < <(rows 'a 1' 'b;c 2' 'b 7')
    refuses 2 'give --tree or --json' collapsed-report --tree --json
    refuses 2 '--min needs --tree' collapsed-report --min 5
    refuses 2 "--min takes a number from 0 to 100, not 'half'" collapsed-report --tree --min half
}

@test "a long chain keeps its ends, what its dispatcher chose, and any frame with self cost" {
    way="main;$(repeat 'eval;wrap;' 10)eval"
    rows "$way;evalOmega;evalOmega [λ];$(repeat 'wrap;' 8)solve 90" >in
    skips='(+N) stands for N skipped frames; --top 0 shows them'
    gives "$(rows main '  (+21) evalOmega' '    (+9) solve' "$skips")" tree in
    gives "$(rows main '  (+3) wrap' '    eval' '      (+16) evalOmega' '        (+9) solve' "$skips")" \
        tree in - <<<'main;eval;wrap;eval;wrap 10'
    same 33 "$(tree --top 0 in | wc -l)"
}

@test "the lightest calls go until the tree fits, unless --min alone is given" {
    for weight in {10..39}; do echo "main;f$weight $weight"; done >in
    gives "$(echo main && seq -f '  f%.0f' 39 -1 23 && echo '... and calls of up to 2.99% each; a lower --min shows them')" tree in
    same 31 "$(tree --min 1% in | wc -l)"
    same 6 "$(tree --min 1% --top 5 in | wc -l)"
}

@test "a table fits the terminal: spare columns go, and a name keeps the part that sets it apart" {
    rows 'Lean.Elab.Tactic.Omega.evalOmega 3' 'Shop.tax [private] spec at Shop.total 2' 'lean::environment::find(lean::name) 1' >in
    narrow=$(rows 'total: 6 in 3 functions' '' ' self  inclusive  function' '50.0%      50.0%  ...tic.Omega.evalOmega' \
        '33.3%      33.3%  Shop.tax [private] ...' '16.7%      16.7%  ...environment::find')
    COLUMNS=40 gives "$narrow" collapsed-report in
    gives "$narrow" piped "env -u COLUMNS script -qec 'stty cols 40; collapsed-report in' /dev/null </dev/null | tr -d '\r'"
    env -u COLUMNS collapsed-report in | grep -Fx '2  33.3%   2  33.3%  Shop.tax [private] spec at Shop.total'
}

@test "digits are grouped, sizes are scaled, and only nothing and everything are 0% and 100%" {
    rows 'main;load 1234567890' 'main;tax 1000' >in
    gives 'total: 1,234,568,890 in 3 functions

                 self              inclusive  function
1,234,567,890  >99.9%  1,234,567,890  >99.9%  load
        1,000   <0.1%          1,000   <0.1%  tax
            0    0.0%  1,234,568,890  100.0%  main' collapsed-report in
    collapsed-report --unit bytes in | grep -Fx '1.15 GiB  >99.9%  1.15 GiB  >99.9%  load'
    collapsed-report --raw in | grep -Fx '1234567890  >99.9%  1234567890  >99.9%  load'
    collapsed-report --percent in | grep -Fx ' <0.01%     <0.01%  tax'
}

@test "a column of nothing but zeros, dashes and unknown files is left out" {
    rows 'events: Ir' 'fl=???' fn=main cfn=tax 'calls=1 0' '0 5' fn=tax '0 5' >in
    gives 'total: 5 Ir in 2 functions

inclusive  function
5  100.0%  main

         cost  calls  callee
    5  100.0%      1  tax' collapsed-report --function main in
}

@test "at 80 columns, large figures leave room for the method of a C++, Rust or Java name" {
    cat >names <<'END'
void std::vector<std::pair<int, Item>, std::allocator<std::pair<int, Item> > >::reserve<long>(long) => std::vector::reserve...
<alloc::vec::Vec<shop::Item, alloc::alloc::Global> as core::ops::drop::Drop>::drop => <Vec<...> as Drop>::drop
java.util.concurrent.ConcurrentHashMap.putVal(java.lang.Object, java.lang.Object) => ...urrent.ConcurrentHashMap.putVal
END
    shown() {
        while read -r name; do
            rows 'events: Ir' fn=main "cfn=$name" 'calls=12345678 1' '1 1234567890' "fn=$name" '1 1234567890' |
                COLUMNS=80 collapsed-report | sed -n 's/^1,234,567,890  100.0%     100.0%  12,345,678  //p'
        done
    }
    translates shown <names
}

@test "wide and combining characters are measured in columns, in any locale" {
    rows "$(repeat 税 20) (税.c:1) 2" $'e\xcc\x81 (e\xcc\x81.c:1) 1' >in
    for locale in C C.UTF-8; do
        LC_ALL=$locale COLUMNS=40 gives "$(rows 'total: 3 in 2 lines' '' ' self  inclusive  line    function' \
            '66.7%      66.7%  税.c:1  ...税税税税税' $'33.3%      33.3%  e\xcc\x81.c:1   e\xcc\x81')" collapsed-report --lines in
    done
}

@test "when a runtime leads the table, the last line is a command that hides it" {
    rows 'main;tax;lean_dec_ref_cold;free 9' 'main;buy 1' >"it's"
    gives "$(rows "Lean's runtime leads this table. To charge its cost to the callers, run:" \
        "  collapsed-filter --hide-runtime lean --unit ms 'it'\\''s' | collapsed-report")" \
        tail -n 2 <(collapsed-report --unit ms "it's")
    gives 'total: 10.00 ms in 3 functions

          self         inclusive  function
9.00 ms  90.0%   9.00 ms   90.0%  tax' sed 4q <(piped "$(collapsed-report --unit ms "it's" | tail -n 1)")
    gives '  collapsed-filter --hide-runtime r | collapsed-report --tree' \
        tail -n 1 <(collapsed-report --tree <<<'f;tryCatch;doTryCatch;g 1')
    gives '  collapsed-filter --hide-runtime nim | cg-report' tail -n 1 <(cg-report <<<'main;rawAlloc [system] 1')
    { cat "it's" && seq -f 'main;f%.0f 1' 30; } >long
    same 22 "$(collapsed-report long | wc -l)"
}

@test "there is no such advice for another language's functions of the same names, once they are hidden, or for a baseline" {
    for stack in 'main;free' 'main;eval' 'lean_apply_1;a;b;c;tax'; do
        run -1 grep hide-runtime <(collapsed-report <<<"$stack 1")
    done
    run -1 grep hide-runtime <(collapsed-filter --hide-runtime lean "$DATA/lean-shop.cg.gz" | collapsed-report)
    run -1 grep hide-runtime <(collapsed-diff --save-baseline <<<'main;lean_dec_ref_cold 1' | collapsed-report)
}

@test "--hide-runtime knows the names from which samply has dropped an underscore" {
    for name in _GI___libc_malloc _GI___libc_free _libc_calloc int_malloc int_free mi_malloc_generic; do
        for runtime in lean nim; do
            gives 'main 5' collapsed-filter --no-header --hide-runtime $runtime <<<"main;$name 5"
        done
    done
    gives 'main 5' collapsed-filter --no-header --hide-runtime lean < <(rows '# event: allocs' '# unit: allocs' 'main;_gmpz_add 5')
}

@test "control characters in a name are blanks in every table" {
    for option in --raw --tree --lines; do
        collapsed-report $option <<<$'a\e[2J\tb (x\e.c:1) 1' >out
        grep -F 'a [2J b' out
        run -1 grep $'[\e\t]' out
    done
}

@test "a million frames deep, and a million children" {
    (repeat 'f;g;' 499999 && echo 'h;leaf 5') >deep
    gives '[5,5,5,5]' json '[.functions[].inclusive]' deep
    gives "$(rows f '  (+999997) h' '    leaf' '(+N) stands for N skipped frames; --top 0 shows them')" tree deep
    tree --top 0 <<<"$(repeat 'f;' 99)g 1" | tail -n 1 | grep -Ex ' {64}\[99\] g'
    seq -f 'main;f%.0f 1' 1000000 >wide
    collapsed-report wide | grep -Fx 'total: 1,000,000 in 1,000,001 functions'
}

# listing ARGUMENT ...: what follows the total, with single blanks.
listing() {
    collapsed-report --source "$@" | sed -E '1,2d; s/ +/ /g; s/^ //'
}

# line_rows ARGUMENT ...
line_rows() {
    collapsed-report --lines --json "$@" | jq -r '.functions[] | "\(.name)|\(.file)|\(.line)|\(.self)"'
}

@test "each function has its costly lines, their context, its hottest line and the main callees" {
    { rows 'work() {' && seq -f '    step %.0f' 2 12 && rows '}' 'work'; } >a.sh
    rows 'top (a.sh:14);work (a.sh:3);sleep 70' 'top (a.sh:14);work (a.sh:3);date 5' 'top (a.sh:14);work (a.sh:12) 25' >in
    gives 'total: 100 in 3 lines

work: 100.0% self, 100.0% inclusive
a.sh
     self  inclusive  line
                         1    work() {
                         2        step 2
75  75.0%  75  75.0%     3  >     step 3
                                  -> 70.0% in sleep
                         4        step 4
                         5        step 5
                       ...
                        10        step 10
                        11        step 11
25  25.0%  25  25.0%    12        step 12
                        13    }

top: 0.0% self, 100.0% inclusive
a.sh
  inclusive  line
               13    }
100  100.0%    14    work
                     -> 100.0% in work' collapsed-report --source in
    same "$output" "$(cg-report --source in)"
}

@test "the figures are those of --lines, in recursion and across files too" {
    rows 'events: Ir' 'fl=a.c' 'fn=main' '1 1' 'cfn=f' 'calls=1 5' '2 9' 'fn=f' '5 9' >graph
    rows 'f (a.c:1);f (a.c:1);f (b.h:2) 6' 'f (a.c:1);f (a.c:2);g (???:0) 3' 'f (a.c:1);f 1' >stacks
    for file in graph stacks "$DATA/shop.xdebug" "$DATA/Rprof.out"; do
        same "$(collapsed-report -q --lines --json "$file" | jq -r '.functions[] | select(.line > 0) | "\(.line) \(.self) \(.inclusive)"' | sort)" \
            "$(collapsed-report -q --source --raw --top 0 "$file" | tr -d '~>' |
                awk '$4 ~ /%$/ && $5 ~ /^[0-9]+$/ { print $5, $1, $3 } $4 !~ /%$/ && $2 ~ /%$/ && $3 ~ /^[0-9]+$/ { print $3, 0, $1 }' | sort | grep .)"
    done
    listing stacks | grep -Fx -e '-> 100.0% in f'
    listing stacks | grep -Fx '3 30.0% 3 30.0% > (no line)'
}

@test "--top, --min, --sort, --function and --percent" {
    rows 'a (x:1);b (x:2) 9000' 'a (x:1);b (x:9) 1' 'c (x:20) 994' 'd (x:30) 5' >in
    gives "$(rows b: '... and 1 cheaper line; --min 0 shows all' c: a: '... and 1 more function; --top 0 shows all')" \
        piped 'collapsed-report --source in | grep -oE "^(.:|\.\.\..*)"'
    gives "$(rows b: c: d: a:)" piped 'collapsed-report --source --top 0 in | grep -oE "^(.:|\.\.\..*)"'
    gives "$(rows b: a:)" piped 'collapsed-report --source --min 10% in | grep -o "^.:"'
    gives a: piped 'collapsed-report --source --sort inclusive --top 1 in | grep -o "^.:"'
    gives "$(rows 'self inclusive line' '90.00% 90.00% 2 >' '0.01% 0.01% 9')" sed 1,3d <(listing --function b --percent in)
    refuses 1 "no function matches 'e'" collapsed-report --source --function e in
    refuses 1 'the profile has no line numbers' collapsed-report --source <<<'a 1'
    refuses 2 'give --source or --json' collapsed-report --source --json
    refuses 2 'give --tree or --source' collapsed-report --source --tree
    refuses 2 'cannot sort by calls with --source' collapsed-report --source --sort calls
    refuses 2 '--source-dir needs --source' collapsed-report --source-dir .
}

@test "caveats are shown, and mark the figures" {
    rows '# caveat: estimated' 'f (x:1);builtin 4' >in
    collapsed-report --source in | grep '^estimated: '
    listing in | grep -Fx '~4 ~100.0% ~4 ~100.0% 1 >'
}

@test "--source-dir takes the longest end of a path that is gone, and comes first for a relative one" {
    mkdir -p one two/lib
    touch a.c one/a.c two/lib/a.c
    found() { listing -D one -D two/ <<<"f ($1:1) 1" | sed -n 2p; }
    gives two/lib/a.c found /gone/lib/a.c
    gives two/lib/a.c found 'C:\gone\lib\a.c'
    gives one/a.c found /gone/a.c
    gives one/a.c found a.c
    gives "$PWD/a.c" found "$PWD/a.c"
    gives "$PWD/a.c" found "file://$PWD/a.c"
    refuses 1 "--source-dir 'a.c': Not a directory" collapsed-report --source -D a.c <<<'f (a.c:1) 1'
}

@test "a file that is missing, shorter or newer is named so, and its costs stay" {
    rows 'f (a.c:1) 3' 'g (a.c:4) 1' >in
    gives "$(rows 'f: 75.0% self, 75.0% inclusive' a.c 'the file is missing; give --source-dir to say where it is' \
        'self inclusive line' '3 75.0% 3 75.0% 1 >')" listing -f f in
    rows one two >a.c
    touch -t 200101010000 in
    gives "$(rows 'the file is shorter than the one profiled: it has 2 lines, and the profile has line 4' \
        'the file is newer than the profile, so its lines may have moved')" grep '^the' <(listing -f f in)
    listing <in | grep newer
    listing in | grep -Fx '1 25.0% 1 25.0% 4 >'
    rows three four >>a.c
    touch -t 200001010000 a.c
    run -1 grep '^the' <(listing in)
    run -1 grep '^the' <(rows 'f (a.c:1) 5000' 'f (a.c:9) 1' | listing)
    touch -t 199901010000 prog
    gives 'the file is newer than the program, so its lines may have moved' \
        grep '^the' <(rows 'events: Ir' "ob=$PWD/prog" fl=a.c fn=f '1 3' | listing)
}

@test "only regular text files within the limit are read" {
    mkfifo fifo
    printf 'a\0b\n' >binary
    dd if=/dev/null of=large bs=1 seek=$((16 * 1024 * 1024 + 1)) 2>/dev/null
    fault() { listing <<<"f ($1:1) 1" | sed -n 's/^cannot read the file: it //p'; }
    for file in fifo /dev/zero .; do
        gives 'is not a regular file' fault $file
    done
    gives 'is binary, or UTF-16' fault binary
    gives 'passes the limit of 16 MiB' fault large
}

@test "source and paths come out as printable UTF-8, with tabs, CRLF and a BOM undone" {
    name=$(printf 'a\033[2J\377.c')
    printf '\357\273\277\tx\ty\r\n\t\t\033]0;\302\233\233\342\200\256é\r\n\t%s' "$(repeat 'ab ' 5000)" >a.c
    rows 'f (a.c:2) 2' "g ($name:1) 1" >in
    collapsed-report --source in >out
    gives "$(rows '1    x       y' '2  >          ]0;  � é' "3    $(repeat 'ab ' 66)ab...")" sed -nE '6,8s/^.{24}//p' out
    grep -Fx 'a [2J�.c' out
    gives 60 awk 'NR == 8 { print length }' <(COLUMNS=60 collapsed-report --source in)
}

@test "the lines of async-profiler, rbspy, V8 and py-spy are read, and their labels stay" {
    rows 'block in tax - lib/shop.rb:7 6' 'com/x/Shop.tax:4_[i] 3' 'com/x/Shop.tax:4_[j] 5' 'tax (shop.js:3:14) 4' 'tax (shop.py:9) 2' >in
    expected=$(rows 'com/x/Shop.tax||4|8' 'block in tax|lib/shop.rb|7|6' 'tax|shop.js|3|4' 'tax|shop.py|9|2')
    gives "$expected" line_rows in
    gives "$expected" line_rows --mangled in
    gives 'tax|shop.js|3|4' line_rows --function shop.js:3 in
    gives "$(<in)" prof2collapsed --lines --no-header in
    rows 'a - myshop.rb:1 1' 'b (myshop.js:1:1) 1' >>in
    gives "$(rows '[hidden] 12' 'block in tax - lib/shop.rb:7 6' 'tax (shop.js:3:14) 4')" collapsed-filter --only shop.rb --only shop.js in
}

@test "other names that end in a number have no line" {
    for name in tid:123 C++::x ns::f:3 example.com:8080 10.0.0.1:80 'GET - example.com:80' 'at Shop.tax:4' shop.py:tax:4; do
        refuses 1 'the profile has no line numbers' collapsed-report --lines <<<"$name 1"
    done
}

@test "a Java method's source is found by its class" {
    mkdir -p src/com/x
    rows 'class Shop {' 'int tax;' >src/com/x/Shop.java
    # shellcheck disable=SC2016 # it is an inner class
    listing -D src <<<'com.x.Shop$Item.<init>:2 1' | grep -Fx '1 100.0% 1 100.0% 2 > int tax;'
    listing <<<'f (:2) 1' | grep -Fx 'the profile names no file'
}

@test "a webgrind file has the costs by line of the Xdebug file that it was made from" {
    cg2webgrind "$DATA/shop.xdebug" >in
    gives "$(line_rows "$DATA/shop.xdebug" | sort)" sort <(line_rows -q in)
}
