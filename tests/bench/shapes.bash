# Makes the inputs on which a careless tool turns quadratic. None repeats itself.

# shape NAME N: an input whose size is in proportion to N.
#
#   symbol      a Lean symbol with N escapes; nim-symbol is the same for Nim
#   siblings    stacks of N functions side by side
#   tower       one stack of N functions
#   stacks      N random stacks of up to 20 frames; samples is the same from R, and perf, nimprof
#               and pprof are from those
#   children    a callgrind file in which one function calls N others
#   strays      the same, where the calls spell each name in another way than its record
#   callers     N functions call one
#   chain       N functions each call the next
#   cycles      N functions each call ten others, at random
#   clique      N calls, between all pairs of some functions
#   runs        N runs, each a ladder of 30 rungs, and so with 2^30 stacks
#   fibers      Xdebug's file of N fibers that are all suspended at once
#   fx-NAME     see fxprof_shape
shape() {
    if [[ $1 == fx-* ]]; then
        fxprof_shape "${1#fx-}" "$2"
        return
    elif [[ $1 == pprof ]]; then
        shape stacks "$2" | collapsed2pprof
        return
    fi
    awk -v shape="$1" -v n="$2" '
        function pick(count) { return 1 + int(rand() * count) }
        function record(name, cost) { print "fn=" name "\n1 " cost }
        function call(name, cost) { print "cfn=" name "\ncalls=1 1\n1 " cost }
        function symbol(   i) {
            printf "%s", shape == "symbol" ? "l_a" : "a"
            while (i++ < n) printf "_bXC3"
            print "__m_u1"
        }
        function stacks(   i, depth) {
            if (shape == "samples") print "sample.interval=1000"
            while (i++ < n) {
                for (depth = pick(20); depth--;) printf shape == "samples" ? "\"f%d\" " : "f%d;", pick(1000)
                print shape == "samples" ? "" : "leaf " pick(100)
            }
        }
        function script(   i, depth) {
            while (i++ < n) {
                printf "shop  4711 %12.6f:     250000 cpu-clock: \n", i / 4000
                for (depth = pick(20); depth--;) printf "\t%16x f%d+0x%x (/opt/shop)\n", pick(2 ^ 30), pick(1000), pick(4096)
                print ""
            }
        }
        function entries(   i, depth) {
            while (i++ < n) {
                printf "Entry: %d/%d Calls: 2/%d = 0.00%% [sum: %d; %d/%d = 0.00%%]\n", i, n, 2 * n, 2 * i, 2 * i, 2 * n
                for (depth = pick(16); depth--;) printf "  shop.nim: f%d 2/%d = 0.00%%\n", pick(1000), 2 * n
            }
        }
        function dense(count, callees,   i, j) {
            record("main", 1)
            call("f1", count * 1000)
            while (i++ < count) {
                record("f" i, 1000)
                for (j = 0; j++ < callees;) call("f" (shape == "clique" ? j : pick(count)), 1000 + pick(5000))
            }
        }
        function ladder(run,   rung, skew) {
            print "version: 1\npid: " run "\nevents: Ir"
            record("main", 0); call("a0", 2e8); call("b0", 2e8)
            for (rung = 0; rung < 29; rung++) {
                skew = pick(5e7)
                record("a" rung, 0); call("a" rung + 1, 1e8 + skew); call("b" rung + 1, 1e8 - skew)
                record("b" rung, 0); call("a" rung + 1, 1e8 - skew); call("b" rung + 1, 1e8 + skew)
            }
            record("a29", 2e8); record("b29", 2e8)
        }
        function fibers(   i) {
            print "creator: xdebug 3\nevents: Time"
            for (i = 0; i++ < n;) { record("php::usleep", naps[i] = pick(1e6)); record("php::Fiber->start", naps[i] + 1) }
            for (i = 0; i++ < n;) {
                record("php::Fiber::suspend", 1e6 + i)
                record("job", 2); call("php::usleep", naps[i]); call("php::Fiber::suspend", 1e6 + i)
                record("php::Fiber->resume", 3)
            }
            record("{main}", 1)
            for (i = 0; i++ < n;) call("php::Fiber->start", naps[i] + 1)
            for (i = 0; i++ < n;) call("php::Fiber->resume", 3)
            print "summary: 0"
        }
        function graph(   i) {
            print "events: Ir"
            if (shape == "children" || shape == "strays") {
                for (record("main", 1); i++ < n;) call("f" i (shape == "strays" ? " [1/2]" : ""), 5)
                for (i = 0; i++ < n;) record("f" i, 5)
            } else if (shape == "callers") {
                while (i++ < n) { record("f" i, 5); call("g", 7) }
                record("g", 7 * n)
            } else if (shape == "chain") {
                while (i++ < n) { record("f" i, 5); if (i < n) call("f" i + 1, 5 * (n - i)) }
            } else if (shape == "cycles") {
                dense(n, 10)
            } else {
                dense(int(sqrt(n)), int(sqrt(n)))
            }
        }
        BEGIN {
            srand(1)
            if (shape ~ /symbol/) symbol()
            else if (shape == "siblings") while (i++ < n) print "main;f" i, 1
            else if (shape == "tower") while (i++ < n) printf "f%d%s", i, i < n ? ";" : " 1\n"
            else if (shape == "stacks" || shape == "samples") stacks()
            else if (shape == "perf") script()
            else if (shape == "nimprof") entries()
            else if (shape == "runs") while (i++ < n) ladder(i)
            else if (shape == "fibers") fibers()
            else graph()
        }'
}

