# Makes the Firefox Profiler profiles on which a careless tool turns quadratic.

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
