# Writes small recordings in JDK Flight Recorder's format.

# assemble_jfr: turns the lines on stdin into chunks.
#
#     chunk [NAME=VALUE ...]    begins one; a header's start, duration, hertz, state or major
#     type ID NAME FIELD ...    a field is NAME:TYPE, with * for a key in a pool and [] for an array
#     metadata                  an event with the chunk's types so far
#     pools COUNT VALUE ...     a checkpoint: for each pool its type, its count, and keys with values
#     event TYPE VALUE ...
#     raw VALUE ...
#
# A value is a number, 'TEXT for a string with ~ for a space, or xHEX for bytes as they are.
assemble_jfr() {
    LC_ALL=C awk '
        function varint(n, hex) {
            for (; n >= 128; n = int(n / 128)) hex = hex sprintf("%02x", n % 128 + 128)
            return hex sprintf("%02x", n)
        }
        function negative(n, hex, i) {
            for (n--; i++ < 8; n = int(n / 128)) hex = hex sprintf("%02x", 255 - n % 128)
            return hex "ff"
        }
        function fixed(n, width, hex) {
            for (; width--; n = int(n / 256)) hex = sprintf("%02x", n % 256) hex
            return hex
        }
        function string(text, hex, i) {
            for (i = 1; i <= length(text); i++) hex = hex code[substr(text, i, 1)]
            return "03" varint(length(text)) hex
        }
        function values(hex, i) {
            for (i = 2; i <= NF; i++)
                hex = hex ($i ~ /^x/ ? substr($i, 2) : $i ~ /^[0-9]/ ? varint($i + 0) : string(substr($i, 2)))
            return hex
        }
        function word(text) {
            if (!(text in words)) { words[text] = word_count++; table = table string(text) }
            return varint(words[text])
        }
        function pair(key, value) { return word(key) word(value) }
        function field(text, parts, is_key, is_array) {
            is_key = sub(/\*/, "", text); is_array = sub(/\[\]/, "", text); split(text, parts, ":")
            return word("field") varint(2 + is_key + is_array) pair("name", parts[1]) pair("class", parts[2]) \
                (is_key ? pair("constantPool", "true") : "") (is_array ? pair("dimension", "1") : "") "00"
        }
        function offset() { return 68 + length(body) / 2 }
        # The size has four bytes, as the JVM pads it.
        function event(hex, size) {
            size = length(hex) / 2 + 4
            body = body sprintf("%02x%02x%02x00", size % 128 + 128, int(size / 128) % 128 + 128, int(size / 16384) + 128) hex
        }
        function end_chunk() {
            if (begun) print "464c5200" fixed(header["major"], 2) "0001" fixed(offset(), 8) fixed(checkpoint, 8) \
                fixed(metadata, 8) fixed(header["start"], 8) fixed(header["duration"], 8) fixed(0, 8) \
                fixed(header["hertz"], 8) fixed(header["state"], 1) "000001" body
        }
        BEGIN { for (i = 1; i < 256; i++) code[sprintf("%c", i)] = sprintf("%02x", i); code["~"] = "20" }
        $1 == "chunk" {
            end_chunk()
            begun = 1; body = table = types = ""; word_count = type_count = checkpoint = metadata = 0
            split("", words); split("", header)
            header["major"] = 2; header["hertz"] = 1e9; header["duration"] = 1000
            for (i = 2; i <= NF; i++) { split($i, parts, "="); header[parts[1]] = parts[2] }
        }
        $1 == "type" {
            types = types word("class") "02" pair("name", $3) pair("id", $2) varint(NF - 3); type_count++
            for (i = 4; i <= NF; i++) types = types field($i)
        }
        $1 == "metadata" {
            tree = word("root") "0001" word("metadata") "00" varint(type_count) types
            metadata = offset(); event("00000000" varint(word_count) table tree)
        }
        $1 == "pools" {
            delta = checkpoint ? negative(offset() - checkpoint) : "00"
            checkpoint = offset(); event("010000" delta "00" values())
        }
        $1 == "event" { event(values()) }
        $1 == "raw" { body = body values() }
        END { end_chunk() }' | sed 's/../\\x&/g' | { printf '%b' "$(tr -d '\n')"; }
}

# jfr_chunk [NAME=VALUE ...]: begins a chunk that has the types of the JDK and of async-profiler.
jfr_chunk() {
    cat <<EOF
chunk $*
type 4 boolean
type 5 int
type 6 long
type 7 java.lang.String
type 10 jdk.types.Symbol string:7
type 11 java.lang.Class name:10*
type 12 jdk.types.Method type:11* name:10* descriptor:10* hidden:4
type 13 jdk.types.FrameType description:7
type 14 jdk.types.StackFrame method:12* lineNumber:5 type:13*
type 15 jdk.types.StackTrace truncated:4 frames:14[]
type 16 java.lang.Thread osName:7 osThreadId:6 javaName:7 javaThreadId:6 virtual:4
type 17 jdk.types.ThreadState name:7
type 20 jdk.ActiveSetting startTime:6 id:6 name:7 value:7
type 21 jdk.ActiveRecording startTime:6
type 22 jdk.DataLoss amount:6 total:6
type 23 jdk.CPUTimeSamplesLost lostSamples:5
type 30 jdk.ExecutionSample startTime:6 sampledThread:16* stackTrace:15* state:17*
type 31 jdk.NativeMethodSample startTime:6 sampledThread:16* stackTrace:15*
type 32 jdk.CPUTimeSample stackTrace:15* samplingPeriod:6
type 33 jdk.ObjectAllocationSample stackTrace:15* weight:6
type 34 jdk.ObjectAllocationInNewTLAB stackTrace:15* allocationSize:6 tlabSize:6
type 35 jdk.ObjectAllocationOutsideTLAB stackTrace:15* allocationSize:6
type 36 jdk.JavaMonitorEnter stackTrace:15* duration:6
type 37 jdk.ThreadPark stackTrace:15* duration:6
type 38 profiler.WallClockSample stackTrace:15* samples:5
type 39 profiler.Malloc stackTrace:15* size:6
type 40 profiler.LiveObject stackTrace:15* allocationSize:6
type 41 profiler.NativeLock stackTrace:15* duration:6
metadata
EOF
}

# jfr_pools [NAME]: the stack 1 is main calling tax, or the method whose name is this value, and 2
# is main alone. The thread 1 is main.
jfr_pools() {
    local usual="'tax"
    cat <<EOF
pools 1 15 2  1 0 2 2 20 2 1 55 1  2 0 1 1 56 1
pools 2 12 2  1 1 2 4 0  2 1 3 4 0  11 1 1 1
pools 2 13 2  1 'Interpreted 2 'Inlined  17 2 1 'STATE_RUNNABLE 2 'STATE_DEFAULT
pools 2 16 1  1 'java 4711 'main 1 0  10 4 1 'shop/Shop 2 'main 3 ${1:-$usual} 4 '()V
EOF
}

# jfr_shop [PERIOD [NAME]]: a chunk with two samples of the stack 1, and one of 2.
jfr_shop() {
    jfr_chunk ''
    printf '%s\n' 'event 30 1 1 1 1' 'event 30 2 1 2 1' "event 20 3 30 'period '${1:-10~ms}" 'event 30 4 1 1 1'
    jfr_pools "${2:-}"
}
