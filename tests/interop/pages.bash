# Reads the examples of the README and the manuals.

# examples PAGE [JOB]: a script of `check COMMAND OUTPUT` lines, for the page's examples that are
# marked as part of that job, or of none. In an example, "$ " begins a command, lines after a | or a
# backslash continue it, and any others are its output.
examples() {
    awk -v quote="'" -v wanted="${2:-}" '
        function quoted(text) { gsub(quote, quote "\\" quote quote, text); return quote text quote }
        function flush() {
            if (command != "") print "check", quoted(command), quoted(expected)
            command = expected = ""
        }
        /^\.\\" file: / { file = $3; next }
        /^\.\\" job: / { job = $3; next }
        /^(```console|\.Bd -literal -offset indent)$/ { inside = job == wanted; next }
        /^(```|\.Ed)$/ { flush(); inside = 0; file = job = ""; next }
        !inside { next }
        FILENAME !~ /md$/ { gsub(/\\&/, ""); gsub(/\\e/, "\\") }
        file != "" { print "printf \"%s\\n\"", quoted($0), ">>" file; next }
        /^\$ / { flush(); command = substr($0, 3); next }
        command ~ /[|\\]$/ { command = command "\n" $0; next }
        { expected = expected (expected == "" ? "" : "\n") $0 }' "$1"
}
