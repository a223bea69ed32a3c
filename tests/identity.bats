#!/usr/bin/env bats
# Which functions of two builds collapsed-diff takes for the same, directly and through a baseline.
# shellcheck disable=SC2016 # a $ is part of many names
load helpers
load difference

# compares ROWS: ./old and ./new differ so, and so do old's baseline and ./new.
compares() {
    gives "$1" changes old new
    collapsed-diff --save-baseline old >baseline
    gives "$1" changes baseline new
}

# meet OLD NEW BOTH: two names are one function's, which has the third.
meet() {
    same "$3 1 2" "$(collapsed-diff --stacks --no-header <(echo "$1 1") - <<<"$2 2" 2>&1)"
}

@test "names match across builds and runs" {
    cat >pairs <<'END'
tax.llvm.42|tax.llvm.9911|tax
tax.isra.0.part.1|tax|tax
tax.__uniq.123.specialized.2|tax.lto_priv.0|tax
read.isra.0_[k]|read_[k]|read_[k]
tax.cold.1|tax.cold|tax.cold
Shop.tax [private] .constprop.0|Shop.tax [private] .constprop.2|Shop.tax [private]
f(int) [clone .isra.0] [clone .cold]|f(int) [clone .cold]|f(int) [clone .cold]
0x1a30 [libz.so.1]|0x00002b40 [libz.so.1]|0x? [libz.so.1]
f (/tmp/a/x.c:3)|f (/ci/b/x.c:5)|f
[shop pid=7 tid=11]|[shop pid=8 tid=12]|[shop]
[tid=11]|[tid=12]|[tid=?]
[pool-1-thread-3 tid=11]|[pool-1-thread-14 tid=9]|[pool-1-thread]
[GC Thread#0 tid=1]|[GC Thread#2 tid=2]|[GC Thread]
[C2 CompilerThread0 tid=1]|[C2 CompilerThread1 tid=2]|[C2 CompilerThread]
[perf-123.map]|[perf-4567.map]|[perf.map]
shop::tax::h0123456789abcdef|shop::tax::hfedcba9876543210 (.llvm.77)|shop::tax
_ZN4shop3tax17h0123456789abcdefE|_ZN4shop3tax17hfedcba9876543210E.llvm.7|_ZN4shop3taxE
<shop[1a2b]::Cart as core[ff]::Drop>::drop|<shop[3c]::Cart as core[e0]::Drop>::drop|<shop::Cart as core::Drop>::drop
Shop$$Lambda$41/0x00007f1200001000.run|Shop$$Lambda/0x00007f99.run|Shop$$Lambda.run
Shop$$Lambda$41.0x00007f12.run_[i]|Shop$$Lambda$7+0x0800.1827771163.run_[1]|Shop$$Lambda.run
Shop$$Lambda$887/1827771163.run|Shop$$Lambda$9.55.run|Shop$$Lambda.run
LambdaForm$MH/0x00007f.invoke|LambdaForm$MH.12345.invoke|LambdaForm$MH.invoke
LambdaForm$DMH.0x01.invoke|LambdaForm$DMH.0x02.invoke|LambdaForm$DMH.invoke
LambdaForm$BMH/1.reinvoke|LambdaForm$BMH/2.reinvoke|LambdaForm$BMH.reinvoke
void jdk.proxy1.$Proxy0.run()|void jdk.proxy2.$Proxy17.run()|void jdk.proxy.$Proxy.run()
jdk/proxy1/$Proxy0.run|jdk/proxy3/$Proxy1.run|jdk/proxy/$Proxy.run
GeneratedMethodAccessor1.invoke|GeneratedMethodAccessor22.invoke|GeneratedMethodAccessor.invoke
GeneratedConstructorAccessor1.newInstance|GeneratedConstructorAccessor2.newInstance|GeneratedConstructorAccessor.newInstance
Shop$$EnhancerBySpringCGLIB$$5e1f.tax|Shop$$EnhancerBySpringCGLIB$$a07.tax|Shop$$EnhancerBySpringCGLIB.tax
Shop.tax_[0]|Shop.tax_[j]|Shop.tax
JS:~tax /w/my shop/cart.js:3:14|JS:*'tax file:///ci/cart.js:9:1_[j]|JS:tax cart.js
JS:^get sum /w/a.js:3:14|JS:+get sum /ci/a.js:4:14|JS:get sum a.js
LazyCompile:*tax /w/a.js:3|InterpretedFunction:tax /ci/a.js:4|JS:tax a.js
LazyCompile:tax /w/a.js:3|Function:^tax /ci/a.js:4:1|JS:tax a.js
Script:~ /w/a.js:1|Eval:~ /ci/a.js:1:1|JS: a.js
JS:~once node:events:657:44|JS:*once node:events:660:44|JS:once node:events
pay [.nimble.pkgs.wage]|pay [home..nimble.pkgs.wage]|pay [nimble.pkgs.wage]
[init] dotnimble.pkgs.wage|[init] home.dotnimble.pkgs.wage|[init] nimble.pkgs.wage
require_once::/w/a.php|require_once::/ci/b/a.php|require_once::a.php
include::/w/a.php|include::phar:///ci/b.phar/a.php|include::a.php
run<f()::{lambda(int)#1}>|run<f()::{lambda(int)#2}>|run<f()::{lambda(int)#?}>
shop::main::{closure#0}|shop::main::{closure#1}|shop::main::{closure#?}
main.main.func1.gowrap2|main.main.func2.gowrap1|main.main.func?.gowrap?
main.tax.deferwrap1|main.tax.deferwrap2|main.tax.deferwrap?
App\{closure:/w/a.php:3-5}|App\{closure:/ci/a.php:4-6}|App\{closure:a.php}
process 41:"python a.py"|process 577:"python a.py"|process ?:"python a.py"
(anonymous script 81)|(anonymous script 83)|(anonymous script ?)
{anonymous-class:/w/a.php:3-5}->go|{anonymous-class:/ci/a.php:4-6}->go|{anonymous-class:a.php}->go
py::Cart.run:/w/a.py|py::Cart.run:/ci/a.py|py::Cart.run:a.py
END
    while IFS='|' read -r before after both; do
        meet "$before" "$after" "$both"
        meet "$both" "$after" "$both"
    done <pairs
}

@test "what only looks like a part that varies stays" {
    for name in m0x1.part.1x sha256 'read_[k]' '_[j]' shop::h0123 'Shop.cold' 'Function::call' 'GET /a/b:80' \
        'std::array<int[3]>::at' 'Shop$MHz.run' 'Shop$Proxy.run' 'Shop.lambda$main$0' 'a tid=3x' 'operator/(a/b)'; do
        meet "$name" "$name" "$name"
    done
}

@test "the report and the flame graph merge the tiers of a JIT compiler, unless symbols are kept" {
    rows 'main;Shop.tax_[i] 6' 'main;Shop.tax_[j] 12' 'main;JS:~f /a.js:1:2 1' 'main;JS:*f /a.js:1:2 2' 'main;read_[k] 1' >in
    gives '["Shop.tax",18,"JS:f /a.js:1:2",3,"read_[k]",1]' piped "collapsed-report -j -n 3 in | jq -c '[.functions[] | .name, .self]'"
    collapsed-report --tree in | grep -E ' 18 .*Shop.tax$'
    collapsed2svg in | frame_titles | grep -F 'Shop.tax (18 units'
    collapsed-report --mangled in | grep -E ' 12 .*Shop.tax_\[j]$'
    same "$(LC_ALL=C sort in)" "$(collapsed-filter in)"
}

@test "namesakes stay apart by file, in any checkout and at any line" {
    rows 'run (/w/1/app/a.py:2) 360' 'run (/w/1/app/b.py:2) 40' 'run (/w/1/app/x/b.py:2) 7' >old
    rows 'run (/ci/app/a.py:9) 40' 'run (/ci/app/b.py:9) 360' 'run (/ci/app/x/b.py:9) 7' >new
    compares "$(rows 'run (a.py) 360 40' 'run (b.py) 40 360' 'run (x/b.py) 7 7')"
    breaks '10%: run (b.py) grew by 320 (+800.00%), from 40 to 360' --limit 10%:run old new
    holds --limit '10%:run (a.py)' old new
    gives '["run","/ci/app/b.py",""]' json '.functions[0] | [.name, .file, .object]' old new
    gives "$(rows 'run (a.py) 360 40' 'run (b.py) 40 360' 'run (x/b.py) 7 7')" collapsed-diff --stacks --no-header old new
}

@test "a checkout may have the name of one of its folders" {
    rows 'f (/w/shop/urls.py:1) 1' 'f (/w/shop/shop/urls.py:1) 20' >old
    rows 'f (/ci/job/urls.py:1) 2' 'f (/ci/job/shop/urls.py:1) 30' >new
    compares "$(rows 'f (shop/urls.py) 20 30' 'f (urls.py) 1 2')"
    mv old swap && mv new old && mv swap new
    compares "$(rows 'f (shop/urls.py) 30 20' 'f (urls.py) 2 1')"
}

@test "namesakes without a file stay apart by object" {
    rows 'events: Ir' ob=/w/libz.so 'fl=???' fn=init '1 90' ob=/w/shop fn=init '1 10' >old
    rows 'events: Ir' ob=/ci/libz.so 'fl=???' fn=init '1 10' ob=/ci/shop-2 fn=init '1 90' >new
    compares "$(rows 'init (libz.so) 90 10' 'init (shop-2) 10 90')"
}

@test "a function may move to another file, and namesakes come and go" {
    rows 'tax (a.c:1) 5' 'run (a.c:1) 1' 'run (b.c:1) 2' 'init (a.c:1) 3' 'init (b.c:1) 4' >old
    rows 'tax (z.c:1) 6' 'run (a.c:1) 1' 'run (z.c:1) 2' 'init (a.c:1) 3' 'init (y.c:1) 5' 'init (z.c:1) 6' >new
    compares "$(rows 'init (a.c) 3 3' 'init (b.c) 4 0' 'init (y.c) 0 5' 'init (z.c) 0 6' 'run (a.c) 1 1' 'run (z.c) 2 2' 'tax 5 6')"
}

@test "where one side lacks the files, namesakes count as one, and once where they call each other" {
    rows 'run (a.c:1);run (b.c:1);run (a.c:1) 8' 'run (a.c:1) 4' 'main;run (b.c:1) 2' 'main 100' >old
    sed 's/ ([ab].c:1)//g' old >new
    compares "$(rows 'main 102 102' 'run 14 14')"
    gives "$(rows 'main 102 102' 'run 14 14')" changes new old
    rows 'creator: xdebug 3' 'events: Ir' fl=b.php fn=run '1 8' '' fl=a.php fn=run '1 4' cfl=b.php cfn=run 'calls=1 0 0' '1 8' '' \
        fl=a.php 'fn={main}' '1 100' cfl=a.php cfn=run 'calls=1 0 0' '1 12' '' 'summary: 112' >old
    cg2collapsed old >new
    compares "$(rows 'run 12 12' '{main} 112 112')"
}

@test "a baseline's short path that now fits two files makes them one" {
    rows 'run (/w/a/util.py:1) 100' >old
    rows 'run (/w/a/util.py:1) 100' 'run (/w/b/util.py:1) 1' >new
    gives "$(rows 'run (a/util.py) 100 100' 'run (b/util.py) 0 1')" changes old new
    gives 'run 100 101' changes <(collapsed-diff --save-baseline old) new
}

@test "lambdas stay apart until they are numbered anew" {
    rows 'S.lambda$main$0;S.lambda$main$1 10' 'S.lambda$main$0 80' 'f::$_3::operator() 5' >old
    rows 'S.lambda$main$0;S.lambda$main$1 80' 'S.lambda$main$0 10' 'f::$_4::operator() 5' >new
    compares "$(rows 'S.lambda$main$0 90 90' 'S.lambda$main$1 10 80' 'f::$_?::operator() 5 5')"
    sed 's/main$1/main$2/; s/main$0/main$1/' old >new
    compares "$(rows 'S.lambda$main$? 90 90' 'f::$_3::operator() 5 5')"
}

@test "collapsed text is demangled to meet another format, but not to meet its like" {
    rows 'lean_apply_1;l_Shop_tax 5' >text
    collapsed2pprof text >other
    collapsed-diff --save-baseline text >baseline
    for pair in 'text other' 'other text' 'baseline text'; do
        # shellcheck disable=SC2086 # two files
        gives '["Shop.tax","<apply/1>"]' json '[.functions[].name]' --unit samples $pair
    done
    gives '["l_Shop_tax","lean_apply_1"]' json '[.functions[].name]' text text
    gives '["l_Shop_tax","lean_apply_1"]' json '[.functions[].name]' --unit samples --mangled text other
}

@test "a hundred thousand namesakes" {
    seq -f 'run (/w/%.0f/__init__.py:1) 1' 100000 >old
    holds --limit 0:. <(collapsed-diff --save-baseline old) <(sed 's,/w/,/ci/job/,' old)
}
