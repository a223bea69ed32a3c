// F_SETPIPE_SZ and the size of a terminal are no part of POSIX, and are declared only on request.
#undef _POSIX_C_SOURCE
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "base/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <zlib.h>

#include "base/limit.h"
#include "base/mem.h"
#include "base/text/glyph.h"

void output_set_kind(struct output *out, enum output_kind kind)
{
    bool on_terminal = isatty(STDOUT_FILENO);
    if (kind != OUTPUT_TEXT && on_terminal)
        diag_exit(EXIT_USAGE,
                  "will not write binary output: stdout is a terminal; redirect it with > FILE");
    out->kind = kind;
    out->masks_controls = on_terminal;
}

struct output output_open(enum output_kind kind)
{
    struct output out = {0};
    output_set_kind(&out, kind);
    // A parent that ignores SIGPIPE would otherwise turn `| head` into an error.
    signal(SIGPIPE, SIG_DFL);
    // Past `ulimit -f`, a message serves better than a core dump.
    signal(SIGXFSZ, SIG_IGN);
#ifdef F_SETPIPE_SZ
    // Fewer switches between the tools of a pipe. Failure only costs that.
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, (int)MIB);
#endif
    return out;
}

size_t output_width(void)
{
    const char *variable = getenv("COLUMNS");
    uint64_t columns = 0;
    if (variable && span_to_number(span_of(variable), &columns))
        return columns;
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return size.ws_col;
}

_Noreturn static void cannot_write(void)
{
    diag_exit(EXIT_BAD, "cannot write the output: %s", strerror(errno));
}

static void write_plain(struct span bytes)
{
    while (bytes.size) {
        ssize_t written = write(STDOUT_FILENO, bytes.data, bytes.size);
        if (written >= 0)
            bytes = span_from(bytes, (size_t)written);
        else if (errno != EINTR)
            cannot_write();
    }
}

static void write_gzip(struct output *out, struct span bytes)
{
    // Level 2 is several times as fast as the default, for about a fifth more bytes.
    if (!out->gzip && !(out->gzip = gzdopen(STDOUT_FILENO, "wb2")))
        mem_exhausted();
    if (gzfwrite(bytes.data, 1, bytes.size, out->gzip) != bytes.size)
        cannot_write();
}

void output_pass(struct output *out, struct buf *bytes)
{
    if (out->masks_controls)
        glyph_mask_controls(bytes->data, bytes->size, "\t\r\n", ' ');
    if (out->kind == OUTPUT_MEMORY)
        buf_add(&out->buf, buf_span(bytes));
    else if (out->kind == OUTPUT_GZIP)
        write_gzip(out, buf_span(bytes));
    else
        write_plain(buf_span(bytes));
    bytes->size = 0;
}

void output_flush(struct output *out)
{
    if (out->kind != OUTPUT_MEMORY)
        output_pass(out, &out->buf);
}

int output_close(struct output *out, bool ok)
{
    ok = ok && diag_flush();
    if (ok)
        output_flush(out);
    buf_free(&out->buf);
    if (out->kind == OUTPUT_MEMORY)
        return ok ? EXIT_DONE : EXIT_BAD;
    if (!ok) {
        // With stdout closed first, a gzip stream gets no end, so no reader takes it for whole.
        close(STDOUT_FILENO);
        if (out->gzip)
            gzclose(out->gzip);
        return EXIT_BAD;
    }
    if (out->gzip ? gzclose(out->gzip) != Z_OK : close(STDOUT_FILENO) != 0)
        cannot_write();
    return EXIT_DONE;
}
