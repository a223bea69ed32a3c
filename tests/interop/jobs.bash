# Runs the recipes of profpipe(7) that are marked as jobs.
# shellcheck disable=SC2154 # ROOT and DATA are the caller's

# check COMMAND: leaves its stdout in ./answer.
check() {
    piped "$1" </dev/null >answer
}

# The first row of the report on stdin, which follows the headings. A column of zeros has none.
first_row() {
    sed -En '/^ *(self +)?inclusive /{n; p}'
}

# do_job JOB PROGRAM
do_job() {
    cp "$DATA/programs/$2" .
    examples "$ROOT/man/profpipe.7" "$1" >script
    # shellcheck disable=SC1091 # it has just been made
    source ./script
}