# fxprof_shape NAME N: a profile whose size is in proportion to N. With a NAME that ends in
# ".answer", the symbol server's answer for that profile.
#
#   deep        one stack of N frames, with a sample at its end
#   stairs      the same with a sample at each depth, so that only a --budget bounds the stacks
#   threads     N threads, each with a sample at the end of one shared stack of N frames
#   wide        N functions side by side
#   libs        the same, each in a library of its own, and answered in reverse
#   long-name   N functions that share a name of 10 N bytes, in the profile or in the answer
#   strings     N threads with their own tables, which share such a name
#   processes   N Gecko processes, in chains of 500
#   keys        a profile with N unknown keys
#   profiles    N profiles, one after another
fxprof_shape() {
    awk -v shape="${1%.answer}" -v answer="$([[ $1 != *.answer ]] || echo yes)" -v n="$2" '
        # In `item`, %d counts up from `first`, and starts again after each `period`.
        function list(key, count, item, period, first,   i) {
            printf "\"%s\":[", key
            for (i = 0; i < count; i++) printf (i ? "," : "") item, first + i % period
            printf "]"
        }
        function column(before, key, count, period, first) {
            printf "%s", before
            list(key, count, "%d", period, first)
        }
        function long(stem,   text) {
            for (text = "0123456789"; length(text) < 10 * n;) text = text text
            return stem substr(text, 1, 10 * n)
        }
        function tables() {
            column("\"stackTable\":{", "frame", rows, rows)
            column(",", "prefix", rows, shape ~ /^(deep|stairs|threads)$/ ? rows : 1, -1)
            column("},\"frameTable\":{", "func", rows, rows)
            column(",", "address", rows, addresses)
            column("},\"funcTable\":{", "name", rows, has_long_name ? 2 : rows)
            column(",", "resource", rows, libs)
            column("},\"resourceTable\":{", "lib", libs, libs)
            printf "}"
        }
        function processed(   i) {
            printf "{\"meta\":{\"preprocessedProfileVersion\":60,\"symbolicated\":true},"
            for (i = 0; shape == "keys" && i < n; i++) printf "\"k%d\":%d,", i, i
            list("libs", libs, "{\"debugName\":\"lib%d\"}", libs)
            printf ",\"shared\":{"
            if (has_long_name) printf "\"stringArray\":[\"%s\",\"0x0\"],", long("0x")
            else { list("stringArray", rows, "\"0x%x\"", rows); printf "," }
            tables()
            printf "},\"threads\":["
            for (i = 0; i < (shape ~ /^(threads|strings)$/ ? n : 1); i++) {
                printf "%s{\"name\":\"t\",\"tid\":%d,", i ? "," : "", i
                if (shape == "strings") { tables(); printf "," }
                if (shape ~ /^(deep|threads)$/) column("\"samples\":{", "stack", 1, 1, n - 1)
                else column("\"samples\":{", "stack", rows, rows)
                printf "}}"
            }
            print "]}"
        }
        function gecko(   i, depth) {
            printf "{\"meta\":{},\"threads\":[],\"processes\":["
            for (i = 1; i <= n; i++) {
                printf "{\"threads\":[{\"stringTable\":[\"l_f%d (a.js:1:2)[%d]\"],", i, i
                printf "\"samples\":{\"schema\":{\"stack\":0},\"data\":[[0]]},"
                printf "\"stackTable\":{\"schema\":{\"prefix\":0,\"frame\":1},\"data\":[[null,0]]},"
                printf "\"frameTable\":{\"schema\":{\"location\":0},\"data\":[[0]]}}],\"processes\":["
                if (++depth < 500 && i < n) continue
                for (; depth; depth--) printf "]}"
                if (i < n) printf ","
            }
            print "]}"
        }
        function answer_frames(   i) {
            printf "{\"results\":[{\"stacks\":[["
            for (i = addresses; i--;)
                printf "{\"module\":\"lib%d\",\"module_offset\":\"0x%x\",\"function\":\"%s\"}%s",
                    i % libs, i, has_long_name ? long("l_f") : "l_f" i, i ? "," : ""
            print "]]}]}"
        }
        BEGIN {
            has_long_name = shape ~ /^(long-name|strings)$/
            rows = shape ~ /^(strings|keys|profiles)$/ ? 2 : n
            addresses = has_long_name ? 1 : rows
            libs = shape == "libs" ? n : 1
            if (answer) answer_frames()
            else if (shape == "processes") gecko()
            else for (copy = shape == "profiles" ? n : 1; copy--;) processed()
        }'
}
