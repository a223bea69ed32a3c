# What every bats file shares. Each assertion runs a command, with the caller's stdin, and checks
# its status, its stdout and its stderr.
# shellcheck disable=SC2034,SC2154 # the tests use these variables, and bats sets the others
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
DATA=$ROOT/tests/data
export ROOT DATA SOURCE_DATE_EPOCH=1

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    set -o pipefail
}

# commands_with PATTERN: the commands in cmd/ whose source matches, one a line. If none does, it
# names one that does not exist, so that no loop over the list can pass by being empty.
commands_with() {
    (cd "$ROOT/cmd" && grep -l -e "$1" -- *.c || echo no-such-command) | sed 's/\.c$//'
}

commands() {
    commands_with '^int main'
}

# The commands that read input.
filters() {
    commands | grep -vx cg-record
}

# The commands that read every format.
loaders() {
    commands_with 'command_parse\|command_report'
}

# The commands, and the scripts that are installed with them.
tools() {
    basename -s .1 "$ROOT"/man/*.1 | cat - <(commands) | sort -u
}

# users_of HEADER
users_of() {
    commands_with "^#include \"$1\""
}

# readers_of FORMAT: the commands that read no other.
readers_of() {
    users_of "format/$1/read.h"
}

# same EXPECTED ACTUAL
same() {
    [[ $1 == "$2" ]] || diff -u --label expected --label actual <(printf '%s\n' "$1") <(printf '%s\n' "$2")
}

# Takes out of $stderr the five lines that a Valgrind prints for each system call that is newer than
# it is. Before 3.19, every program makes one.
drop_valgrind_notices() {
    [[ $stderr != *'WARNING: unhandled '* ]] || stderr=$(sed '/^--[0-9]*-- WARNING: unhandled .* syscall/,+4d' <<<"$stderr")
}

# said TEXT: stderr was one line, and held this text.
said() {
    drop_valgrind_notices
    [[ $stderr == *"$1"* && $stderr != *$'\n'* ]] || same "... $1 ..." "$stderr"
}

# gives STDOUT COMMAND ...: succeeds in silence.
gives() {
    run -0 --separate-stderr "${@:2}"
    same "$1" "$output"
    drop_valgrind_notices
    same '' "$stderr"
}

# warns STDOUT MESSAGE COMMAND ...: succeeds, with one message.
warns() {
    run -0 --separate-stderr "${@:3}"
    same "$1" "$output"
    said "$2"
}

# refuses STATUS MESSAGE COMMAND ...: writes nothing, and one message.
refuses() {
    run "-$1" --separate-stderr "${@:3}"
    same '' "$output"
    said "$2"
}

# translates COMMAND ...: each line of stdin, which is kept in ./table, is "INPUT => OUTPUT".
translates() {
    cat >table
    gives "$(sed 's/.* => //' table)" "$@" < <(sed 's/ => .*//' table)
}

# piped 'A | B': a pipeline as one command.
piped() {
    bash -o pipefail -c "$1"
}

# Its arguments, one a line.
rows() {
    printf '%s\n' "$@"
}

# The sum of the weights of the stacks on stdin.
total() {
    awk '{ sum += $NF } END { printf "%.0f\n", sum }'
}

# For each leaf of the stacks on stdin, "NAME COST", sorted.
self_costs() {
    awk '{ weight = $NF; sub(/ [0-9]+$/, ""); sub(/.*;/, ""); cost[$0] += weight }
        END { for (name in cost) printf "%s %.0f\n", name, cost[name] }' | LC_ALL=C sort
}

# The same for each function, with all that it calls.
inclusive_costs() {
    awk '{ weight = $NF; sub(/ [0-9]+$/, ""); count = split($0, frames, ";")
           for (i = 1; i <= count; i++) if (last[frames[i]] != NR) { last[frames[i]] = NR; cost[frames[i]] += weight } }
        END { for (name in cost) printf "%s %.0f\n", name, cost[name] }' | LC_ALL=C sort
}

# pprof_values: "TYPE/UNIT VALUE ..." for the profile on stdin, read with no code of ours.
pprof_values() {
    gzip -dc | od -An -v -tu1 | LC_ALL=C awk '
        function varint(value, scale) {
            for (scale = 1; byte[at] >= 128; scale *= 128) value += (byte[at++] - 128) * scale
            return value + byte[at++] * scale
        }
        # The number in one field of the message that ends at `end`.
        function field(wanted, end, tag, value, found) {
            while (at < end) {
                tag = varint()
                value = varint()
                if (tag % 8 == 2) at += value
                else if (tag / 8 == wanted) found = value
            }
            return found
        }
        { for (i = 1; i <= NF; i++) byte[size++] = $i }
        END {
            for (at = strings = 0; at < size; at = end) {
                tag = varint()
                end = varint()
                end = tag % 8 == 2 ? at + end : at
                if (tag == 10) { start = at; type = field(1, end); at = start; unit = field(2, end) }
                if (tag == 18) values = values sprintf(" %.0f", field(2, end))
                if (tag == 50) for (strings++; at < end;) text[strings - 1] = text[strings - 1] sprintf("%c", byte[at++])
            }
            print text[type] "/" text[unit] values
        }'
}

# The titles of the frames of the flame graph on stdin, in order and as they are escaped.
frame_titles() {
    tr '\n' '\t' | sed 's/<g class="[^"]*"><title>/\n/g' | sed '1d; s/<\/title>.*//' | tr '\t' ' '
    echo
}

# patch_bytes FILE OFFSET BYTES: overwrites in place; BYTES is as printf's %b reads it.
patch_bytes() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

# repeat TEXT COUNT
repeat() {
    awk -v text="$1" -v count="$2" 'BEGIN { while (count-- > 0) printf "%s", text }'
}

export -f frame_titles pprof_values total self_costs
